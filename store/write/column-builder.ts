import type { SqlType, StringType } from '../../sql/types.js';
import type { Exact } from '../../sql/values/exact.js';
import { type Reader, readerFor } from '../../sql/values/read.js';
import { copyBytes } from '../../sql/values/text.js';
import { hasValue } from '../column-codec.js';
import type { NumberData, StringData, WideData } from '../column-data.js';
import type { Value } from '../row.js';

export type Strings = Omit<StringData, 'hashes'>;
/** A column's values before they are narrowed, hashed or coded. */
export type Values = NumberData | WideData | Strings;

const FIRST_CAPACITY = 1024;

/** Collects one column's values, row by row. */
export abstract class ColumnBuilder {
  rows = 0;
  private nullRows: number[] = [];

  /** Takes a value as the server prints it. False, with nothing added, if the type has no such value. */
  abstract addText(bytes: Uint8Array, start: number, end: number): boolean;
  abstract add(value: Value): void;
  /** The first rows, valid until the builder changes. */
  abstract view(rows?: number): Values;
  protected abstract addEmpty(): void;
  protected abstract addValueFrom(source: Values, row: number): void;
  protected abstract shift(rows: number): void;

  addNull(): void {
    this.nullRows.push(this.rows);
    this.addEmpty();
  }

  addFrom(source: Values, row: number): void {
    if (hasValue(source.validity, row)) this.addValueFrom(source, row);
    else this.addNull();
  }

  /** Forgets the first rows, and keeps their memory for the next. */
  discard(rows: number): void {
    this.shift(rows);
    this.nullRows = this.nullRows.filter((row) => row >= rows).map((row) => row - rows);
    this.rows -= rows;
  }

  protected validity(rows: number): Uint8Array | null {
    if ((this.nullRows[0] ?? rows) >= rows) return null;
    const bitmap = new Uint8Array((rows + 7) >> 3).fill(0xff);
    for (const row of this.nullRows) if (row < rows) bitmap[row >> 3]! &= ~(1 << (row & 7));
    return bitmap;
  }
}

class NumberBuilder extends ColumnBuilder {
  private values = new Float64Array(FIRST_CAPACITY);
  /** By row, the values past 2^53. */
  private wide = new Map<number, bigint>();
  private readonly read: Reader;

  constructor(type: Exclude<SqlType, StringType>) {
    super();
    this.read = readerFor(type);
  }

  addText(bytes: Uint8Array, start: number, end: number): boolean {
    const value = this.read(bytes, start, end);
    if (value !== undefined) this.add(value);
    return value !== undefined;
  }

  view(rows = this.rows): Values {
    const values = this.values.subarray(0, rows);
    const validity = this.validity(rows);
    const [firstWide = rows] = this.wide.keys();
    if (firstWide >= rows) return { kind: 'numbers', values, validity };
    return { kind: 'wide', values: Array.from(values, (value, row) => this.wide.get(row) ?? value), validity };
  }

  protected addEmpty(): void {
    this.add(0);
  }

  protected addValueFrom(source: NumberData | WideData, row: number): void {
    this.add(source.values[row]!);
  }

  protected shift(rows: number): void {
    this.values.copyWithin(0, rows, this.rows);
    this.wide = new Map([...this.wide].filter(([row]) => row >= rows).map(([row, value]) => [row - rows, value]));
  }

  add(value: Exact): void {
    if (this.rows === this.values.length) this.values = copyInto(new Float64Array(this.rows * 2), this.values);
    if (typeof value === 'number') this.values[this.rows++] = value;
    else this.wide.set(this.rows++, value);
  }
}

export class StringBuilder extends ColumnBuilder {
  offsets = new Int32Array(FIRST_CAPACITY + 1);
  bytes = new Uint8Array(FIRST_CAPACITY);

  get byteLength(): number {
    return this.offsets[this.rows]!;
  }

  addText(bytes: Uint8Array, start: number, end: number): boolean {
    const at = this.byteLength;
    const needed = at + end - start;
    if (needed > this.bytes.length) this.bytes = copyInto(new Uint8Array(needed * 2), this.bytes);
    if (this.rows + 1 === this.offsets.length) this.offsets = copyInto(new Int32Array(this.rows * 2 + 1), this.offsets);
    this.offsets[++this.rows] = copyBytes(bytes, start, end, this.bytes, at);
    return true;
  }

  add(value: Uint8Array): void {
    this.addText(value, 0, value.length);
  }

  view(rows = this.rows): Strings {
    const offsets = this.offsets.subarray(0, rows + 1);
    return { kind: 'strings', offsets, bytes: this.bytes.subarray(0, offsets[rows]), validity: this.validity(rows) };
  }

  protected addEmpty(): void {
    this.addText(this.bytes, 0, 0);
  }

  protected addValueFrom({ bytes, offsets }: Strings, row: number): void {
    this.addText(bytes, offsets[row]!, offsets[row + 1]!);
  }

  protected shift(rows: number): void {
    const start = this.offsets[rows]!;
    this.bytes.copyWithin(0, start, this.byteLength);
    for (let row = rows; row <= this.rows; row++) this.offsets[row - rows] = this.offsets[row]! - start;
  }
}

export function builderFor(type: SqlType): ColumnBuilder {
  return type.kind === 'string' ? new StringBuilder() : new NumberBuilder(type);
}

function copyInto<T extends Uint8Array | Int32Array | Float64Array>(larger: T, values: T): T {
  larger.set(values);
  return larger;
}
