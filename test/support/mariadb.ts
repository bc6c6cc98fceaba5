import { execFile, spawn } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { freePort } from './ports.js';

export interface Mariadb {
  readonly port: number;
  readonly url: string;
  /** As root, who has no password. Connections still open at `stop` are closed then. */
  connect(options?: ConnectionOptions): Promise<Connection>;
  stop(): Promise<void>;
}

export interface MariadbOptions {
  readonly binlog?: boolean;
  /** Server options, which override ours. */
  readonly args?: readonly string[];
}

const HOST = '127.0.0.1';
const START_TIMEOUT_MS = 60_000;
const BINLOG_ARGS = ['--log-bin=binlog', '--binlog-format=ROW', '--binlog-row-metadata=FULL'];
// Debian keeps the server in a directory that only root has on its path.
const env = { ...process.env, PATH: [process.env.PATH, '/usr/sbin'].join(delimiter) };

/** Starts a throwaway server with its own data directory, on a free loopback port. */
export async function startMariadb({ binlog = true, args = [] }: MariadbOptions = {}): Promise<Mariadb> {
  const directory = await mkdtemp(join(tmpdir(), 'myriad-mariadb-'));
  const log = join(directory, 'error.log');
  const common = [
    '--no-defaults',
    `--datadir=${join(directory, 'data')}`,
    `--tmpdir=${directory}`,
    '--innodb-log-file-size=16M',
    '--innodb-flush-log-at-trx-commit=0',
    '--innodb-use-native-aio=0',
    '--debug-no-sync',
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
  ];
  const install = [...common, '--auth-root-authentication-method=normal', '--skip-test-db', '--skip-name-resolve'];
  await promisify(execFile)('mariadb-install-db', install, { env });

  const port = await freePort();
  const listening = [`--bind-address=${HOST}`, `--port=${port}`, `--socket=${join(directory, 'socket')}`];
  const logging = [`--log-error=${log}`, `--server-id=${port}`, ...(binlog ? BINLOG_ARGS : [])];
  const server = spawn('mariadbd', [...common, ...listening, ...logging, ...args], { env, stdio: 'ignore' });
  const exited = new Promise((resolve) => server.once('close', resolve));
  const kill = (): void => void server.kill('SIGKILL');
  process.once('exit', kill);

  const connections: Connection[] = [];
  const connect = async (options: ConnectionOptions = {}): Promise<Connection> => {
    const connection = await createConnection({ host: HOST, port, user: 'root', ...options });
    connections.push(connection);
    return connection;
  };
  const stop = async (): Promise<void> => {
    for (const connection of connections.splice(0)) connection.destroy();
    process.off('exit', kill);
    kill();
    await exited;
    await rm(directory, { recursive: true, force: true });
  };

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (server.exitCode === null && Date.now() < deadline) {
    const probe = await connect().catch(() => sleep(50));
    if (!probe) continue;
    await probe.end();
    return { port, url: `mysql://root@${HOST}:${port}`, connect, stop };
  }
  const reason = await readFile(log, 'utf8').catch(() => 'it wrote no log');
  await stop();
  throw new Error(`MariaDB did not start: ${reason}`);
}
