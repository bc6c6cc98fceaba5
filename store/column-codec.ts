import * as arrow from '@uwdata/flechette';
import { type Exact, exact } from '../sql/values/exact.js';
import type { ColumnData, NumberData } from './column-data.js';

/** The buffers of an Arrow array. Flechette's batches have them, but its types do not say which kinds. */
interface Buffers<Values> {
  readonly length: number;
  readonly nullCount: number;
  readonly validity: Uint8Array;
  readonly values: Values;
  readonly offsets?: Int32Array;
}

const NO_NULLS = { nullCount: 0, validity: new Uint8Array(0) };
const ALIGNMENT = 8;
const DECIMAL128_LIMIT = 10n ** 38n;

export function rowsOf(data: { readonly offsets: Int32Array } | { readonly values: ArrayLike<Exact> }): number {
  return 'offsets' in data ? data.offsets.length - 1 : data.values.length;
}

export function hasValue(validity: Uint8Array | null, row: number): boolean {
  return validity === null || (validity[row >> 3]! & (1 << (row & 7))) !== 0;
}

export function countNulls(validity: Uint8Array | null, rows: number): number {
  let nulls = 0;
  if (validity) for (let row = 0; row < rows; row++) if (!hasValue(validity, row)) nulls++;
  return nulls;
}

/** An Arrow IPC stream with one batch: `value`, and for strings also `hash`. */
export function encodeColumn(data: ColumnData): Uint8Array {
  const length = rowsOf(data);
  const rows = { length, nullCount: countNulls(data.validity, length), validity: data.validity ?? NO_NULLS.validity };
  switch (data.kind) {
    case 'numbers':
      return toIpc({ value: column(numberType(data.values), { ...rows, values: data.values }) });
    case 'wide': {
      const fits128 = data.values.every((value) => value < DECIMAL128_LIMIT && value > -DECIMAL128_LIMIT);
      const type = fits128 ? arrow.decimal128(38, 0) : arrow.decimal256(76, 0);
      return toIpc({ value: column(type, { ...rows, values: toWords(data.values, type.bitWidth / 64) }) });
    }
    case 'strings':
      return toIpc({
        value: column(arrow.binary(), { ...rows, offsets: data.offsets, values: data.bytes }),
        hash: column(arrow.int32(), { ...NO_NULLS, length, values: data.hashes }),
      });
  }
}

/** Except for wide values, the result is a view of `bytes` if those start at a multiple of 8. */
export function decodeColumn(bytes: Uint8Array): ColumnData {
  const table = fromIpc(bytes);
  const { type } = table.getChildAt(0);
  const { length, nullCount, offsets, values, validity: bitmap } = buffersOf<unknown>(table, 0);
  const validity = nullCount > 0 ? bitmap : null;
  if (offsets) {
    const hashes = buffersOf<Int32Array>(table, 1).values;
    return { kind: 'strings', validity, offsets, bytes: values as Uint8Array, hashes };
  }
  if (type.typeId === arrow.Type.Decimal) {
    const { buffer, byteOffset, byteLength } = values as BigUint64Array;
    let made: Exact[] | undefined;
    return {
      kind: 'wide',
      validity,
      words: new Int32Array(buffer, byteOffset, byteLength / 4),
      get values() {
        return (made ??= fromWords(values as BigUint64Array, length));
      },
    };
  }
  return { kind: 'numbers', validity, values: values as NumberData['values'] };
}

export function encodeDeletes(bitmap: Uint8Array, rows: number): Uint8Array {
  return toIpc({ deleted: column(arrow.bool(), { ...NO_NULLS, length: rows, values: bitmap }) });
}

/** Bit `row & 7` of byte `row >> 3` is set where the row is deleted. */
export function decodeDeletes(bytes: Uint8Array): Uint8Array {
  return buffersOf<Uint8Array>(fromIpc(bytes), 0).values;
}

function numberType(values: NumberData['values']): arrow.DataType {
  if (values.BYTES_PER_ELEMENT === 1) return arrow.uint8();
  if (values.BYTES_PER_ELEMENT === 2) return arrow.uint16();
  return values.BYTES_PER_ELEMENT === 4 ? arrow.int32() : arrow.float64();
}

function column(type: arrow.DataType, buffers: Buffers<NumberData['values'] | BigUint64Array>): arrow.Column<unknown> {
  return new arrow.Column([new arrow.Batch({ type, ...buffers })], type);
}

function toIpc(columns: Record<string, arrow.Column<unknown>>): Uint8Array {
  return arrow.tableToIPC(arrow.tableFromColumns(columns), { format: 'stream' })!;
}

function fromIpc(bytes: Uint8Array): arrow.Table {
  // Views of a Buffer would be Buffers, and make the code that reads them polymorphic.
  const plain = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  return arrow.tableFromIPC(bytes.byteOffset % ALIGNMENT === 0 ? plain : plain.slice());
}

function buffersOf<Values>(table: arrow.Table, position: number): Buffers<Values> {
  return table.getChildAt(position).data[0] as unknown as Buffers<Values>;
}

/** Two's complement, least significant word first. */
function toWords(values: readonly Exact[], width: number): BigUint64Array {
  const words = new BigUint64Array(values.length * width);
  values.forEach((value, row) => {
    for (let i = 0, rest = BigInt(value); i < width; i++, rest >>= 64n) words[row * width + i] = rest;
  });
  return words;
}

function fromWords(words: BigUint64Array, rows: number): Exact[] {
  const width = words.length / rows;
  return Array.from({ length: rows }, (_, row) => {
    let value = 0n;
    for (let i = width - 1; i >= 0; i--) value = (value << 64n) | words[row * width + i]!;
    return exact(BigInt.asIntN(width * 64, value));
  });
}
