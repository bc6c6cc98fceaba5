import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { QueryError, RowDataPacket } from 'mysql2/promise';
import { Bank } from '../../test/support/bank.js';
import { startMyriad } from '../../test/support/myriad.js';
import { ENGINE_ONLY } from '../../test/support/tpch.js';
import { PATIENT_MS, percentile, perSecond, report } from './figures.js';
import type { Rig } from './rig.js';

const QUERY_INTERVAL_MS = 20;
const PAIRS = 1000;
const DECLINED = 1235;
const run = promisify(execFile);

/** With the default `pq_max_queuing_time`. A stale read ends the benchmark. */
export async function measureServedReads({ server }: Rig): Promise<void> {
  const bank = await Bank.open(server.url);
  const myriad = await startMyriad({ source: server.url, databases: ['bank'] });
  try {
    const reader = await myriad.connect({ database: 'bank' });
    await reader.query(ENGINE_ONLY);
    let declined = 0;
    for (let pair = 0; pair < PAIRS; pair++) {
      await bank.writeThenRead(reader).catch((error: QueryError) => {
        if (error.errno !== DECLINED) throw error;
        declined++;
      });
    }
    report('Reads right after a write that the engine served', `${PAIRS - declined} of ${PAIRS}`);
  } finally {
    await myriad.stop();
    await bank.close();
  }
}

/** First on shared cores, where sysbench leaves none idle, and then with half of them each, as on two machines. */
export async function measureFreshness(rig: Rig, seconds: number): Promise<void> {
  const cores = availableParallelism();
  const half = cores >> 1;
  const sysbench = (on: string, ...args: string[]) =>
    run('taskset', [
      '-c',
      on,
      'sysbench',
      'oltp_write_only',
      '--mysql-host=127.0.0.1',
      `--mysql-port=${rig.server.port}`,
      '--mysql-user=root',
      '--table-size=100000',
      ...args,
    ]);
  const [all, sourceCores, storeCores] = [`0-${cores - 1}`, `0-${half - 1}`, `${half}-${cores - 1}`];
  await rig.sql.query('CREATE DATABASE sbtest');
  await sysbench(all, 'prepare');
  const loadOn = (on: string) => () => sysbench(on, '--threads=4', `--time=${seconds}`, 'run');
  await measureUnder(rig, 'on shared cores', loadOn(all), seconds);
  if (half === 0) return;
  const [[server]] = await rig.sql.query<RowDataPacket[]>('SELECT @@pid_file AS file');
  await run('taskset', ['-apc', sourceCores, readFileSync(server!.file as string, 'utf8').trim()]);
  await run('taskset', ['-apc', storeCores, String(process.pid)]);
  await measureUnder(rig, 'on cores of its own', loadOn(sourceCores), seconds);
}

function measureUnder(rig: Rig, where: string, startLoad: () => Promise<unknown>, seconds: number): Promise<void> {
  return rig.withStore({ databases: ['sbtest'] }, rig.newDirectory(), async (store) => {
    const ended = new AbortController();
    const load = startLoad().finally(() => ended.abort());
    const waits: number[] = [];
    for (; !ended.signal.aborted; await sleep(QUERY_INTERVAL_MS)) {
      const start = performance.now();
      const { id } = await store.client.acquire('GLOBAL', PATIENT_MS);
      waits.push(performance.now() - start);
      await store.client.release(id);
    }
    await load;
    const { rowChanges, loads } = (await store.counters())!;
    report(`Following oltp_write_only ${where}`, `${perSecond(rowChanges, seconds)}, ${loads - 1} reloads`);
    const [p50, p99] = [0.5, 0.99].map((share) => percentile(waits, share).toFixed(1));
    report('Wait for a current version meanwhile', `p50 ${p50} ms, p99 ${p99} ms`);
  });
}
