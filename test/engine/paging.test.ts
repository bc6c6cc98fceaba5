import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { comparableAnswerOf } from '../support/answers.js';
import { startMariadb } from '../support/mariadb.js';
import { startMyriad } from '../support/myriad.js';
import { createAndUse, ENGINE_ONLY } from '../support/tpch.js';
import { statusOf } from './world.js';

let mariadb, myriad, source, client;

// About 100 MB in the engine's formats, in five segments, against 64 MiB of memory.
beforeAll(async () => {
  mariadb = await startMariadb({ args: ['--innodb-buffer-pool-size=256M'] });
  source = await mariadb.connect();
  await createAndUse(source, 'large');
  await source.query(`CREATE TABLE t (PRIMARY KEY (ten, id)) CHARACTER SET ascii AS SELECT CAST(seq DIV 10 AS INT) ten,
    CAST(seq AS INT) id, CAST(seq % 100 AS INT) g, MD5(seq) digest, 18446744073709551615 - seq huge FROM seq_1_to_1100000`);
  myriad = await startMyriad({ source: mariadb.url, databases: ['large'], args: ['--memory=64MiB'] });
  client = await myriad.connect({ database: 'large' });
  await client.query(`${ENGINE_ONLY}, max_parallel_degree = 1, pq_max_queuing_time = 60000`);
});
afterAll(async () => {
  await myriad.stop();
  await mariadb.stop();
});

test.each([
  'SELECT g, MIN(digest), MAX(huge) FROM t GROUP BY g',
  "SELECT digest, huge FROM t WHERE digest LIKE '%abcd%' ORDER BY digest",
  "SELECT x.digest, y.digest, y.huge FROM t x JOIN t y ON y.id = x.id + 500000 AND y.ten = x.ten + 50000 WHERE x.digest < '001'",
])('columns that outgrow the memory are read a segment at a time: %s', async (sql) => {
  expect(await comparableAnswerOf(client, sql)).toEqual(await comparableAnswerOf(source, sql));
});

test('and by ranges of keys, where a group has rows in the tail', async () => {
  const sql = "SELECT ten, MIN(digest) FROM t WHERE digest < '01' GROUP BY ten";
  await source.query("UPDATE t SET digest = '000' WHERE id % 9973 = 0");
  const spilled = await statusOf(client, 'PQ_spilled_queries');
  expect(await comparableAnswerOf(client, sql)).toEqual(await comparableAnswerOf(source, sql));
  expect(await statusOf(client, 'PQ_spilled_queries')).toBe(spilled);
});
