import type { TableSchema } from '../../sql/schema.js';
import { findCollation } from '../../sql/text/collation.js';
import type { SqlType } from '../../sql/types.js';
import type { NumberData, WideData } from '../column-data.js';
import type { Strings, Values } from './column-builder.js';

export const SEGMENT_ROW_BITS = 18;
export const SEGMENT_ROWS = 1 << SEGMENT_ROW_BITS;

type CompareValues = (a: Values, aRow: number, b: Values, bRow: number) => number;

/** The order of a table's rows: by its primary key, up to the first key column that is not held. */
export class KeyOrder {
  /** Positions in the schema. Wherever this class takes columns, it takes these. */
  readonly positions: readonly number[];
  /** Whether two rows that compare as equal break the primary key. */
  readonly unique: boolean;
  private readonly comparers: readonly CompareValues[];

  constructor({ primaryKey, columns }: TableSchema) {
    const firstUnheld = primaryKey.findIndex((position) => columns[position]!.type === null);
    this.positions = firstUnheld < 0 ? primaryKey : primaryKey.slice(0, firstUnheld);
    this.unique = primaryKey.length > 0 && firstUnheld < 0;
    this.comparers = this.positions.map((position) => comparerFor(columns[position]!.type!));
  }

  /** Looks at the first `width` key columns. */
  compare(a: readonly Values[], aRow: number, b: readonly Values[], bRow: number, width = a.length): number {
    for (let i = 0; i < width; i++) {
      const order = this.comparers[i]!(a[i]!, aRow, b[i]!, bRow);
      if (order !== 0) return order;
    }
    return 0;
  }
}

function comparerFor(type: SqlType): CompareValues {
  if (type.kind !== 'string') {
    return (a, aRow, b, bRow) => {
      const left = (a as NumberData | WideData).values[aRow]!;
      const right = (b as NumberData | WideData).values[bRow]!;
      return left < right ? -1 : left > right ? 1 : 0;
    };
  }
  const collation = findCollation(type.collation)!;
  return (a, aRow, b, bRow) => {
    const { bytes: left, offsets: i } = a as Strings;
    const { bytes: right, offsets: j } = b as Strings;
    return collation.compare(left, i[aRow]!, i[aRow + 1]!, right, j[bRow]!, j[bRow + 1]!);
  };
}

/**
 * Where to end a segment that starts at `start` and must end by `limit`: before the last row that begins a new value
 * of the first key column. That lets the engine finish a group on that column within one segment.
 */
export function segmentEnd(start: number, limit: number, beginsGroup: (row: number) => boolean): number {
  for (let row = limit - 1; row > start; row--) if (beginsGroup(row)) return row;
  return limit;
}
