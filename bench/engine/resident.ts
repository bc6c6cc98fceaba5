import type { Connection } from 'mysql2/promise';
import { ProgressBar } from '../../cli/progress-bar.js';
import { Dice } from '../../test/support/dice.js';
import { startLoadedMyriad } from '../engines/myriad.js';
import { markdownTable } from '../report.js';
import { STAR } from '../workloads/star.js';
import { Workspace } from '../workspace.js';

const QUERIES = 10_000;
const SAMPLES = 10;
const CLIENTS = 3;
const COMMON_SHAPES = 30;
/** Less than the columns that are read, so that the cache keeps evicting. */
const MEMORY = '128MiB';

const JOINS = [
  ['', ['shop_id', 'day_id', 'units', 'discount', 'product_id']],
  ['JOIN shop USING (shop_id)', ['city', 'country', 'zone_name', 'UPPER(city)']],
  ['JOIN calendar USING (day_id)', ['y', 'm', 'weekday_name']],
  [
    'JOIN (SELECT * FROM product WHERE product_id < 4000) p USING (product_id)',
    ['brand', 'aisle', 'title', 'LEFT(title, 3)'],
  ],
  ['LEFT JOIN (SELECT * FROM shopper WHERE shopper_id < 4000) s USING (shopper_id)', ['tier', 'home_country', 'born']],
] as const;
const VALUES = ['amount', 'cost', 'units', 'amount - cost', 'amount * discount', 'amount / units'];
const AGGREGATES = ['SUM(', 'MIN(', 'MAX(', 'AVG(', 'COUNT(DISTINCT '];

/**
 * A tenth have a shape of their own, so that the cache of code turns over. Most are small, some spill, some fail and
 * some run out of time.
 */
function randomQuery(dice: Dice): string {
  const shape = dice.below(10) === 0 ? dice : new Dice(dice.below(COMMON_SHAPES) * 7_919_317);
  const [join, keys] = shape.pick(JOINS);
  const [key, value] = [shape.pick<string>(keys), shape.pick(VALUES)];
  const first = dice.below(dice.below(10) === 0 ? 5_700_000 : 200_000);
  const from = (rows: number): string =>
    `FROM sale ${join} WHERE sale_id BETWEEN ${first} AND ${first + rows} AND ${shape.pick(VALUES)} > ${dice.below(9)}`;
  const kind = dice.below(200);
  if (kind === 0)
    return `SELECT /*+ SET_VAR(pdq_priority = 8) */ ${key}, sale_id ${from(300_000)} ORDER BY ${value}, 2 LIMIT 200000, 9`;
  if (kind === 1)
    return `SELECT /*+ MAX_EXECUTION_TIME(20) */ COUNT(*) FROM sale, shopper WHERE units + born = ${first}`;
  if (kind === 2) return `SELECT sale_id, (SELECT y FROM calendar WHERE m = units) ${from(20_000)}`;
  const rows = from(kind < 15 ? 20_000 : dice.below(2000));
  return shape.pick([
    `SELECT ${key}, ${shape.pick(AGGREGATES)}${value}) ${rows} GROUP BY 1 ORDER BY 2 DESC LIMIT 10`,
    `SELECT sale_id, ${key}, ${value} ${rows} ORDER BY 3, 1 LIMIT ${dice.below(500)}`,
    `SELECT MAX(place) FROM (SELECT RANK() OVER (PARTITION BY ${key} ORDER BY ${value}) place ${rows}) ranked`,
    `SELECT DISTINCT ${key}, ${value} > 100 ${rows} AND units = 3`,
  ]);
}

/** MySQL's codes for a time limit, and for a subquery with several rows. */
const INTENDED_ERRORS = [3024, 1242];

export async function measureResidentMemory(threads: number): Promise<string> {
  const bar = new ProgressBar('Running mixed queries');
  const myriad = await startLoadedMyriad(new Workspace(1, STAR), { threads, memory: MEMORY }, undefined);
  const dice = new Dice(1);
  const table = [['Mixed queries', 'Resident, MiB', 'Spilled so far']];
  try {
    for (let sample = 1; sample <= SAMPLES; sample++) {
      const pending = Array.from({ length: QUERIES / SAMPLES }, () => randomQuery(dice));
      const work = async (connection: Connection): Promise<void> => {
        for (let sql = pending.pop(); sql; sql = pending.pop()) {
          await connection.query(sql).catch((error: Error & { errno: number }) => {
            if (!INTENDED_ERRORS.includes(error.errno)) throw new Error(`${sql}: ${error.message}`);
          });
        }
      };
      const connections = await Promise.all(Array.from({ length: CLIENTS }, () => myriad.connect()));
      await Promise.all(connections.map(work));
      const [status] = await connections[0]!.query("SHOW STATUS LIKE 'PQ_spilled_queries'");
      for (const connection of connections) await connection.end();
      const resident = Math.round((myriad.residentBytes() ?? NaN) / 2 ** 20);
      table.push([(sample * QUERIES) / SAMPLES, resident, (status as { Value: string }[])[0]!.Value].map(String));
      bar.update(sample / SAMPLES);
    }
    bar.finish();
  } finally {
    await myriad.stop();
  }
  return markdownTable(table);
}
