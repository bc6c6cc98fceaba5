import { readFileSync, existsSync } from 'node:fs';
import { startServer } from '../../cli/server.js';
import { loadTpch, TPCH_DATABASE } from '../../cli/tpch/load.js';
import { startMyriad } from '../../test/support/myriad.js';
import { ENGINE_ONLY } from '../../test/support/tpch.js';
import { type Contender, type ContenderName, readRows } from '../contender.js';
import type { BenchOptions } from '../options.js';
import type { Workspace } from '../workspace.js';

const LONGEST_WAIT_FOR_MIRROR_MS = 3_600_000;
const LOADER_MEMORY_BYTES = 2 ** 30;

/** `myriad serve` in a process of its own, mirroring `source` or else standalone. */
export async function startLoadedMyriad(workspace: Workspace, { threads }: BenchOptions, source: string | undefined) {
  const data = source
    ? { source, databases: [TPCH_DATABASE], dataDirectory: workspace.path('myriad-mirror') }
    : { dataDirectory: await workspace.prepared('myriad-standalone', (empty) => load(empty, workspace, threads)) };
  const server = await startMyriad({ ...data, workers: threads });

  async function contender(name: ContenderName, degree: number): Promise<Contender> {
    const connection = await server.connect({ database: TPCH_DATABASE });
    await connection.query(ENGINE_ONLY);
    await connection.query('SET max_parallel_degree = ?, pq_max_queuing_time = ?', [
      degree,
      LONGEST_WAIT_FOR_MIRROR_MS,
    ]);
    // Waits for the mirror, whose snapshot is no part of a query's first run.
    await connection.query('SELECT COUNT(*) FROM region');
    return { name, followsMysql: true, runsOnce: false, run: (sql) => readRows(connection, sql) };
  }

  const contenders = [await contender('Myriad', threads), await contender('Myriad, 1 worker', 1)];
  return { contenders, peakMemoryBytes: () => peakMemoryBytes(server.pid), stop: () => server.stop() };
}

async function load(dataDirectory: string, workspace: Workspace, workers: number): Promise<void> {
  const files = await workspace.tableFiles();
  const anyFreePorts = { host: '127.0.0.1', port: 0, offlinePort: 0, httpPort: 0 };
  const server = await startServer({ ...anyFreePorts, dataDirectory, workers, memoryBytes: LOADER_MEMORY_BYTES });
  try {
    await loadTpch(server.store, files);
  } finally {
    await server.stop();
  }
}

/** The most that a process has had resident, which only Linux tells. */
function peakMemoryBytes(pid: number): number | undefined {
  const status = `/proc/${pid}/status`;
  if (!existsSync(status)) return undefined;
  return Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(status, 'utf8'))?.[1]) * 1024;
}
