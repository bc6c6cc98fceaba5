import { createServer, type Server as NetServer } from 'node:net';
import type { EngineClient } from '../engine-node/client.js';
import { startEngine } from '../engine-node/start.js';
import { accept } from '../mysql/accept.js';
import { SourceProxy } from '../proxy/proxy.js';
import { healthServer } from '../service/health.js';
import { listen } from '../service/listener.js';
import { Metrics } from '../service/metrics.js';
import { defaultSettings, type Workload } from '../sql/settings.js';
import { storedPassword } from '../standalone/password.js';
import { StandaloneServer } from '../standalone/server.js';
import { startStoreThread, type StoreEvents, type StoreSettings, type StoreThread } from './store-thread.js';

const MYSQL_PORT = 3306;

type Front = SourceProxy | StandaloneServer;

export interface ServerOptions extends StoreSettings, Partial<StoreEvents> {
  readonly host: string;
  /** For each port, 0 picks a free one. */
  readonly port: number;
  readonly offlinePort: number;
  readonly httpPort: number;
  readonly workers: number;
  readonly memoryBytes: number;
  readonly printCode?: boolean;
  /** Root's, when standalone. Empty is none, and absent is the one kept in the data directory. */
  readonly password?: string;
}

export interface Server {
  readonly port: number;
  readonly offlinePort: number;
  readonly httpPort: number;
  readonly engine: EngineClient;
  readonly store: StoreThread;
  stop(): Promise<void>;
}

/** Proxy, store and engine in one process. It takes clients while the mirror is still being made. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { host, workers, memoryBytes, printCode = false } = options;
  const metrics = new Metrics();
  const listeners: { stop(): Promise<void> }[] = [];
  const threads: typeof listeners = [];
  const stop = async (): Promise<void> => {
    for (const part of [...listeners.splice(0), ...threads.splice(0).reverse()]) await part.stop();
  };
  const open = async (server: NetServer, port: number): Promise<number> => {
    const listener = await listen(server, host, port);
    listeners.push(listener);
    return listener.port;
  };

  let mirrored = false;
  let announceFront!: (front: Front) => void;
  const front = new Promise<Front>((resolve) => (announceFront = resolve));
  const endpoint = (workload: Workload): NetServer => {
    const defaults = defaultSettings(workload, workers);
    const connections = metrics.connections.labels(workload);
    return createServer((socket) => {
      connections.inc();
      socket.once('close', () => connections.dec());
      void accept(socket, async (client) => (await front).serve(client, workload, defaults));
    });
  };

  try {
    // Ports come first, so that a second copy started by mistake fails before it touches the data.
    const port = await open(endpoint('online'), options.port);
    const offlinePort = await open(endpoint('offline'), options.offlinePort);
    const httpPort = await open(
      healthServer(() => mirrored, metrics),
      options.httpPort,
    );
    const store = await startStoreThread(options);
    threads.push(store);
    const engine = await startEngine({ store: store.connect(), workers, memoryBytes, printCode });
    threads.push(engine);
    announceFront(await frontOf(options, engine, store, metrics));
    // Whoever needs the reason for a failure awaits `store.mirrored` itself.
    store.mirrored.then(() => (mirrored = true)).catch(() => undefined);
    return { port, offlinePort, httpPort, engine, store, stop };
  } catch (thrown) {
    await stop();
    throw thrown;
  }
}

async function frontOf(
  { source, password, dataDirectory }: ServerOptions,
  engine: EngineClient,
  { client: store }: StoreThread,
  metrics: Metrics,
): Promise<Front> {
  if (!source)
    return new StandaloneServer({ engine, store, metrics }, password ?? (await storedPassword(dataDirectory)));
  const { hostname, port } = new URL(source.url);
  // A URL holds an IPv6 address in brackets.
  const address = { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || MYSQL_PORT) };
  return new SourceProxy({ source: address, engine, metrics });
}
