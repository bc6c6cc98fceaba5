import { existsSync, readFileSync } from 'node:fs';
import { startStoreThread } from '../../cli/store-thread.js';
import { tableFile } from '../../cli/tpch/generate.js';
import { startMyriad } from '../../test/support/myriad.js';
import { ENGINE_ONLY } from '../../test/support/tpch.js';
import { type Contender, type ContenderName, readRows } from '../contender.js';
import type { BenchOptions } from '../options.js';
import type { Workspace } from '../workspace.js';

const LONGEST_QUEUING_MS = 60_000;

/** `myriad serve` in a process of its own, mirroring `source` or else standalone. */
export async function startLoadedMyriad(
  workspace: Workspace,
  { threads, memory }: Pick<BenchOptions, 'threads'> & { memory?: string },
  source: string | undefined,
) {
  const data = source
    ? { source, databases: [workspace.workload.name], dataDirectory: workspace.path('myriad-mirror') }
    : { dataDirectory: await workspace.prepared('myriad-standalone', (empty) => load(empty, workspace)) };
  const server = await startMyriad({ ...data, workers: threads, args: memory ? [`--memory=${memory}`] : [] });

  async function connect(degree = threads) {
    const connection = await server.connect({ database: workspace.workload.name, supportBigNumbers: true });
    await connection.query(ENGINE_ONLY);
    await connection.query('SET max_parallel_degree = ?, pq_max_queuing_time = ?', [degree, LONGEST_QUEUING_MS]);
    return connection;
  }

  async function contender(name: ContenderName, degree: number): Promise<Contender> {
    const connection = await connect(degree);
    return { name, followsMysql: true, runsOnce: false, run: (sql) => readRows(connection, sql) };
  }

  const contenders = [await contender('Myriad', threads), await contender('Myriad, 1 worker', 1)];
  return {
    contenders,
    connect,
    httpPort: server.httpPort,
    residentBytes: () => memoryBytes(server.pid, 'VmRSS'),
    peakMemoryBytes: () => memoryBytes(server.pid, 'VmHWM'),
    stop: () => server.stop(),
  };
}

export async function load(dataDirectory: string, workspace: Workspace): Promise<void> {
  const files = await workspace.tableFiles();
  const store = await startStoreThread({ dataDirectory });
  try {
    for (const schema of workspace.workload.schemas) await store.loadFile(schema, tableFile(files, schema.name));
  } finally {
    await store.stop();
  }
}

/** What a process has resident, or the most that it has had, which only Linux tells. */
function memoryBytes(pid: number, field: 'VmRSS' | 'VmHWM'): number | undefined {
  const status = `/proc/${pid}/status`;
  if (!existsSync(status)) return undefined;
  return Number(new RegExp(`^${field}:\\s*(\\d+) kB`, 'm').exec(readFileSync(status, 'utf8'))?.[1]) * 1024;
}
