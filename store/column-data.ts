import type { Exact } from '../sql/values/exact.js';

/** One column of one segment, or a dictionary, in memory. A row without a value holds 0 or the empty string. */
export type ColumnData = NumberData | WideData | StringData;

interface Rows {
  /** Bit `row & 7` of byte `row >> 3` is set where the row has a value. Null when all do. */
  readonly validity: Uint8Array | null;
}

/** Doubles, dictionary codes, or scaled integers that are all safe, in the narrowest array that holds them. */
export interface NumberData extends Rows {
  readonly kind: 'numbers';
  readonly values: Uint8Array | Uint16Array | Int32Array | Float64Array;
}

/** Scaled integers of which some are past 2^53. */
export interface WideData extends Rows {
  readonly kind: 'wide';
  readonly values: readonly Exact[];
  /** When decoded: the same in two's complement, low words first. Reading these spares making bigints. */
  readonly words?: Int32Array;
}

export interface StringData extends Rows {
  readonly kind: 'strings';
  /** One more than there are rows. The first is 0. */
  readonly offsets: Int32Array;
  readonly bytes: Uint8Array;
  /** `Collation.hash` of each string, in the column's collation. */
  readonly hashes: Int32Array;
}
