import { MyriadError } from '../sql/errors.js';
import type { TableSchema } from '../sql/schema.js';
import { readableSql } from '../sql/values/read.js';
import type { ObjectDirectory } from '../store/object-directory.js';
import type { Segment, TableVersion } from '../store/version.js';
import { type RowWriter, TableWriter } from '../store/write/table-writer.js';
import type { SourceTable } from './catalog.js';
import type { ConsistentRead } from './consistent-read.js';
import { keyRanges } from './key-ranges.js';
import { quoteName, quoteTable, type SourceConnection } from './source.js';

export interface Progress {
  /** The table that the latest rows belong to. */
  readonly table: string;
  /** Rows copied so far, over all tables. */
  readonly rows: number;
  /** From 0 to 1. It rests on estimates, and is 1 only at the end. */
  readonly fraction: number;
}

export interface CopyOptions {
  /** The fewest rows worth a key range of their own. */
  readonly leafRows?: number;
  readonly onProgress?: (progress: Progress) => void;
}

type Task = (reader: SourceConnection) => Promise<void>;

const DEFAULT_LEAF_ROWS = 250_000;
const ROWS_PER_REPORT = 50_000;

/** Copies every table of the catalog. Each reader takes the next key range when it has finished one. */
export async function copyTables(
  { readers, catalog }: ConsistentRead,
  objects: ObjectDirectory,
  { leafRows = DEFAULT_LEAF_ROWS, onProgress }: CopyOptions,
): Promise<TableVersion[]> {
  const estimate = catalog.tables.reduce((sum, { estimatedRows }) => sum + estimatedRows, 1);
  let rows = 0;
  const countRow = (table: string): void => {
    if (++rows % ROWS_PER_REPORT === 0) onProgress?.({ table, rows, fraction: Math.min(0.99, rows / estimate) });
  };

  const copied = new Map<SourceTable, TableVersion>();
  const tasks: Task[] = [];
  for (const table of catalog.tables.toSorted((a, b) => b.estimatedRows - a.estimatedRows)) {
    const { schema } = table;
    const ranges = await keyRanges(readers[0]!, table, readers.length, leafRows);
    const runs: (readonly Segment[])[] = [];
    let writer: TableWriter | undefined;
    let unfinished = ranges.length;
    const taskFor = (range: string, i: number): Task => {
      return async (reader) => {
        writer ??= new TableWriter(schema, objects);
        runs[i] = await copyRange(reader, schema, range, writer.startRun(), countRow);
        if (--unfinished === 0) copied.set(table, writer.finish(runs.flat()));
      };
    };
    tasks.push(...ranges.map(taskFor));
  }

  await Promise.all(
    readers.map(async (reader) => {
      for (let task = tasks.shift(); task; task = tasks.shift()) await task(reader);
    }),
  );
  onProgress?.({ table: catalog.tables.at(-1)?.schema.name ?? '', rows, fraction: 1 });
  return catalog.tables.map((table) => copied.get(table)!);
}

async function copyRange(
  reader: SourceConnection,
  schema: TableSchema,
  range: string,
  run: RowWriter,
  onRow: (table: string) => void,
): Promise<readonly Segment[]> {
  const selected = schema.columns.map(({ name, type }) => (type ? readableSql(quoteName(name), type) : 'NULL'));
  const key = schema.primaryKey.map((position) => quoteName(schema.columns[position]!.name));
  const order = key.length > 0 ? `ORDER BY ${key.join()}` : '';
  await reader.scan(`SELECT ${selected.join()} FROM ${quoteTable(schema)} WHERE ${range} ${order}`, (fields) => {
    for (let i = 0; i < fields.length; i++) {
      const builder = run.columns[i];
      const field = fields[i];
      if (!field) builder?.addNull();
      else if (!builder!.addText(field, 0, field.length)) {
        const column = `${schema.name}.${schema.columns[i]!.name}`;
        throw new MyriadError('unavailable', `${column} has a value that does not fit its type`);
      }
    }
    run.endRow();
    onRow(schema.name);
  });
  return run.finish();
}
