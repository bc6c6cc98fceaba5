import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { startRole } from './role.js';

export interface MyriadOptions {
  /** A `mysql://` URL. Without it the server is standalone. */
  readonly source?: string;
  readonly databases?: readonly string[];
  /** Left in place at `stop`. Without it the server gets a throwaway one. */
  readonly dataDirectory?: string;
  readonly workers?: number;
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

const HOST = '127.0.0.1';
export const STANDALONE_PASSWORD = 'test-password';
export { MAIN } from './role.js';

/** Runs the built `myriad serve` on free loopback ports, and waits until it is ready. */
export async function startMyriad(options: MyriadOptions = {}): Promise<Myriad> {
  const { source, databases = [], workers = 2, args = [] } = options;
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
  const server = startRole(['serve', ...flags, ...args], { MYRIAD_PASSWORD: STANDALONE_PASSWORD, ...options.env });
  const { portOf, exited } = server;
  const connections: Connection[] = [];
  const stop = async (): Promise<void> => {
    for (const connection of connections.splice(0)) connection.destroy();
    await server.stop();
    await removeData();
  };
  await server.ready.catch(async (thrown: unknown) => {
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
