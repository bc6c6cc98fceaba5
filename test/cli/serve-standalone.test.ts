import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import type { TableSchema } from '../../sql/schema.js';
import { INT, type SqlType } from '../../sql/types.js';
import { passwordFile, storedPassword } from '../../standalone/password.js';
import { commandLine, lastQuery, rowsOf, valueOf } from '../proxy/clients.js';
import { type Myriad, STANDALONE_PASSWORD, startMyriad } from '../support/myriad.js';

const TYPES: Record<string, SqlType> = {
  id: INT,
  name: { kind: 'string', collation: 'utf8mb4_0900_ai_ci', length: 9 },
  price: { kind: 'decimal', precision: 9, scale: 2 },
};
const ITEMS: TableSchema = {
  database: 'shop',
  name: 'items',
  columns: Object.entries(TYPES).map(([name, type]) => ({
    name,
    type,
    declaredType: '',
    nullable: false,
    invisible: false,
  })),
  primaryKey: [0],
  indexes: [],
};

let scratch: string;
let myriad: Myriad;
let client: Connection;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'myriad-standalone-'));
  const [dataDirectory, file] = [join(scratch, 'data'), join(scratch, 'items.tbl')];
  await writeFile(file, '1|tea|1.50\n2|café|2.25\n');
  // Its thread runs only from the build.
  const { startStoreThread } = await import('../../dist/cli/store-thread.js');
  const store = await startStoreThread({ dataDirectory });
  await store.loadFile(ITEMS, file).finally(() => store.stop());
  myriad = await startMyriad({ dataDirectory });
  client = await myriad.connect({ database: 'shop' });
});

afterAll(async () => {
  await myriad?.stop();
  await rm(scratch, { recursive: true });
});

test.each([
  [{ password: 'wrong' }, 1045],
  [{ password: '' }, 1045],
  [{ user: 'ann' }, 1045],
  [{ database: 'nowhere' }, 1049],
])('a login with %j is refused', async (options, errno) => {
  await expect(myriad.connect(options)).rejects.toMatchObject({ errno });
});

test('a generated password is private and lasts, and an empty file is no password', async () => {
  const password = await storedPassword(scratch);
  expect(await storedPassword(scratch)).toBe(password);
  expect(await readFile(passwordFile(scratch), 'utf8')).toMatch(/^\S{24}\n$/);
  expect((await stat(passwordFile(scratch))).mode & 0o777).toBe(0o600);
  await writeFile(passwordFile(scratch), '');
  await expect(storedPassword(scratch)).rejects.toThrow('is empty');
});

test.each(['mysql_native_password', 'caching_sha2_password'])(
  'the stock client works, starting with %s',
  async (plugin) => {
    const sql = 'SHOW DATABASES; USE shop; SHOW TABLES; SELECT @@version_comment LIMIT 1; SELECT SUM(price) FROM items';
    const output = await commandLine(myriad.port, sql, `--password=${STANDALONE_PASSWORD}`, `--default-auth=${plugin}`);
    expect(output).toBe(
      'Database\nshop\nTables_in_shop\nitems\n@@version_comment\nMyriad standalone\nSUM(price)\n3.75\n',
    );
  },
);

test('a driver gets typed values', async () => {
  expect((await client.query('SELECT * FROM items WHERE id = 2'))[0]).toEqual([{ id: 2, name: 'café', price: '2.25' }]);
  const latin1 = await myriad.connect({ charset: 'latin1' });
  expect(await rowsOf(latin1, "SELECT name FROM shop.items WHERE name LIKE '%é'")).toEqual([['café']]);
});

test("drivers' opening statements are understood", async () => {
  const driver = await myriad.connect({ database: 'shop' });
  const opening = ['SET NAMES utf8mb4 COLLATE utf8mb4_bin', "SET autocommit=0, time_zone='+00:00'", 'BEGIN', 'COMMIT'];
  for (const sql of opening) await driver.query(sql);
  await driver.ping();
  expect(
    (await driver.query('SELECT DATABASE(), VERSION() v, @@session.collation_connection, @@autocommit'))[0],
  ).toEqual([
    { 'DATABASE()': 'shop', v: '8.4.0-Myriad', '@@session.collation_connection': 'utf8mb4_bin', '@@autocommit': 0 },
  ]);
  await driver.reset();
  expect(await rowsOf(driver, "SHOW VARIABLES LIKE 'autoc_mm%'")).toEqual([['autocommit', '1']]);
});

test('degree 0 is one worker', async () => {
  expect(await valueOf(client, 'SELECT /*+ SET_VAR(max_parallel_degree=0) */ COUNT(*) FROM items')).toBe(2);
  expect(await lastQuery(client)).toMatchObject({ engine: 'parallel', workers: '1' });
});

test.each([
  ['SELECT id FROM items\nWHERE > 1', 1064, /near '> 1' at line 2/],
  ['SELEKT 1', 1064, /near 'SELEKT 1' at line 1/],
  ['SELECT id FROM nothing', 1146, /nothing/],
  ['SELECT @@nothing', 1193, /nothing/],
  ['USE nowhere', 1049, /nowhere/],
  ['DELETE FROM items', 1235, /does not support DELETE/],
  ['SET NAMES gbk', 1235, /character set gbk/],
])('%j fails with %i', async (sql, errno, message) => {
  await expect(client.query(sql)).rejects.toMatchObject({ errno, message: expect.stringMatching(message) });
});
