import { cpSync, existsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, QueryError } from 'mysql2/promise';
import { ProgressBar } from '../../cli/progress-bar.js';
import { startMariadb } from '../../test/support/mariadb.js';
import { loadGeneratedTpch } from '../../test/support/tpch.js';
import { type Contender, readRows } from '../contender.js';
import type { BenchOptions } from '../options.js';
import type { Workspace } from '../workspace.js';

const STATEMENT_TIMEOUT = 1969;
/** Tables and indexes take about 2 GB per unit of scale, and should all stay in memory. */
const BUFFER_POOL_BYTES_PER_SCALE = 3 * 2 ** 30;

export async function startLoadedMariadb(workspace: Workspace, { scale, timeLimitSeconds }: BenchOptions) {
  const bufferPoolBytes = Math.min(Math.max(scale, 0.1) * BUFFER_POOL_BYTES_PER_SCALE, totalmem() / 2);
  const tuning = [`--innodb-buffer-pool-size=${Math.round(bufferPoolBytes)}`, '--server-id=1'];
  const directory = await workspace.prepared('mariadb', async (empty) => {
    await load(empty, workspace, tuning);
  });

  const server = await startMariadb({ binlog: true, args: [...tuning, `--datadir=${directory}`] });
  const connection = await server.connect({ database: workspace.workload.name, supportBigNumbers: true });
  await connection.query('SET max_statement_time = ?', [timeLimitSeconds]);
  const contender: Contender = {
    name: 'MariaDB',
    followsMysql: true,
    runsOnce: true,
    run: (sql) =>
      readRows(connection, sql).catch((error: QueryError) => {
        if (error.errno === STATEMENT_TIMEOUT) return undefined;
        throw error;
      }),
  };
  return { contender, url: server.url, stop: () => server.stop() };
}

/** Loads a throwaway server and keeps a copy of its files. */
async function load(directory: string, workspace: Workspace, tuning: readonly string[]): Promise<void> {
  const files = await workspace.tableFiles();
  const { name, schemas } = workspace.workload;
  const bar = new ProgressBar('Loading MariaDB');
  const server = await startMariadb({ binlog: false, args: [...tuning, '--innodb-log-file-size=512M'] });
  try {
    const connection = await server.connect();
    await loadGeneratedTpch(connection, name, files, schemas);
    const { rows } = await readRows(connection, 'SELECT @@datadir, @@pid_file');
    const [dataDirectory, pidFile] = rows[0]!.map(String);
    await shutDown(connection, pidFile!);
    cpSync(dataDirectory!, directory, { recursive: true });
  } finally {
    await server.stop();
  }
  bar.finish();
}

/** Returns once every page is on disk. */
async function shutDown(connection: Connection, pidFile: string): Promise<void> {
  await connection.query('SHUTDOWN');
  connection.destroy();
  while (existsSync(pidFile)) await sleep(100);
}
