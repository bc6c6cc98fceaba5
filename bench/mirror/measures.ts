import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { PATIENT_MS, percentile, report } from './figures.js';
import type { Duration, Rig } from './rig.js';

const perSecond = (count: number, seconds: number): string => `${Math.round(count / seconds).toLocaleString('en')}/s`;
const rates = (count: number, { seconds, cpuSeconds }: Duration): string =>
  `${perSecond(count, seconds)} (${perSecond(count, cpuSeconds)} of CPU)`;

export function measureSnapshot(rig: Rig): Promise<void> {
  return rig.withStore({ databases: ['tpch'], include: ['tpch.lineitem'] }, rig.newDirectory(), async (store, took) => {
    const rows = (await store.client.tables()).reduce((sum, table) => sum + (table.rows ?? 0), 0);
    report(`Snapshot of lineitem, ${rows} rows`, rates(rows, took));
  });
}

/** The store is stopped while the source writes, so that the source's own speed does not set the pace. */
export async function measureApply(rig: Rig, rows: number): Promise<void> {
  const directory = rig.newDirectory();
  await rig.sql.query(
    'CREATE DATABASE bulk; USE bulk; CREATE TABLE t (id INT PRIMARY KEY, k INT, amount DECIMAL(12,2), day DATE, note VARCHAR(40))',
  );
  await rig.withStore({ databases: ['bulk'] }, directory, () => undefined);
  const statements = {
    inserts: `INSERT INTO t SELECT seq, CRC32(seq) % 1000000, seq / 100, '2020-01-01' + INTERVAL seq % 999 DAY, MD5(seq) FROM seq_1_to_${rows}`,
    'updates in random order': 'UPDATE t SET amount = amount + 1 WHERE k < 200000 ORDER BY k',
  };
  for (const [what, statement] of Object.entries(statements)) {
    await rig.sql.query(statement);
    let peak = process.memoryUsage.rss();
    const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 50);
    await rig.withStore({ databases: ['bulk'] }, directory, async (store, took) => {
      const { rowChanges } = (await store.counters())!;
      report(
        `One transaction of ${rowChanges} ${what}`,
        `${rates(rowChanges, took)}, process peak ${Math.round(peak / 2 ** 20)} MiB`,
      );
    });
    clearInterval(sampler);
  }
}

export async function measureSysbench(rig: Rig, seconds: number): Promise<void> {
  const target = [
    '--mysql-host=127.0.0.1',
    `--mysql-port=${rig.server.port}`,
    '--mysql-user=root',
    '--table-size=100000',
  ];
  const sysbench = (...args: string[]) => promisify(execFile)('sysbench', ['oltp_write_only', ...target, ...args]);
  await rig.sql.query('CREATE DATABASE sbtest');
  await sysbench('prepare');
  await rig.withStore({ databases: ['sbtest'] }, rig.newDirectory(), async (store) => {
    const ended = new AbortController();
    const load = sysbench('--threads=4', `--time=${seconds}`, 'run').finally(() => ended.abort());
    const waits: number[] = [];
    for (; !ended.signal.aborted; await sleep(20)) {
      const start = performance.now();
      const { id } = await store.client.acquire('GLOBAL', PATIENT_MS);
      waits.push(performance.now() - start);
      await store.client.release(id);
    }
    await load;
    const { rowChanges, loads } = (await store.counters())!;
    report('Row changes under sysbench oltp_write_only', `${perSecond(rowChanges, seconds)}, ${loads - 1} reloads`);
    const [p50, p99] = [0.5, 0.99].map((share) => percentile(waits, share).toFixed(1));
    report('Wait for a current version meanwhile', `p50 ${p50} ms, p99 ${p99} ms`);
  });
}
