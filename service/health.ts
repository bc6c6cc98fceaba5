import { createServer, type Server } from 'node:http';
import express from 'express';
import type { Metrics } from './metrics.js';

/** The HTTP routes that every role serves. */
export function healthServer(isReady: () => boolean, { registry }: Metrics): Server {
  const app = express().disable('x-powered-by');
  app.get('/healthz', (_, response) => void response.type('text').send('ok\n'));
  app.get('/readyz', (_, response) => {
    const ready = isReady();
    response.status(ready ? 200 : 503).type('text');
    response.send(ready ? 'ready\n' : 'not ready\n');
  });
  app.get('/metrics', async (_, response) => void response.type(registry.contentType).send(await registry.metrics()));
  return createServer(app);
}
