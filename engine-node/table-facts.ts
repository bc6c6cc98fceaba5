import type { Range } from '../sql/values/exact.js';
import { type ColumnChunk, liveRowsOf, type TableVersion } from '../store/version.js';

export interface ColumnFacts {
  /** For an exact column. It is a true bound, though deleted rows may widen it. */
  readonly range?: Range;
  readonly nulls: number;
}

/** How a scan can bring together the rows of each value of the first key column. */
export interface Clustering {
  readonly position: number;
  /** In a `run` they stand together in one segment. Otherwise a split must be a `range` of keys, from all segments. */
  readonly span: 'run' | 'range';
}

/** What a table's segments add up to. */
export interface TableFacts {
  readonly rows: number;
  readonly columns: readonly ColumnFacts[];
  readonly clustering?: Clustering;
}

export function rangeOfChunk(chunk: ColumnChunk | null | undefined): Range | undefined {
  return chunk?.min === undefined ? undefined : { min: Number(chunk.min), max: Number(chunk.max) };
}

function columnFacts({ segments }: TableVersion, position: number): ColumnFacts {
  let range: Range | undefined;
  let nulls = 0;
  for (const { columns } of segments) {
    nulls += columns[position]?.nulls ?? 0;
    const own = rangeOfChunk(columns[position]);
    if (own) range = range ? { min: Math.min(range.min, own.min), max: Math.max(range.max, own.max) } : own;
  }
  return { range, nulls };
}

/** Beyond these, ranges of keys would make splits that are too uneven, or too many. */
const [MOST_ROWS_PER_KEY, MOST_KEYS_PER_ROW] = [1024, 16];

function clusteringOf(
  { schema, segments }: TableVersion,
  rows: number,
  columns: readonly ColumnFacts[],
): Clustering | undefined {
  const [position = -1] = schema.primaryKey;
  const { min, max } = columns[position]?.range ?? { min: NaN, max: NaN };
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max)) return undefined;
  const ranges = segments.map((segment) => rangeOfChunk(segment.columns[position])!);
  const apart = ranges.every((range, i) => i === 0 || ranges[i - 1]!.max < range.min);
  if (apart || schema.primaryKey.length === 1) return { position, span: 'run' };
  const keys = max - min + 1;
  const isDense = rows <= keys * MOST_ROWS_PER_KEY && keys <= rows * MOST_KEYS_PER_ROW;
  const isInt32 = schema.columns[position]!.type!.kind === 'integer' && min === (min | 0) && max === (max | 0);
  return isDense && isInt32 ? { position, span: 'range' } : undefined;
}

const known = new WeakMap<TableVersion, TableFacts>();

export function factsOf(table: TableVersion): TableFacts {
  let facts = known.get(table);
  if (!facts) {
    const rows = liveRowsOf(table);
    const columns = table.schema.columns.map((_, position) => columnFacts(table, position));
    facts = { rows, columns, clustering: clusteringOf(table, rows, columns) };
    known.set(table, facts);
  }
  return facts;
}
