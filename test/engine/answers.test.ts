import { expect, test } from '@jest/globals';
import { comparableAnswerOf } from '../support/answers.js';
import { fileBeside, statusOf, useWorld } from './world.js';

const world = useWorld();
const queries = [...fileBeside('queries.sql').matchAll(/^-- (.*)\n(?!\n)([^]*?);$/gm)].map(([, name, sql]) => [
  name,
  sql,
]);

// Comparing tens of thousands of rows as text is far quicker than as arrays.
const linesOf = async (connection, sql) => {
  const { columns, rows } = await comparableAnswerOf(connection, sql);
  return [columns, ...rows].map((row) => JSON.stringify(row));
};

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
