import { closeSync, mkdtempSync, openSync, readdirSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { append } from '../../engine-node/runtime/spill-file.js';
import { comparableAnswerOf } from '../support/answers.js';
import { startMariadb } from '../support/mariadb.js';
import { startMyriad } from '../support/myriad.js';
import { createAndUse, ENGINE_ONLY } from '../support/tpch.js';
import { statusOf, treeOf, until } from './world.js';

const spillDirectory = mkdtempSync(join(tmpdir(), 'spill-'));
let mariadb, myriad, source, client;

async function connect() {
  const connection = await myriad.connect({ database: 'large' });
  await connection.query(`${ENGINE_ONLY}, pq_max_queuing_time = 60000`);
  return connection;
}

// About 100 MB in the engine's formats, in five segments, against 64 MiB of memory.
beforeAll(async () => {
  const roomy = ['innodb-buffer-pool-size', 'tmp-table-size', 'max-heap-table-size', 'sort-buffer-size'];
  mariadb = await startMariadb({ args: roomy.map((name) => `--${name}=256M`) });
  source = await mariadb.connect();
  await createAndUse(source, 'large');
  await source.query(`CREATE TABLE t (PRIMARY KEY (ten, id)) CHARACTER SET ascii AS SELECT CAST(seq DIV 10 AS INT) ten,
    CAST(seq AS INT) id, CAST(seq % 100 AS INT) g, MD5(seq) digest, 18446744073709551615 - seq huge FROM seq_1_to_1100000`);
  const args = ['--memory=64MiB', `--spill-dir=${spillDirectory}`, '--spill-limit=400MiB'];
  myriad = await startMyriad({ source: mariadb.url, databases: ['large'], args });
  client = await connect();
});
afterAll(async () => {
  await myriad.stop();
  await mariadb.stop();
  rmSync(spillDirectory, { recursive: true, force: true });
});

const spilledQueries = async () => Number(await statusOf(client, 'PQ_spilled_queries'));

test.each([
  'SELECT g, MIN(digest), MAX(huge) FROM t GROUP BY g',
  "SELECT digest, huge FROM t WHERE digest LIKE '%abcd%' ORDER BY digest",
  "SELECT x.digest, y.digest, y.huge FROM t x JOIN t y ON y.id = x.id + 500000 AND y.ten = x.ten + 50000 WHERE x.digest < '001'",
])('columns that outgrow the memory are read a segment at a time: %s', async (sql) => {
  const serial = sql.replace('SELECT', 'SELECT /*+ PARALLEL(1) */');
  expect(await comparableAnswerOf(client, serial)).toEqual(await comparableAnswerOf(source, sql));
});

test('and by ranges of keys, where a group has rows in the tail', async () => {
  const sql = "SELECT /*+ PARALLEL(1) */ ten, MIN(digest) FROM t WHERE digest < '01' GROUP BY ten";
  await source.query("UPDATE t SET digest = '000' WHERE id % 9973 = 0");
  const before = await spilledQueries();
  expect(await comparableAnswerOf(client, sql)).toEqual(await comparableAnswerOf(source, sql));
  expect(await spilledQueries()).toBe(before);
});

const GROUPS = 'SELECT COUNT(*), SUM(n * n), MAX(k) FROM (SELECT LEFT(digest, 6) k, COUNT(*) n FROM t GROUP BY 1) q';

test.each([
  ['a grouping', GROUPS],
  [
    'a skewed join',
    `SELECT COUNT(*), SUM(x.digest < y.digest), MAX(y.huge) FROM t x STRAIGHT_JOIN t y
      ON y.ten = IF(x.g < 50, 7, x.ten + 1) AND y.id = IF(x.g < 50, 70, x.id + 10)`,
  ],
  ['a sort', 'SELECT digest, huge FROM t ORDER BY digest DESC LIMIT 1000000, 1000'],
  [
    'a window',
    'SELECT SUM(n * (id % 7)) FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY g ORDER BY digest, id) n FROM t) q',
  ],
])('%s that outgrows the memory spills', async (_, sql) => {
  const before = await spilledQueries();
  const [actual, expected] = await Promise.all([client, source].map((each) => comparableAnswerOf(each, sql)));
  expect(actual).toEqual(expected);
  expect(await spilledQueries()).toBe(before + 1);
});

test('EXPLAIN ANALYZE shows what was spilled', async () => {
  expect(await treeOf(client, `EXPLAIN ANALYZE ${GROUPS}`)).toMatch(/Repartition .* spilled=\d{5}KiB passes=\d\d/);
});

/** Its rows would take many gigabytes. */
const ENDLESS = 'SELECT x.id, y.id FROM t x JOIN t y ON y.g = x.g AND y.id < 20000 ORDER BY x.huge - y.id';

function spillFiles() {
  const descriptors = readdirSync(`/proc/${myriad.pid}/fd`).map((name) => `/proc/${myriad.pid}/fd/${name}`);
  return descriptors.flatMap((path) => {
    try {
      return readlinkSync(path).startsWith(spillDirectory) ? [statSync(path)] : [];
    } catch {
      return [];
    }
  });
}

(process.platform === 'linux' ? describe : describe.skip)('on Linux', () => {
  test('spill files are private, have no names, and are gone after KILL QUERY', async () => {
    const victim = await connect();
    const running = victim.query(ENDLESS).catch((error) => error.errno);
    let files;
    await until(async () => (files = spillFiles().filter(({ size }) => size > 0)).length > 0);
    expect(files[0]).toMatchObject({ mode: 0o100600, nlink: 0 });
    await client.query(`KILL QUERY ${victim.threadId}`);
    expect(await running).toBe(1317);
    await until(async () => spillFiles().length === 0);
  });

  test('a full disk is named as the cause', () => {
    const descriptor = openSync('/dev/full', 'w');
    const file = { descriptor, size: new BigInt64Array(1), total: new BigInt64Array(1), mostBytes: 100 };
    expect(() => [...append(file, new Int32Array(1))]).toThrow('cannot spill to --spill-dir: its disk is full');
    closeSync(descriptor);
  });
});

test('a query that outgrows the spill limit fails alone', async () => {
  await expect(client.query(ENDLESS)).rejects.toThrow('outgrows both --memory and --spill-limit');
  expect((await client.query(GROUPS))[0]).toHaveLength(1);
});

test('so does one that has nowhere to spill', async () => {
  rmSync(spillDirectory, { recursive: true });
  await expect(client.query(GROUPS)).rejects.toThrow('cannot spill to --spill-dir: ENOENT');
  expect((await client.query('SELECT COUNT(*) n FROM t'))[0]).toEqual([{ n: 1_100_000 }]);
});
