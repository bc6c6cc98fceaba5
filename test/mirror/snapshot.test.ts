import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { readCatalog } from '../../mirror/catalog.js';
import { SourceJobs } from '../../mirror/read/source-jobs.js';
import { Selection } from '../../mirror/selection.js';
import { SourceConnection } from '../../mirror/source.js';
import { rangesOf } from '../../mirror/verify-ranges.js';
import { Store } from '../../store/store.js';
import type { TableName } from '../../sql/schema.js';
import type { TableVersion } from '../../store/version.js';
import { newDirectory, printColumn } from '../store/tables.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';

let server: Mariadb;
let sql: Connection;
let store: Store;

beforeAll(async () => {
  server = await startMariadb({ args: ['--sql-mode=ALLOW_INVALID_DATES'] });
  sql = await server.connect({ multipleStatements: true, charset: 'utf8mb4' });
  store = await Store.open(newDirectory(), { standalone: false });
});
afterAll(() => Promise.all([server.stop(), store.close()]));

const LEAF_ROWS = 100;

const jobs = new SourceJobs(() => undefined, LEAF_ROWS);

async function snapshot(
  database: string,
): Promise<{ tables: TableVersion[]; unavailable: (TableName & { reason: string })[] }> {
  const selection = new Selection({ url: server.url, databases: [database] }, true);
  const { definitions } = await SourceConnection.using(server.url, (connection) =>
    readCatalog(connection, { flavor: 'mariadb', version: 101100 }, selection, 'all'),
  );
  const tables: TableVersion[] = [];
  for (const { schema, estimatedRows } of definitions) {
    if (!schema) continue;
    await jobs.connect(server.url, estimatedRows);
    await jobs.begin(schema, true);
    await store.replaceTable(
      async ({ path }) => tables[tables.push(await jobs.copy({ schema, estimatedRows }, path)) - 1]!,
    );
  }
  return {
    tables,
    unavailable: definitions.flatMap((each) => (each.excluded ? [{ ...each, reason: each.excluded }] : [])),
  };
}

async function expectSameAsSource(table: TableVersion, order: string): Promise<void> {
  const query = { sql: `SELECT * FROM ${table.schema.name} ORDER BY ${order}`, typeCast: false, rowsAsArray: true };
  const [rows] = await sql.query<RowDataPacket[]>(query);
  for (const position of table.schema.columns.keys()) {
    const printed = rows.map((row) => (row[position] as Buffer | null)?.toString('latin1') ?? null);
    expect(await printColumn(store, table, position, 'latin1')).toEqual(printed);
  }
}

test('edge values come back as the source prints them', async () => {
  await sql.query(`CREATE DATABASE edges; USE edges;
    CREATE TABLE t (id INT PRIMARY KEY, i TINYINT, b BIGINT, u BIGINT UNSIGNED, d DECIMAL(65,30), e DECIMAL(16,0),
      f DOUBLE, day DATE, t0 DATETIME, t6 DATETIME(6), l CHAR(4) CHARSET latin1, s TEXT CHARSET utf8mb4,
      \`odd \`\` name\` BINARY(3), bl BLOB, nothing CHAR(1));
    INSERT INTO t VALUES
      (1, -128, -9223372036854775808, 0, -${'9'.repeat(35)}.${'9'.repeat(30)}, -9007199254740993, -1.7976931348623157e308,
        '0000-00-00', '0000-00-00 00:00:00', '0001-01-01 00:00:00.000001', X'8180E9', '', '', '', NULL),
      (2, 127, 9223372036854775807, 18446744073709551615, 1e-30, 9007199254740991, 5e-324,
        '2023-02-31', '9999-12-31 23:59:59', '9999-12-31 23:59:59.999999', 'a  ', '😀 ', X'FF00', X'00FFFE', NULL),
      (3, 0, 9007199254740992, 1, 0, 0, 0.1, '2020-00-10', NULL, NULL, '', REPEAT('x', 60000), NULL, NULL, NULL);
    INSERT INTO t (id) VALUES (4)`);
  await expectSameAsSource((await snapshot('edges')).tables[0]!, 'id');
});

