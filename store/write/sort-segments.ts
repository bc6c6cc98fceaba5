import { MyriadError } from '../../sql/errors.js';
import type { TableSchema } from '../../sql/schema.js';
import type { Segment } from '../version.js';
import { builderFor, type Values } from './column-builder.js';
import type { ColumnWriter } from './column-writer.js';
import { type KeyOrder, SEGMENT_ROW_BITS, SEGMENT_ROWS, segmentEnd } from './key-order.js';

/** A table that is being written. */
export interface Draft {
  readonly schema: TableSchema;
  readonly order: KeyOrder;
  /** By position in the schema; null for a column that is not held. */
  readonly writers: readonly (ColumnWriter | null)[];
}

// A row's address is its segment's number followed by its row number's bits.
const segmentOf = (address: number): number => address >>> SEGMENT_ROW_BITS;
const rowOf = (address: number): number => address & (SEGMENT_ROWS - 1);

/** Rows that arrived in order stay as they are. Otherwise this holds the keys and one other column in memory. */
export function sortSegments(draft: Draft, segments: readonly Segment[]): readonly Segment[] {
  if (draft.order.positions.length === 0 || isSorted(draft, segments)) return segments;
  const sorted = sortAddresses(draft, segments);
  const columns = draft.writers.map((writer, position) => {
    if (!writer) return null;
    const sources = segments.map((segment) => writer.readBack(segment.columns[position]!));
    const builder = builderFor(draft.schema.columns[position]!.type!);
    return sorted.map((addresses) => {
      builder.discard(builder.rows);
      for (const address of addresses) builder.addFrom(sources[segmentOf(address)]!, rowOf(address));
      return writer.write(builder.view());
    });
  });
  return sorted.map(({ length }, i) => ({ rows: length, columns: columns.map((chunks) => chunks && chunks[i]!) }));
}

function keysOf({ order, writers }: Draft, { columns }: Segment): Values[] {
  return order.positions.map((position) => writers[position]!.readBack(columns[position]!));
}

function isSorted(draft: Draft, segments: readonly Segment[]): boolean {
  let previous: Values[] | undefined;
  let previousRow = 0;
  for (const segment of segments) {
    const keys = keysOf(draft, segment);
    for (let row = 0; row < segment.rows; row++) {
      const comparison = previous ? draft.order.compare(previous, previousRow, keys, row) : -1;
      if (comparison > 0) return false;
      if (comparison === 0) rejectIfUnique(draft, segments, segments.indexOf(segment) * SEGMENT_ROWS + row);
      previous = keys;
      previousRow = row;
    }
  }
  return true;
}

/** The rows of each new segment. */
function sortAddresses(draft: Draft, segments: readonly Segment[]): Uint32Array[] {
  const keys = segments.map((segment) => keysOf(draft, segment));
  const compare = (a: number, b: number, width?: number): number =>
    draft.order.compare(keys[segmentOf(a)]!, rowOf(a), keys[segmentOf(b)]!, rowOf(b), width);

  const addresses = new Uint32Array(segments.reduce((sum, { rows }) => sum + rows, 0));
  let filled = 0;
  segments.forEach(({ rows }, segment) => {
    for (let row = 0; row < rows; row++) addresses[filled++] = segment * SEGMENT_ROWS + row;
  });
  addresses.sort(compare);
  for (let i = 1; i < addresses.length; i++) {
    if (compare(addresses[i - 1]!, addresses[i]!) === 0) rejectIfUnique(draft, segments, addresses[i]!);
  }

  // Long strings made the first segments short, and so they should the new ones.
  const mostRows = segments.reduce((most, { rows }) => Math.max(most, rows), 0);
  const beginsGroup = (i: number): boolean => compare(addresses[i - 1]!, addresses[i]!, 1) !== 0;
  const sorted = [];
  for (let start = 0; start < addresses.length;) {
    const limit = start + mostRows;
    const end = limit >= addresses.length ? addresses.length : segmentEnd(start, limit, beginsGroup);
    sorted.push(addresses.subarray(start, end));
    start = end;
  }
  return sorted;
}

/** The planner relies on the primary key, so a duplicate would give wrong answers. */
function rejectIfUnique({ order, schema }: Draft, segments: readonly Segment[], address: number): void {
  if (!order.unique) return;
  const row = segments.slice(0, segmentOf(address)).reduce((sum, { rows }) => sum + rows, rowOf(address) + 1);
  throw new MyriadError('badValue', `${schema.name}: row ${row} has the same primary key as an earlier row`);
}
