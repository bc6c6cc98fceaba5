import type { Connection } from 'mysql2/promise';
import { median, timed } from '../../cli/tpch/timing.js';
import { markdownTable } from '../report.js';

const WARM_UP_RUNS = 3;

const hintsOf = (name: string, strategies: readonly string[]): string[] => strategies.map((each) => `${name}${each})`);
const GROUPINGS = hintsOf('PQ_GROUPBY(', ['PQ_SERIAL', 'PQ_ONEPHASE', 'PQ_TWOPHASE_GATHER', 'PQ_TWOPHASE_HASH']);
const JOINS = hintsOf('PQ_DISTRIBUTE(d ', [
  'PQ_NONE PQ_NONE',
  'PQ_NONE PQ_BROADCAST',
  'PQ_HASH PQ_HASH',
  'PQ_GATHER PQ_GATHER',
]);

const top = (keys: string): string =>
  `${keys}, SUM(amount) total FROM sale GROUP BY ${keys} ORDER BY total DESC LIMIT 5`;

const CASES: readonly (readonly [name: string, select: string, hints: readonly string[]])[] = [
  ['12 groups', top('discount'), GROUPINGS],
  ['24,000 groups', top('shop_id, discount'), GROUPINGS],
  ['300,000 groups', top('shopper_id'), GROUPINGS],
  ['5 million groups', top('shopper_id, day_id'), GROUPINGS],
  ['Groups in key order', top('sale_id'), GROUPINGS],
  ['Join to 2,000 rows', 'MAX(city), SUM(amount) FROM sale JOIN shop d USING (shop_id)', JOINS],
  ['Join to 300,000 rows', 'SUM(born) FROM sale JOIN shopper d USING (shopper_id)', JOINS],
  [
    'Join to 6 million rows',
    'SUM(d.units) FROM sale s JOIN sale d ON d.shopper_id = s.product_id AND d.day_id = s.day_id',
    JOINS,
  ],
  [
    'Sort',
    'sale_id FROM sale WHERE units > 20 ORDER BY amount LIMIT 500000, 5',
    hintsOf('PQ_ORDERBY(', ['PQ_SERIAL', 'PQ_TWOPHASE_GATHER']),
  ],
  [
    'Window',
    'RANK() OVER (PARTITION BY shop_id ORDER BY amount) place FROM sale WHERE units > 20 ORDER BY place DESC LIMIT 5',
    hintsOf('PQ_WINDOW(', ['PQ_SERIAL', 'PQ_ONEPHASE']),
  ],
];

/** The planner's own choice beside each that a hint can force, taking turns. */
export async function measureStrategies(connection: Connection, runs: number): Promise<string> {
  const rows: string[][] = [];
  for (const [name, select, hints] of CASES) {
    const variants = ['', ...hints].map((hint) => ({ hint, times: [] as number[] }));
    for (let run = -WARM_UP_RUNS; run < runs; run++) {
      for (const { hint, times } of variants) {
        const { milliseconds } = await timed(() => connection.query(`SELECT /*+ ${hint} */ ${select}`));
        if (run >= 0) times.push(milliseconds);
      }
    }
    const [chosen, ...forced] = variants.map(({ hint, times }) => ({ hint, time: median(times) }));
    const best = forced.reduce((a, b) => (b.time < a.time ? b : a));
    rows.push([
      name,
      chosen!.time.toFixed(1),
      best.hint,
      best.time.toFixed(1),
      `${(chosen!.time / best.time).toFixed(2)}x`,
    ]);
  }
  return markdownTable([['Query', 'Chosen, ms', 'Best hint', 'Its ms', 'Chosen / best'], ...rows]);
}
