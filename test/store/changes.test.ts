import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import type { Change } from '../../store/changes.js';
import { Compactor, mergeStored } from '../../store/compactor.js';
import type { Row } from '../../store/row.js';
import { Store } from '../../store/store.js';
import type { TableVersion } from '../../store/version.js';
import { TableWriter } from '../../store/write/table-writer.js';
import { Dice } from '../support/dice.js';
import { load, newDirectory, printColumn, printRows, schemaOf } from './tables.js';

const table = schemaOf({ id: 'int', s: 'varchar(20)' }, [0]);
const text = (value: string): Uint8Array => new TextEncoder().encode(value);
const rowsFrom = (first: number, count: number, s = (id: number) => `s${id % 3}`): Row[] =>
  Array.from({ length: count }, (_, i) => [first + i, text(s(first + i))]);
const newest = async (store: Store): Promise<TableVersion> => (await store.latest()).tables[0]!;

async function storeWith(schema = table, rows: Row[] = [], directory = newDirectory()): Promise<Store> {
  const store = await Store.open(directory);
  await store.apply([
    { kind: 'createTable', schema },
    { kind: 'insert', table: schema, rows },
  ]);
  return store;
}

test('a transaction is durable whole, and a failed one leaves nothing', async () => {
  const directory = newDirectory();
  const first = await storeWith(table, rowsFrom(1, 2), directory);
  await first.apply([{ kind: 'createDatabase', database: 'empty' }]);
  const failing: Change[] = [
    { kind: 'dropDatabase', database: 'empty' },
    { kind: 'delete', table, rows: [[1]] },
    { kind: 'insert', table, rows: rowsFrom(2, 1) },
  ];
  await expect(first.apply(failing)).rejects.toMatchObject({ code: 1062 });
  await expect(first.apply([{ kind: 'createTable', schema: table }])).rejects.toMatchObject({ code: 1050 });
  await first.apply([{ kind: 'insert', table, rows: rowsFrom(3, 1) }]);
  await first.close();
  const second = await Store.open(directory);
  expect((await second.latest()).databases).toEqual(['db', 'empty']);
  expect(await printRows(second, await newest(second))).toEqual(['1|s1', '2|s2', '3|s0']);
  await second.close();
});

test('keys are compared in their collation, also when a staged table is appended', async () => {
  const schema = schemaOf({ k: 'varchar(9)' }, [0]);
  const store = await storeWith(schema, [[text('abc')]]);
  const append = (key: string): Promise<void> =>
    store.withStaging((staging) => {
      const writer = new TableWriter(schema, staging);
      const run = writer.startRun();
      run.addRow([text(key)]);
      return store.apply([{ kind: 'append', staged: writer.finish(run.finish()) }], staging);
    });
  await expect(append('ÁBC ')).rejects.toMatchObject({ code: 1062 });
  await append('abd');
  expect(await printRows(store, await newest(store))).toEqual(['abc', 'abd']);
  await store.close();
});

test.each([
  ['a number key', [0]],
  ['a string key', [1, 0]],
  ['no key', []],
])('with %s, random changes during compactions leave the rows of a model', async (_, key) => {
  const dice = new Dice(7);
  const schema = { ...table, primaryKey: key };
  const store = await storeWith(schema);
  const model = new Map<number, string>();
  const change = (): Promise<void> => {
    const changes = Array.from({ length: dice.pick([1, 5, 400]) }, (): Change => {
      const id = dice.below(2000);
      const old = model.get(id);
      if (model.delete(id)) return { kind: 'delete', table, rows: [[id, text(old!)]] };
      model.set(id, `v${dice.below(3000)}`);
      return { kind: 'insert', table, rows: [[id, text(model.get(id)!)]] };
    });
    return store.apply(changes);
  };
  const compactor = new Compactor(store, async (...args) => {
    await change();
    return mergeStored(...args);
  });
  for (let round = 0; round < 25; round++) {
    await change();
    if (dice.below(3) === 0) await compactor.compact(store.live.get(table)!, dice.below(2) === 0);
    store.collect();
    expect(await printRows(store, await newest(store))).toEqual([...model].map((row) => row.join('|')).sort());
  }
  await store.close();
});

