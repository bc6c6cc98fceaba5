import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startMyriad } from '../support/myriad.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { linesOf, queries, statusOf, useWorld } from './world.js';

const world = useWorld();
let spilling, spillingClient;

beforeAll(async () => {
  spilling = await startMyriad({ source: world.mariadb.url, databases: ['world'], args: ['--force-spill=1MiB'] });
  spillingClient = await spilling.connect({ database: 'world' });
  await spillingClient.query(`${ENGINE_ONLY}, pq_max_queuing_time = 60000`);
});
afterAll(() => spilling.stop());

test.each(queries)('%s', async (_, sql) => {
  const expected = await linesOf(world.source, sql);
  for (const [way, client, degree] of [
    ['serially', world.client, 1],
    ['in parallel', world.client, 8],
    ['spilling', spillingClient, 3],
  ]) {
    await client.query(`SET max_parallel_degree = ${degree}`);
    const actual = await linesOf(client, sql);
    expect(await statusOf(client, 'Last_query_engine')).toBe('parallel');
    const wrong = actual.findIndex((line, i) => line !== expected[i]);
    expect([way, actual.length, actual[wrong]]).toEqual([way, expected.length, expected[wrong]]);
  }
});

test('the server that was to spill did', async () => {
  await spillingClient.query('SELECT COUNT(DISTINCT note) FROM t');
  expect(Number(await statusOf(spillingClient, 'PQ_spilled_queries'))).toBeGreaterThan(0);
});
