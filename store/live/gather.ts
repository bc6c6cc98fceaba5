import { copyBytes } from '../../sql/values/text.js';
import { hasValue } from '../column-codec.js';
import type { ColumnData, NumberData, StringData, WideData } from '../column-data.js';

/** Row `i` of the result is row `rows[i]` of source `sources[i]`. */
export interface Picks {
  readonly sources: Int32Array;
  readonly rows: Int32Array;
}

/** Makes one column from rows of the same column in several segments. Codes stay codes, and hashes are kept. */
export function gather(columns: readonly ColumnData[], picks: Picks): ColumnData {
  const validity = gatherValidity(columns, picks);
  if (columns[0]!.kind === 'strings') return { ...gatherStrings(columns as StringData[], picks), validity };
  if (columns.every(({ kind }) => kind === 'numbers'))
    return { kind: 'numbers', values: gatherNumbers(columns as NumberData[], picks), validity };
  const values = Array.from(picks.rows, (row, i) => (columns[picks.sources[i]!] as WideData).values[row]!);
  return values.every((value) => typeof value === 'number')
    ? { kind: 'numbers', values: Float64Array.from(values), validity }
    : { kind: 'wide', values, validity };
}

function gatherValidity(columns: readonly ColumnData[], { sources, rows }: Picks): Uint8Array | null {
  const bitmaps = columns.map(({ validity }) => validity);
  if (bitmaps.every((bitmap) => bitmap === null)) return null;
  const validity = new Uint8Array((rows.length + 7) >> 3).fill(0xff);
  for (let i = 0; i < rows.length; i++) {
    if (!hasValue(bitmaps[sources[i]!]!, rows[i]!)) validity[i >> 3]! &= ~(1 << (i & 7));
  }
  return validity.every((byte) => byte === 0xff) ? null : validity;
}

function gatherNumbers(columns: readonly NumberData[], { sources, rows }: Picks): Float64Array {
  const arrays = columns.map(({ values }) => values);
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = arrays[sources[i]!]![rows[i]!]!;
  return values;
}

function gatherStrings(columns: readonly StringData[], { sources, rows }: Picks): Omit<StringData, 'validity'> {
  const offsets = new Int32Array(rows.length + 1);
  const hashes = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const [column, row] = [columns[sources[i]!]!, rows[i]!];
    offsets[i + 1] = offsets[i]! + column.offsets[row + 1]! - column.offsets[row]!;
    hashes[i] = column.hashes[row]!;
  }
  const bytes = new Uint8Array(offsets[rows.length]!);
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (end < rows.length && sources[end] === sources[first] && rows[end] === rows[end - 1]! + 1) end++;
    const column = columns[sources[first]!]!;
    copyBytes(column.bytes, column.offsets[rows[first]!]!, column.offsets[rows[end - 1]! + 1]!, bytes, offsets[first]!);
  }
  return { kind: 'strings', offsets, bytes, hashes };
}

/** Whether gathering would give source `original` again, where the picks differ from its own rows only at `replaced`. */
export function isUnchanged(
  columns: readonly ColumnData[],
  { sources, rows }: Picks,
  original: number,
  replaced: readonly number[],
): boolean {
  return replaced.every((at) => haveSameValue(columns[original]!, at, columns[sources[at]!]!, rows[at]!));
}

function haveSameValue(a: ColumnData, aRow: number, b: ColumnData, bRow: number): boolean {
  if (hasValue(a.validity, aRow) !== hasValue(b.validity, bRow)) return false;
  if (a.kind !== 'strings') return Object.is(a.values[aRow], (b as NumberData | WideData).values[bRow]);
  const { bytes, offsets } = b as StringData;
  let [at, other] = [a.offsets[aRow]!, offsets[bRow]!];
  const end = a.offsets[aRow + 1]!;
  if (end - at !== offsets[bRow + 1]! - other) return false;
  while (at < end) if (a.bytes[at++] !== bytes[other++]) return false;
  return true;
}
