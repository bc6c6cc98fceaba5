/** Brings the columns that a table scan reads into the pool. */
import { type Column, columnsOf, constant } from '../../sql/expression.js';
import { collationOf } from '../../sql/functions/collations.js';
import { declineOddDate } from '../../sql/functions/dates/zero-dates.js';
import { predicate } from '../../sql/functions/logic.js';
import { INT, isTemporal } from '../../sql/types.js';
import type { Range } from '../../sql/values/exact.js';
import type { ColumnSummary, Segment, TableVersion } from '../../store/version.js';
import { nearestOf } from '../compile/scan.js';
import { extractRanges, roughly } from '../plan/conditions.js';
import type { TableScan } from '../plan/physical.js';
import { packSplits, type Splits } from '../runtime/batches.js';
import { zoneCellsFor } from '../runtime/zones.js';
import { cellFormat, exactForm, type Form, needsRecords, narrowestFormat, TRUTH } from '../runtime/formats.js';
import { type ColumnFormat, type LoadedColumn, requestFor } from '../runtime/load-column.js';
import { factsOf, rangeOfChunk } from '../table-facts.js';
import { bySegment } from './by-segment.js';
import type { Execution } from './execution.js';
import type { KeyNumbers } from './key-numbers.js';
import { splitByKeyRange } from './key-range-splits.js';
import { admitsZeroedDates, oddColumnsIn } from './odd-date-guard.js';
import type { OpenSource } from './open-source.js';
import { columnSizes, type PageIn } from './paging.js';
import { splitRows } from './splits.js';

/** Deleted rows are marked in one more column, and dropped by one more condition. */
const DELETED: Column = { kind: 'column', id: -1, type: INT, nullable: false };
const DELETED_FORMAT = narrowestFormat(TRUTH, false);

/** A wide column comes with one more, of its values' nearest doubles, which settle most comparisons. */
const NEAREST_FORMAT = cellFormat({ kind: 'double' }, false);

export async function openDictionary(
  { object, size }: NonNullable<ColumnSummary['dictionary']>,
  hashedIn: string,
  execution: Execution,
): Promise<Form> {
  const { address } = await execution.hold(object, { content: 'column', rows: size, array: 'Float64Array' }).value;
  const firstRef = execution.memory.pool.view('Float64Array', address, 1)[0]!;
  return { kind: 'code', dictionary: { name: object, size, firstRef, hashedIn } };
}

async function formOfColumn(table: TableVersion, position: number, execution: Execution): Promise<Form> {
  const type = table.schema.columns[position]!.type!;
  const { range = { min: 0, max: 0 } } = factsOf(table).columns[position]!;
  if (type.kind !== 'string') return type.kind === 'double' ? { kind: 'double' } : exactForm(range.min, range.max);
  const hashedIn = collationOf(type).name;
  const { dictionary } = table.summaries[position]!;
  return dictionary ? openDictionary(dictionary, hashedIn, execution) : { kind: 'ref', hashedIn };
}

export async function formatOfColumn(
  table: TableVersion,
  position: number,
  execution: Execution,
): Promise<ColumnFormat> {
  const type = table.schema.columns[position]!.type!;
  const form = await formOfColumn(table, position, execution);
  const format = narrowestFormat(form, factsOf(table).columns[position]!.nulls > 0);
  return isTemporal(type) ? { ...format, dates: type } : format;
}

