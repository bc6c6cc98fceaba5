import { once } from 'node:events';
import { beforeAll, expect, test } from '@jest/globals';
import { Dice } from '../support/dice.js';
import { comparableAnswerOf } from '../support/answers.js';
import { randomHints, randomQuery } from './random-queries.js';
import { statusOf, useWorld } from './world.js';

const world = useWorld();

let stalled;

// It stays in the middle of a result for as long as the other queries run.
beforeAll(async () => {
  const { connection } = await world.connect();
  const sql = 'SELECT /*+ PARALLEL(5) */ x.id, x.note FROM t x, r y WHERE y.id <= 5';
  stalled = connection.query({ sql, rowsAsArray: true }).stream();
  await once(stalled, 'readable');
});

const seeds = Array.from({ length: Number(process.env.MYRIAD_TEST_SEEDS ?? 20) }, (_, seed) => seed);

test.each(seeds)('any strategy at any degree gives the serial answer, seed %i', async (seed) => {
  const dice = new Dice(seed * 7919 + 1);
  const query = randomQuery(dice);
  const expected = await comparableAnswerOf(world.source, query(''));
  for (const hints of ['PARALLEL(1)', randomHints(dice), randomHints(dice), randomHints(dice)]) {
    const sql = query(hints);
    expect({ sql, ...(await comparableAnswerOf(world.client, sql)) }).toEqual({ sql, ...expected });
    expect(await statusOf(world.client, 'Last_query_engine')).toBe('parallel');
  }
});

test('a client that was stalled meanwhile gets all its rows', async () => {
  let sum = 0;
  for await (const [id] of stalled) sum += id;
  expect(sum).toBe((5 * 40_000 * 40_001) / 2);
});
