/** Brings the columns that a table scan reads into the pool. */
import { type Column, constant } from '../../sql/expression.js';
import { collationOf } from '../../sql/functions/collations.js';
import { predicate } from '../../sql/functions/logic.js';
import { INT } from '../../sql/types.js';
import type { ColumnSummary, ObjectName, Segment, TableVersion } from '../../store/version.js';
import { extractRanges } from '../plan/conditions.js';
import type { TableScan } from '../plan/physical.js';
import { type Batch, blocksIn } from '../runtime/batches.js';
import { exactForm, type Form, type Format, narrowestFormat, TRUTH } from '../runtime/formats.js';
import type { ColumnRequest, LoadedColumn } from '../runtime/load-column.js';
import { factsOf, rangeOfChunk } from '../table-facts.js';
import type { Execution } from './execution.js';
import type { OpenSource } from './open-source.js';
import { splitRows } from './splits.js';

/** Deleted rows are marked in one more column, and dropped by one more condition. */
const DELETED: Column = { kind: 'column', id: -1, type: INT, nullable: false };

export async function openDictionary(
  { object, size }: NonNullable<ColumnSummary['dictionary']>,
  hashedIn: string,
  execution: Execution,
): Promise<Form> {
  const { address } = await execution.column(object, { content: 'column', rows: size, array: 'Float64Array' });
  const firstRef = execution.memory.pool.view('Float64Array', address, 1)[0]!;
  return { kind: 'code', dictionary: { name: object, size, firstRef, hashedIn } };
}

export async function openTable(
  scan: TableScan,
  table: TableVersion,
  execution: Execution,
  segments = segmentsToRead(scan, table),
): Promise<OpenSource> {
  const load = (
    object: ObjectName,
    rows: number,
    { array, nullAs }: Omit<Format, 'form'>,
    content: ColumnRequest['content'] = 'column',
  ) => execution.column(object, { content, rows, array, nullAs });

  const formOf = async (position: number): Promise<Form> => {
    const type = table.schema.columns[position]!.type!;
    const { range = { min: 0, max: 0 } } = factsOf(table).columns[position]!;
    if (type.kind !== 'string') return type.kind === 'double' ? { kind: 'double' } : exactForm(range.min, range.max);
    const hashedIn = collationOf(type).name;
    const { dictionary } = table.summaries[position]!;
    return dictionary ? openDictionary(dictionary, hashedIn, execution) : { kind: 'ref', hashedIn };
  };
  const columns = await Promise.all(
    scan.columns.map(async ({ column, position }) => ({
      id: column,
      format: narrowestFormat(await formOf(position), factsOf(table).columns[position]!.nulls > 0),
    })),
  );

  const deletedFormat = narrowestFormat(TRUTH, false);
  const noneDeleted = segments.some(({ deletes }) => deletes) && zeros(segments, execution);
  const batches = await Promise.all(
    segments.map(async ({ rows, columns: chunks, deletes }): Promise<Batch> => {
      const wanted: (LoadedColumn | Promise<LoadedColumn>)[] = scan.columns.map(({ position }, i) =>
        load(chunks[position]!.object, rows, columns[i]!.format),
      );
      if (noneDeleted) wanted.push(deletes ? load(deletes.object, rows, deletedFormat, 'deletes') : noneDeleted);
      const loaded = await Promise.all(wanted.map(async (column) => column));
      return { rows, columns: loaded.map(({ address }) => address), zones: loaded.map(({ zones }) => zones) };
    }),
  );
  const sortedOn = scan.columns.findIndex(({ position }) => position === table.schema.primaryKey[0]);
  return {
    columns: noneDeleted ? [...columns, { id: DELETED.id, format: deletedFormat }] : columns,
    conditions: noneDeleted ? [predicate('=', [DELETED, constant(0, INT)])] : [],
    batches,
    splits: splitRows(batches, execution.degree),
    sortedOn: sortedOn < 0 ? undefined : sortedOn,
  };
}

export function segmentsToRead({ conditions, columns }: TableScan, { segments }: TableVersion): Segment[] {
  const { ranges } = extractRanges(conditions);
  return segments.filter((segment) =>
    ranges.every(({ column, min, max }) => {
      const held = rangeOfChunk(segment.columns[columns.find((each) => each.column === column.id)!.position]);
      return held !== undefined && held.min <= max && held.max >= min;
    }),
  );
}

/** Serves as both the column and the zone map of any of the segments. */
function zeros(segments: readonly Segment[], { memory }: Execution): LoadedColumn {
  const rows = segments.reduce((most, segment) => Math.max(most, segment.rows), 0);
  const bytes = rows + 16 * blocksIn(rows);
  const address = memory.allocate(bytes);
  memory.pool.view('Uint8Array', address, bytes).fill(0);
  return { address, zones: address, allocations: [] };
}