test('compaction restores key order, keeps untouched segments, and spares what a query reads', async () => {
  const store = await storeWith(table, rowsFrom(0, 40_000));
  await store.apply([{ kind: 'insert', table, rows: rowsFrom(50_000, 40_000) }]);
  const untouched = (await newest(store)).segments[1]!.columns;
  await store.apply([
    { kind: 'delete', table, rows: [[5], [6]] },
    { kind: 'insert', table, rows: [...rowsFrom(5, 1), ...rowsFrom(99_000, 1)] },
  ]);
  const lease = await store.acquire();
  await new Compactor(store).compact(store.live.get(table)!);
  store.collect();
  const compacted = await newest(store);
  const ids = (await printColumn(store, compacted, 0)).map(Number);
  expect(ids.every((id, i) => i === 0 || ids[i - 1]! < id)).toBe(true);
  expect(compacted.segments.map(({ rows, deletes }) => [rows, deletes])).toEqual(
    [[39_999], [40_000], [1]].map(([rows]) => [rows, undefined]),
  );
  expect(compacted.segments[1]!.columns).toEqual(untouched);
  expect(await printRows(store, (await store.version(lease.versionId)).tables[0]!)).toHaveLength(ids.length);
  await store.close();
});

test('compaction keeps every kind of value, and shares unchanged columns', async () => {
  const types = { a: 'int', b: 'int', n: 'int', wide: 'decimal(30,0)', coded: 'char(3)', plain: 'char(9)' };
  const schema = schemaOf(types, [0, 1]);
  const rowOf = (id: number, n: number | null): Row => [
    Math.floor(id / 7),
    id % 7,
    n,
    id === 9 ? 10n ** 20n : id,
    id % 5 ? text(`c${id % 3}`) : null,
    id % 11 ? text(`p${id}`) : null,
  ];
  const ids = Array.from({ length: 6000 }, (_, id) => id);
  const store = await storeWith(
    schema,
    ids.map((id) => rowOf(id, 1)),
  );
  const compacted = async (): Promise<TableVersion> => {
    await new Compactor(store).compact(store.live.get(schema)!);
    return newest(store);
  };
  const others = ({ segments }: TableVersion) => segments.map(({ columns }) => columns.toSpliced(2, 1));
  await store.apply([{ kind: 'delete', table, rows: [rowOf(1, 1), rowOf(2999, 1)] }]);
  const kept = await printRows(store, await newest(store));
  const before = await compacted();
  expect(await printRows(store, before)).toEqual(kept);
  const rows = ids.filter((id) => id % 10 === 0).map((id) => rowOf(id, id % 3 ? id : null));
  await store.apply([
    { kind: 'delete', table, rows },
    { kind: 'insert', table, rows },
  ]);
  const expected = await printRows(store, await newest(store));
  const after = await compacted();
  expect(await printRows(store, after)).toEqual(expected);
  expect(others(after)).toEqual(others(before));
  await store.close();
});

test('a full segment ends where the first key column changes', async () => {
  const schema = schemaOf({ a: 'int', b: 'int' }, [0, 1]);
  const store = await Store.open(newDirectory());
  await load(store, schema, Array.from({ length: 262_000 }, (_, id) => `${Math.floor(id / 1000)}|${id}\n`).join(''));
  await store.apply([{ kind: 'insert', table, rows: Array.from({ length: 200 }, (_, id) => [id, -1]) }]);
  await new Compactor(store).compact(store.live.get(schema)!);
  const { segments } = await newest(store);
  expect(segments.map(({ rows, columns: [a] }) => [rows, a!.min, a!.max])).toEqual([
    [261_200, '0', '260'],
    [1000, '261', '261'],
  ]);
  await store.close();
});

test('a dictionary only grows, until it has too many entries and gives way to plain strings', async () => {
  const store = await storeWith(table, rowsFrom(0, 270_000));
  const coded = (await newest(store)).segments[0]!.columns[1];
  await store.apply([{ kind: 'insert', table, rows: rowsFrom(300_000, 65_000, String) }]);
  const grown = await newest(store);
  expect([grown.summaries[1]!.dictionary!.size, grown.segments[0]!.columns[1]]).toEqual([65_004, coded]);
  await store.apply([{ kind: 'insert', table, rows: rowsFrom(400_000, 1000, String) }]);
  const plain = await newest(store);
  const values = await printColumn(store, plain, 1);
  expect([plain.summaries[1]!.dictionary, values[1], values[270_000], values.at(-1)]).toEqual([
    undefined,
    's1',
    '300000',
    '400999',
  ]);
  await store.close();
});

test('a damaged object is refused', async () => {
  const directory = newDirectory();
  const store = await storeWith(table, rowsFrom(1, 2), directory);
  for (const name of readdirSync(join(directory, 'objects'))) writeFileSync(join(directory, 'objects', name), 'x');
  await expect(printRows(store, await newest(store))).rejects.toThrow('is damaged');
  await store.close();
});
