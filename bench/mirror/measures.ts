import { perSecond, report } from './figures.js';
import type { Duration, Rig } from './rig.js';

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
