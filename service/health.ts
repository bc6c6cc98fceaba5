import { createServer, type Server } from 'node:http';
import express, { type Express } from 'express';
import type { Metrics } from './metrics.js';

/** More routes can be added to `app`, also while it listens. */
export type HttpServer = Server & { readonly app: Express };

/** The HTTP routes that every role serves. */
export function healthServer(isReady: () => boolean, { registry }: Metrics): HttpServer {
  const app = express().disable('x-powered-by');
  app.get('/healthz', (_, response) => void response.type('text').send('ok\n'));
  app.get('/readyz', (_, response) => {
    const ready = isReady();
    response.status(ready ? 200 : 503).type('text');
    response.send(ready ? 'ready\n' : 'not ready\n');
  });
  app.get('/metrics', async (_, response) => void response.type(registry.contentType).send(await registry.metrics()));
  return Object.assign(createServer(app), { app });
}
