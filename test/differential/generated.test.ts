import { expect, test } from '@jest/globals';
import { Dice } from '../support/dice.js';
import { generateQuery } from '../support/generator/queries.js';
import { generateSchema } from '../support/generator/schema.js';
import { Harness, isFull, TIMEOUT_MS } from './harness.js';

const dice = new Dice(Number(process.env.DIFFERENTIAL_SEED ?? 1));
const { tables, statements } = generateSchema(dice);
const harness = new Harness(() => ({ made_up: statements.join(';') }));

test.each([
  ['+00:00', 'DEFAULT'],
  ['-08:00', '1'],
])(
  'generated queries have no wrong answer in the zone %s at degree %s',
  async (zone, degree) => {
    await harness.set(`SET time_zone = '${zone}'`);
    await harness.proxied.query(`SET max_parallel_degree = ${degree}`);
    const queries = Array.from({ length: isFull ? 50_000 : 150 }, () => generateQuery(dice, tables));
    const { faults, servedShare } = await harness.tally('made_up', queries);
    expect(faults).toEqual([]);
    expect(servedShare).toBeGreaterThan(0.75);
  },
  TIMEOUT_MS,
);
