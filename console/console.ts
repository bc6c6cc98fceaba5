import { fileURLToPath } from 'node:url';
import express, { type ErrorRequestHandler, type Express } from 'express';
import { z } from 'zod';
import { RELEASE } from '../service/release.js';
import type { Welcome } from './api.js';
import { CREDENTIALS, sessionCalls } from './calls.js';
import { guard } from './guard.js';
import { Monitor } from './monitor.js';
import type { ConsoleParts } from './parts.js';
import { Proxies, type ProxyCalls } from './proxies.js';
import { Sessions } from './sessions.js';
import { withTuning } from './tuning.js';

const PAGE_DIRECTORY = fileURLToPath(new URL('public', import.meta.url));

interface Failure extends Error {
  readonly status?: number;
  /** The server's number, if a statement failed. */
  readonly errno?: number;
}

const explainFailure: ErrorRequestHandler = (failure: Failure, _request, response, _next) => {
  const { errno, message, status = errno ? 400 : 503 } = failure;
  response.type('text');
  if (failure instanceof z.ZodError) response.status(400).send(z.prettifyError(failure));
  else response.status(status).send(errno ? `Error ${errno}: ${message}` : message);
};

function ownCalls({ activity, answerer, reconfigure }: ConsoleParts): ProxyCalls {
  return {
    activity: async (account) => activity.report(account),
    tune: (tuning) => reconfigure((config) => withTuning(config, tuning)),
    interrupt: async (connectionId) => void ('interrupt' in answerer && answerer.interrupt(connectionId)),
  };
}

/** Serves the page and its calls, and returns what stops it. Its sessions end with the endpoints' other clients. */
export function serveConsole(app: Express, parts: ConsoleParts): () => void {
  const sessions = new Sessions(parts);
  const proxies = new Proxies(ownCalls(parts), parts.cluster);
  const monitor = new Monitor(parts, proxies);
  const readBody = express.json({ limit: '1mb' });
  const router = express.Router().use(guard(parts.hostNames), express.static(PAGE_DIRECTORY));

  router.post('/api/welcome', (_, response) => {
    const endpoints = parts.endpoints.listening.map(({ config }) => config.name);
    const welcome: Welcome = { release: RELEASE, isStandalone: !('backends' in parts.answerer), endpoints };
    response.json({ value: welcome });
  });
  router.post('/api/logIn', readBody, async ({ body, socket }, response) => {
    response.json({ value: await sessions.logIn(CREDENTIALS.parse(body?.argument), socket.remoteAddress) });
  });
  for (const [name, handle] of Object.entries(sessionCalls(parts, proxies, monitor))) {
    router.post(`/api/${name}`, readBody, async ({ body, headers }, response) => {
      response.json({ value: await handle(sessions.find(headers.authorization), body?.argument) });
    });
  }
  app.use(router.use(explainFailure));
  return () => {
    monitor.stop();
    proxies.close();
  };
}
