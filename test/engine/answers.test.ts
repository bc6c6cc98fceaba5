import { expect, test } from '@jest/globals';
import { linesOf, queries, statusOf, useWorld } from './world.js';

const world = useWorld();

test.each(queries)('%s', async (_, sql) => {
  const expected = await linesOf(world.source, sql);
  for (const degree of [1, 8]) {
    await world.client.query(`SET max_parallel_degree = ${degree}`);
    const actual = await linesOf(world.client, sql);
    expect(await statusOf(world.client, 'Last_query_engine')).toBe('parallel');
    const wrong = actual.findIndex((line, i) => line !== expected[i]);
    expect([degree, actual.length, actual[wrong]]).toEqual([degree, expected.length, expected[wrong]]);
  }
});
