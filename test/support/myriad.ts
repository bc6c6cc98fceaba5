import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { startExtraNodes } from './extra-nodes.js';
import { startRole } from './role.js';

export interface MyriadOptions {
  /** A `mysql://` URL. Without it the server is standalone. */
  readonly source?: string;
  readonly databases?: readonly string[];
  /** Left in place at `stop`. Without it the server gets a throwaway one. */
  readonly dataDirectory?: string;
  readonly workers?: number;
  readonly nodes?: number;
  /** More flags, which override ours. */
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

export interface Myriad {
  readonly port: number;
  readonly offlinePort: number;
  readonly httpPort: number;
  readonly pid: number;
  /** As root on the online port. Connections still open at `stop` are closed then. */
  connect(options?: ConnectionOptions): Promise<Connection>;
  /** What it has printed so far. */
  log(): string;
  /** Resolves to the exit code. */
  readonly exited: Promise<number | null>;
  /** Sends SIGTERM. */
  stop(): Promise<void>;
}

/** With more than one, every server is the leader of a cluster, and shares each query with all of its nodes. */
const NODES = Number(process.env.MYRIAD_TEST_NODES ?? 1);
/** With a size, every query spills as if it had that much memory. */
const SPILL = { MYRIAD_FORCE_SPILL: process.env.MYRIAD_TEST_SPILL };
const HOST = '127.0.0.1';
export const STANDALONE_PASSWORD = 'test-password';
export { MAIN } from './role.js';

/** Runs the built `myriad serve` on free loopback ports, and waits until it is ready. */
export async function startMyriad(options: MyriadOptions = {}): Promise<Myriad> {
  const { source, databases = [], workers = 2, nodes = NODES, args = [] } = options;
  const directory = options.dataDirectory ?? (await mkdtemp(join(tmpdir(), 'myriad-data-')));
  const flags = [
    `--data=${directory}`,
    `--workers=${workers}`,
    ...['port', 'offline-port', 'http-port'].map((flag) => `--${flag}=0`),
    ...(source ? [`--source=${source}`, `--databases=${databases.join(',')}`] : []),
  ];
  const removeData = async (): Promise<void> => {
    if (!options.dataDirectory) await rm(directory, { recursive: true, force: true });
  };
  const extra = nodes > 1 ? await startExtraNodes(nodes - 1) : undefined;
  const env = { MYRIAD_PASSWORD: STANDALONE_PASSWORD, ...SPILL, ...extra?.env, ...options.env };
  const server = startRole(['serve', ...flags, ...args], env);
  const { portOf, exited } = server;
  const connections: Connection[] = [];
  const stop = async (): Promise<void> => {
    for (const connection of connections.splice(0)) connection.destroy();
    try {
      await extra?.stop();
    } finally {
      await server.stop();
      await removeData();
    }
  };
  await server.ready
    .then(() => extra?.join(server))
    .catch(async (thrown: unknown) => {
      await stop();
      throw thrown;
    });

  const port = portOf('online');
  const password = source ? undefined : STANDALONE_PASSWORD;
  const connect = async (overrides: ConnectionOptions = {}): Promise<Connection> => {
    const connection = await createConnection({ host: HOST, port, user: 'root', password, ...overrides });
    connections.push(connection);
    return connection;
  };
  return {
    port,
    offlinePort: portOf('offline'),
    httpPort: portOf('HTTP'),
    pid: server.pid,
    connect,
    log: server.log,
    exited,
    stop,
  };
}
