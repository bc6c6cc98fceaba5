import { MADE_UP_ZONE } from '../support/generator/zone.js';
import { expect, test } from '@jest/globals';
import { until } from '../support/cluster.js';
import { Dice } from '../support/dice.js';
import { generateQuery } from '../support/generator/queries.js';
import { generateSchema } from '../support/generator/schema.js';
import { Harness, isFull, MODES, TIMEOUT_MS } from './harness.js';

const FIRST_SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const [SEEDS, QUERIES_PER_SEED] = isFull ? [100, 1000] : [2, 150];
const ZONES = ['+00:00', '-08:00', MADE_UP_ZONE];
const SQL_MODES = ['DEFAULT', 'DEFAULT', 'TRADITIONAL', "''"];

const harness = new Harness(() => ({ made_up: 'DO 0' }));

test.each(Array.from({ length: SEEDS }, (_, i) => FIRST_SEED + i))(
  'the tables and queries of seed %i have no wrong answer',
  async (seed) => {
    const dice = new Dice(seed);
    const { tables, statements } = generateSchema(dice);
    const names = tables.map(({ name }) => `made_up.${name}`);
    await harness.write(`USE made_up; DROP TABLE IF EXISTS ${names.join()}; ${statements.join(';')}`);
    await until(async () => (await harness.compare(`SELECT COUNT(*) FROM ${names.join()}`)).kind === 'equal');
    await harness.set(
      `SET time_zone = '${ZONES[seed % ZONES.length]}', sql_mode = ${SQL_MODES[seed % SQL_MODES.length]}`,
    );
    const queries = Array.from({ length: QUERIES_PER_SEED }, () => generateQuery(dice, tables, harness.isMysql));
    const { faults, servedShare, spread } = await harness.tally('made_up', queries, true);
    expect(faults).toEqual([]);
    expect(servedShare).toBeGreaterThan(0.6);
    expect(spread > 0).toBe(MODES.includes('multi-node'));
  },
  TIMEOUT_MS,
);
