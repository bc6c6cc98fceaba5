import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';

export interface MyriadOptions {
  /** A `mysql://` URL. Without it the server is standalone. */
  readonly source?: string;
  readonly databases?: readonly string[];
  /** Left in place at `stop`. Without it the server gets a throwaway one. */
  readonly dataDirectory?: string;
  readonly workers?: number;
  /** More flags, which override ours. */
  readonly args?: readonly string[];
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
/** Jest runs this file from the source tree, and the benchmark runs it from `dist`. */
export const MAIN = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../dist/cli/main.js' : '../../cli/main.js', import.meta.url),
);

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
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MYRIAD_'));
  const env = { ...Object.fromEntries(inherited), MYRIAD_PASSWORD: STANDALONE_PASSWORD };
  const server = spawn(process.execPath, [MAIN, 'serve', ...flags, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = new Promise<number | null>((resolve) => server.once('close', resolve));
  const kill = (): void => void server.kill('SIGKILL');
  process.once('exit', kill);

  const connections: Connection[] = [];
  const stop = async (): Promise<void> => {
    for (const connection of connections.splice(0)) connection.destroy();
    server.kill('SIGTERM');
    await exited;
    process.off('exit', kill);
    if (!options.dataDirectory) await rm(directory, { recursive: true, force: true });
  };

  let log = '';
  const ready = await new Promise<boolean>((resolve) => {
    for (const output of [server.stdout, server.stderr]) {
      output.setEncoding('utf8').on('data', (text: string) => {
        log += text;
        if (log.includes('"message":"Ready"')) resolve(true);
      });
    }
    void exited.then(() => resolve(false));
  });
  if (!ready) {
    await stop();
    throw new Error(`Myriad did not start: ${log}`);
  }

  const portOf = (name: string): number => Number(new RegExp(`${name} port (\\d+)`).exec(log)?.[1]);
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
    pid: server.pid!,
    connect,
    log: () => log,
    exited,
    stop,
  };
}
