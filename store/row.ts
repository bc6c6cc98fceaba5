import { findCollation } from '../sql/text/collation.js';
import { finish, HASH_SEED, mix } from '../sql/text/hashing.js';
import type { SqlType } from '../sql/types.js';
import type { Exact } from '../sql/values/exact.js';
import { readerFor } from '../sql/values/read.js';

/** A string's bytes (UTF-8 unless binary), or any other value as `readerFor` gives it. */
export type Value = Exact | Uint8Array;
export type Cell = Value | null;
/** By position in the schema. What stands at a column that is not held is ignored. */
export type Row = readonly Cell[];

/** Reads a value as the server prints it. Undefined if the type has no such value. A string is a view of `bytes`. */
export type ValueReader = (bytes: Uint8Array, start: number, end: number) => Value | undefined;

export function valueReader(type: SqlType): ValueReader {
  if (type.kind !== 'string') return readerFor(type);
  return (bytes, start, end) => new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

/** How the values of one column compare. Those that compare as equal have the same hash. */
export interface ValueOrder {
  compare(a: Value, b: Value): number;
  hash(value: Value): number;
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export function hashNumber(value: Exact): number {
  // A double would merge neighbouring bigints, so those are folded into a safe integer first. Adding 0 turns -0 into 0.
  double[0] = typeof value === 'number' ? value + 0 : Number(value % BigInt(Number.MAX_SAFE_INTEGER));
  return finish(mix(finish(mix(HASH_SEED, halves[0]!)), halves[1]!));
}

const NUMBER_ORDER: ValueOrder = { compare: (a, b) => (a < b ? -1 : a > b ? 1 : 0), hash: hashNumber };

/** With `bytewise`, strings differ whenever their bytes do. */
export function valueOrder(type: SqlType, bytewise = false): ValueOrder {
  if (type.kind !== 'string') return NUMBER_ORDER;
  const collation = findCollation(bytewise ? 'binary' : type.collation)!;
  return {
    compare: (a: Uint8Array, b: Uint8Array) => collation.compare(a, 0, a.length, b, 0, b.length),
    hash: (value: Uint8Array) => collation.hash(value, 0, value.length),
  };
}
