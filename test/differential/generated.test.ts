import { expect, test } from '@jest/globals';
import { until } from '../support/cluster.js';
import { Dice } from '../support/dice.js';
import { generateQuery } from '../support/generator/queries.js';
import { generateSchema } from '../support/generator/schema.js';
import { generateSettings } from '../support/generator/settings.js';
import { Harness, isFull, MODES, TIMEOUT_MS } from './harness.js';

const FIRST_SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const [SEEDS, QUERIES_PER_SEED] = isFull ? [100, 1000] : [2, 150];
const QUERIES_PER_VIEW = 20;

const harness = new Harness(() => ({ made_up: 'DO 0' }));

/** The source rewrites a view's query, and refuses one with two columns of one name. */
async function throughView(query: string, name: string): Promise<string> {
  return harness.write(`USE made_up; CREATE VIEW ${name} AS ${query}`).then(
    () => `SELECT * FROM ${name} /* ${query.replace(/\/\*|\*\//g, '')} */`,
    () => query,
  );
}

test.each(Array.from({ length: SEEDS }, (_, i) => FIRST_SEED + i))(
  'the tables and queries of seed %i have no wrong answer',
  async (seed) => {
    const dice = new Dice(seed);
    const { tables, statements } = generateSchema(dice);
    await harness.write(
      `DROP DATABASE made_up; CREATE DATABASE made_up CHARACTER SET utf8mb4; USE made_up; ${statements.join(';')}`,
    );
    const settings = generateSettings(dice);
    const queries = [];
    for (let i = 0; i < QUERIES_PER_SEED; i++) {
      const query = generateQuery(dice, tables, harness.isMysql);
      queries.push(i % QUERIES_PER_VIEW === 0 ? await throughView(query, `v${i}`) : query);
    }
    await harness.write(
      `USE made_up; CREATE VIEW every_table AS SELECT COUNT(*) FROM ${tables.map(({ name }) => name).join()}`,
    );
    await until(async () => (await harness.compare('SELECT * FROM made_up.every_table')).kind === 'equal');
    for (const setting of settings) await harness.set(setting);
    const { faults, servedShare, spread } = await harness.tally('made_up', queries, true);
    expect(faults).toEqual([]);
    expect(servedShare).toBeGreaterThan(0.6);
    expect(spread > 0).toBe(MODES.includes('multi-node'));
  },
  TIMEOUT_MS,
);
