import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Store } from '../../store/store.js';
import { load, newDirectory, printColumn, schemaOf } from './tables.js';

let store: Store;
beforeAll(async () => void (store = await Store.open(newDirectory())));
afterAll(() => store.close());

const lines = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');

test('takes a trailing bar or none, CRLF, NULL and a last line without a newline, in chunks of any size', async () => {
  const schema = schemaOf({ id: 'int', price: 'decimal(5,2)', fixed: 'char(3)', free: 'varchar(3)' }, [0]);
  for (const chunkBytes of [1, 7, 1000]) {
    const table = await load(store, schema, '3|-.5|é  |é  |\r\n1|7||\\N\r\n2|\\N|abc|', chunkBytes);
    expect(await Promise.all([0, 1, 2, 3].map((position) => printColumn(store, table, position)))).toEqual([
      ['1', '2', '3'],
      ['7.00', null, '-0.50'],
      ['', 'abc', 'é'],
      [null, '', 'é  '],
    ]);
  }
});

test.each([
  ['tinyint', '128'],
  ['int unsigned', '-1'],
  ['bigint', '9223372036854775808'],
  ['int', ''],
  ['int', '1x'],
  ['decimal(4,2)', '100.00'],
  ['decimal(4,2)', '1.001'],
  ['double', '0x10'],
  ['date', '2023-02-29'],
  ['date', '2023-13-01'],
  ['datetime', '2023-01-01 24:00:00'],
  ['varchar(2)', 'ééé'],
])('%s refuses "%s", naming line and column', async (type, value) => {
  const loading = load(store, schemaOf({ id: 'int', v: type }, [0]), `1|\\N\n2|${value}|\n`);
  await expect(loading).rejects.toThrow(`t: line 2, column 2 (v): '${value}' is not a value of ${type}`);
});

test.each([
  ['1\n', 'line 1: expected 2 fields, but found 1'],
  ['1|2|3\n', 'line 1: expected 2 fields, but found 3'],
  ['\\N|2\n', 'is not a value of int NOT NULL'],
  ['1|1\n1|2\n', 'row 2 has the same primary key'],
  ['2|1\n1|1\n2|2\n', 'row 3 has the same primary key'],
])('%j is refused and changes nothing', async (text, message) => {
  const before = await store.latest();
  await expect(load(store, schemaOf({ id: 'int', v: 'int' }, [0]), text)).rejects.toThrow(message);
  expect(await store.latest()).toBe(before);
});

test('string keys are ordered by their collation', async () => {
  const table = await load(store, schemaOf({ k: 'varchar(5)' }, [0]), 'b\nC\nA\n');
  expect(await printColumn(store, table, 0)).toEqual(['A', 'b', 'C']);
});

const ROWS = 300_000;

test.each([
  ['sorted', (i: number) => i],
  ['shuffled', (i: number) => (i * 7919) % ROWS],
])('a large %s table gets disjoint segments, dictionaries where they pay, and estimates', async (_, rowAt) => {
  const schema = schemaOf({ a: 'int', b: 'int', few: 'char(9)', late: 'char(9)', wide: 'decimal(30,0)' }, [0, 1]);
  // `late` outgrows its dictionary only in the second segment.
  const late = (i: number): string => `v${i < 230_000 ? i % 10 : i}`;
  const wide = (i: number): string | null => (i % 1000 === 0 ? null : i % 1000 === 1 ? `${i}${'0'.repeat(20)}` : '1');
  const line = (i: number): string => `${Math.floor(i / 7)}|${i % 7}|f${i % 300}|${late(i)}|${wide(i) ?? '\\N'}`;
  const text = lines(ROWS, (i) => line(rowAt(i)));
  const table = await load(store, schema, text);

  const [first, second] = table.segments.map(({ rows, columns }) => ({ rows, ...columns[0]! }));
  expect(first!.rows).toBeLessThanOrEqual(262_144);
  expect(first!.rows + second!.rows).toBe(ROWS);
  expect([first!.min, second!.min, second!.max]).toEqual(['0', String(Number(first!.max) + 1), '42857']);
  expect(table.summaries.map(({ dictionary }) => dictionary?.size ?? 0)).toEqual([0, 0, 300, 0, 0]);
  [42_858, 7, 300, 70_010, 301].forEach((distinct, position) => {
    expect(Math.abs(table.summaries[position]!.distinct / distinct - 1)).toBeLessThan(0.03);
  });
  expect((await printColumn(store, table, 3)).filter((value, i) => value === late(i))).toHaveLength(ROWS);
  expect((await printColumn(store, table, 4)).filter((value, i) => value === wide(i))).toHaveLength(ROWS);
});

test('strings that rarely recur get no dictionary', async () => {
  const table = await load(store, schemaOf({ v: 'char(9)' }), lines(5000, String));
  expect(table.summaries[0]!.dictionary).toBeUndefined();
  expect((await printColumn(store, table, 0)).at(-1)).toBe('4999');
});