/** With `share`, just those segments are opened, and all at once. */
export async function openTable(
  scan: TableScan,
  table: TableVersion,
  execution: Execution,
  share?: readonly Segment[],
  numbers: readonly KeyNumbers[] = [],
): Promise<OpenSource> {
  const columns = await Promise.all(
    scan.columns.map(async ({ column, position }) => ({
      id: column,
      format: await formatOfColumn(table, position, execution),
      // Until a segment shows otherwise.
      isAscii: true,
    })),
  );

  const segments = share ?? segmentsToRead(scan, table);
  const formats = columns.map(({ format }) => format);
  const wides = formats.flatMap(({ form }, i) => (needsRecords(form) ? [i] : []));
  const noneDeleted = segments.some(({ deletes }) => deletes) && zeros(segments, execution);
  const isPaged = !share && segments.length > 1 && !execution.mayKeep(columnSizes(scan, table, segments, formats));
  const oddColumns: Column[] = [];
  const pageIn: PageIn = async (index) => {
    const { rows, columns: chunks, deletes } = segments[index]!;
    const held = scan.columns.map(({ position }, i) =>
      execution.hold(chunks[position]!.object, requestFor(formats[i]!, rows)),
    );
    if (deletes) held.push(execution.hold(deletes.object, { ...requestFor(DELETED_FORMAT, rows), content: 'deletes' }));
    const loaded = await Promise.all(held.map(async ({ value }) => value));
    oddColumns.push(...oddColumnsIn(scan, loaded));
    // A paged scan is compiled before its segments are seen, and so has no guards.
    if (isPaged && oddColumns.length > 0) declineOddDate();
    for (const [i, column] of columns.entries()) column.isAscii &&= loaded[i]!.isAscii === true;
    if (noneDeleted && !deletes) loaded.push(noneDeleted);
    loaded.push(...numbers.map((each) => each.segments[index]!));
    loaded.push(...wides.map((i) => ({ ...loaded[i]!, address: loaded[i]!.nearest ?? loaded[i]!.address })));
    const batch = { rows, columns: loaded.map(({ address }) => address), zones: loaded.map(({ zones }) => zones) };
    return { batch, release: () => held.forEach((each) => each.release()) };
  };

  const sortedOn = scan.columns.findIndex(({ position }) => position === table.schema.primaryKey[0]);
  const source = {
    columns: [
      ...columns,
      ...(noneDeleted ? [{ id: DELETED.id, format: DELETED_FORMAT }] : []),
      ...numbers,
      ...wides.map((i) => ({ id: nearestOf(columns[i]!.id), format: NEAREST_FORMAT })),
    ],
    conditions: noneDeleted ? [predicate('=', [DELETED, constant(0, INT)])] : [],
    sortedOn: sortedOn < 0 ? undefined : sortedOn,
  };
  if (isPaged) {
    const splits = scan.byKeyRange
      ? splitByKeyRange(table, segments, execution.degree)
      : packSplits(segments.map(({ rows }, i) => [[i, 0, rows]]));
    return { ...source, batches: segments.map(({ rows }) => ({ rows, columns: [] })), splits, pageIn };
  }
  const batches = (await bySegment(segments, execution, pageIn)).map(({ batch }) => batch);
  return {
    ...source,
    oddColumns: columnsOf(...oddColumns),
    batches,
    splits: splitSegments(scan, table, segments, execution.degree),
  };
}

export function splitSegments(
  scan: TableScan,
  table: TableVersion,
  segments: readonly Segment[],
  degree: number,
): Splits {
  return scan.byKeyRange ? splitByKeyRange(table, segments, degree) : splitRows(segments, degree);
}

export function segmentsToRead(scan: TableScan, { segments }: TableVersion): Segment[] {
  const { conditions, columns, bestFirst } = scan;
  const ranges = extractRanges(conditions, roughly).ranges.filter((range) => !admitsZeroedDates(range, scan));
  const rangeIn = (segment: Segment, { id }: Column): Range | undefined =>
    rangeOfChunk(segment.columns[columns.find(({ column }) => column === id)!.position]);
  const wanted = segments.filter((segment) =>
    ranges.every(({ column, min, max }) => {
      const held = rangeIn(segment, column);
      return held !== undefined && held.min <= max && held.max >= min;
    }),
  );
  if (!bestFirst) return wanted;
  const placeOf = (segment: Segment): number => {
    const { min = 0, max = 0 } = rangeIn(segment, bestFirst.column) ?? {};
    return bestFirst.descending ? -max : min;
  };
  return wanted.sort((a, b) => placeOf(a) - placeOf(b));
}

/** Serves as both the column and the zone map of any of the segments. */
function zeros(segments: readonly Segment[], { memory }: Execution): LoadedColumn {
  const rows = segments.reduce((most, segment) => Math.max(most, segment.rows), 0);
  const bytes = rows + Float64Array.BYTES_PER_ELEMENT * zoneCellsFor(rows);
  const address = memory.allocate(bytes);
  memory.pool.view('Uint8Array', address, bytes).fill(0);
  return { address, zones: address, allocations: [] };
}