test('the catalog has keys and indexes, and says what is not held', async () => {
  await sql.query(`CREATE DATABASE kinds; USE kinds;
    CREATE TABLE t (a INT, stamp TIMESTAMP, b INT, hidden INT INVISIBLE, f FLOAT, z INT ZEROFILL, e ENUM('x'),
      d DOUBLE(5,2), v INT AS (a + 1) VIRTUAL, c CHAR(1) CHARSET sjis,
      PRIMARY KEY (b, stamp), UNIQUE (a, b), KEY (f) IGNORED);
    INSERT INTO t (a, stamp, b) VALUES (1, '2020-01-01', 1), (2, '2021-01-01', 1);
    CREATE VIEW v AS SELECT 1; CREATE TABLE m (a INT) ENGINE=MyISAM; CREATE TABLE h (a INT) WITH SYSTEM VERSIONING`);
  const { tables, unavailable } = await snapshot('kinds');
  const { schema, segments } = tables[0]!;
  expect(schema).toMatchObject({ primaryKey: [2, 1], indexes: [{ columns: [0, 2], unique: true }] });
  expect(schema.columns.filter(({ type }) => type).map(({ name }) => name)).toEqual([
    'a',
    'stamp',
    'b',
    'hidden',
    'f',
    'z',
    'e',
    'd',
  ]);
  expect(schema.columns.filter(({ invisible }) => invisible).map(({ name }) => name)).toEqual(['hidden']);
  expect(segments.map(({ rows }) => rows)).toEqual([2]);
  expect(unavailable.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    'h: it is system-versioned',
    'm: its engine is MyISAM, not InnoDB',
  ]);
});

test.each([
  ['BIGINT UNSIGNED', '18446744073709551615 - seq DIV 3'],
  ['VARCHAR(40) CHARSET latin1', `CONCAT(ELT(seq % 3 + 1, 'é', 'E', 'z'), MD5(seq DIV 3))`],
  ['VARBINARY(16)', 'UNHEX(MD5(seq DIV 3))'],
  ['DECIMAL(30,1)', '10000000000000000000000.5 + seq DIV 3'],
  ['DATE', `'2000-01-01' + INTERVAL seq DIV 3 DAY`],
])('a table with a %s key is copied and verified by ranges, each row once', async (type, key) => {
  await sql.query(`CREATE OR REPLACE DATABASE ranges; USE ranges; CREATE TABLE t (k ${type}, n INT, PRIMARY KEY (k, n));
    INSERT INTO t SELECT ${key}, seq FROM seq_1_to_2000; ANALYZE TABLE t`);
  const table = (await snapshot('ranges')).tables[0]!;
  expect(table.segments.length).toBeGreaterThan(3);
  await expectSameAsSource(table, 'k, n');
  await sql.query('DELETE FROM t WHERE n = 1000');
  const matches = [];
  for (const range of rangesOf(store.live.get(table.schema)!)) {
    await jobs.connect(server.url, 0);
    await jobs.begin(table.schema, true);
    matches.push(await jobs.compare(table, store.objects.directory.path, range));
  }
  expect([matches.length, matches.filter((same) => !same).length]).toEqual([table.segments.length, 1]);
});

test('empty tables and tables without a key are copied', async () => {
  await sql.query(`CREATE DATABASE keyless; USE keyless; CREATE TABLE a (s CHAR(1) PRIMARY KEY);
    CREATE TABLE b (n INT); INSERT INTO b SELECT seq DIV 2 FROM seq_1_to_500`);
  const { tables } = await snapshot('keyless');
  expect(tables[0]!.segments).toEqual([]);
  await expectSameAsSource(tables[1]!, 'n');
});

test('a snapshot taken during transfers between accounts keeps their total', async () => {
  await sql.query(`CREATE DATABASE bank; USE bank; CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);
    INSERT INTO accounts SELECT seq, 0 FROM seq_0_to_4999; ANALYZE TABLE accounts`);
  const done = new AbortController();
  const transferring = (async () => {
    for (let i = 0; !done.signal.aborted; i++) {
      await sql.query(`UPDATE accounts SET balance = balance + IF(id < 2500, 1, -1) WHERE id % 2500 = ${i % 2500}`);
    }
  })();
  const moved = new Set<number>();
  try {
    while (moved.size < 5) {
      const balances = (await printColumn(store, (await snapshot('bank')).tables[0]!, 1)).map(Number);
      expect(balances.reduce((sum, balance) => sum + balance)).toBe(0);
      moved.add(balances.reduce((sum, balance) => sum + Math.abs(balance), 0));
    }
  } finally {
    done.abort();
    await transferring;
  }
});
