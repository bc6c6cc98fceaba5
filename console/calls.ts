/** Each call of the page: the argument that it takes, and what it does. */
import { z } from 'zod';
import { Contents } from '../standalone/catalog/contents.js';
import type { MirrorView, SessionCalls } from './api.js';
import { SPANS } from './history.js';
import type { Monitor } from './monitor.js';
import type { ConsoleParts } from './parts.js';
import { visibleAmong } from './privileges.js';
import type { Proxies } from './proxies.js';
import { cancelQuery, listQueries } from './queries.js';
import type { Session } from './sessions.js';
import { listEndpoints, tune } from './tuning.js';

export const CREDENTIALS = z.object({ user: z.string(), password: z.string(), endpoint: z.string() });
const QUERY_NAME = z.object({ proxy: z.string(), id: z.int() });
const STATEMENT = z.object({ sql: z.string(), database: z.string() });
const TUNING = z.object({
  endpoint: z.string(),
  parallel: z.boolean(),
  degree: z.int().min(0).max(1024).nullable(),
  policy: z.enum(['LOCAL', 'AUTO', 'MULTI_NODES']).nullable(),
});

type Handlers = {
  readonly [Name in keyof SessionCalls]: (session: Session, argument: unknown) => ReturnType<SessionCalls[Name]>;
};

async function mirrorView({ store, answerer }: ConsoleParts, { control }: Session): Promise<MirrorView> {
  const tables = await store.tables();
  if (!('backends' in answerer)) return { tables, replicas: [] };
  const replicas = [...answerer.backends.replicas.values()].map(({ name, connections, lagSeconds }) => ({
    name,
    connections,
    lagSeconds: Number.isFinite(lagSeconds) ? lagSeconds : null,
  }));
  return { tables: await visibleAmong(control, tables), replicas };
}

/** A standalone server's SHOW would wake an engine. */
async function databasesOf({ store, answerer }: ConsoleParts, { control }: Session): Promise<string[]> {
  if ('backends' in answerer) return control.firstColumn('SHOW DATABASES');
  return new Contents(await store.latest()).databases.map(({ name }) => name);
}

export function sessionCalls(parts: ConsoleParts, proxies: Proxies, monitor: Monitor): Handlers {
  return {
    viewer: (session) => session.viewer(),
    logOut: async (session) => session.close(),
    overview: (_, span) => monitor.overview(z.enum(SPANS).parse(span)),
    queries: (session) => listQueries(proxies, session),
    cancel: (session, query) => cancelQuery(proxies, parts.answerer, session, QUERY_NAME.parse(query)),
    endpoints: async () => listEndpoints(parts),
    tune: (session, tuning) => tune(parts, proxies, session, TUNING.parse(tuning)),
    mirror: (session) => mirrorView(parts, session),
    databases: (session) => databasesOf(parts, session),
    run: ({ box }, statement) => box.run(STATEMENT.parse(statement)),
    explain: ({ box }, statement) => box.explain(STATEMENT.parse(statement)),
    stop: async ({ control, box }) => void (await control.run(`KILL QUERY ${box.connection.id}`)),
    reset: ({ box }) => box.reset(),
  };
}
