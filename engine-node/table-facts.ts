import type { Range } from '../sql/values/exact.js';
import type { ColumnChunk, TableVersion } from '../store/version.js';

export interface ColumnFacts {
  /** For an exact column. It is a true bound, though deleted rows may widen it. */
  readonly range?: Range;
  readonly nulls: number;
}

/** What a table's segments add up to. */
export interface TableFacts {
  readonly rows: number;
  readonly columns: readonly ColumnFacts[];
  /** The first key column, if the rows of each of its values stand together in one segment. */
  readonly clusteredOn?: number;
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

function clusteringColumn({ schema, segments }: TableVersion): number | undefined {
  const [position] = schema.primaryKey;
  if (position === undefined) return undefined;
  const ranges = segments.map(({ columns }) => rangeOfChunk(columns[position]));
  const apart = ranges.every(
    (range, i) =>
      range &&
      Number.isSafeInteger(range.min) &&
      Number.isSafeInteger(range.max) &&
      (i === 0 || ranges[i - 1]!.max < range.min),
  );
  return apart && ranges.length > 0 ? position : undefined;
}

const known = new WeakMap<TableVersion, TableFacts>();

export function factsOf(table: TableVersion): TableFacts {
  let facts = known.get(table);
  if (!facts) {
    facts = {
      rows: table.segments.reduce((sum, { rows, deletes }) => sum + rows - (deletes?.count ?? 0), 0),
      columns: table.schema.columns.map((_, position) => columnFacts(table, position)),
      clusteredOn: clusteringColumn(table),
    };
    known.set(table, facts);
  }
  return facts;
}
