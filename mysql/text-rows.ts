import { MyriadError } from '../sql/errors.js';
import type { Charset } from '../sql/text/charset.js';
import type { Exact } from '../sql/values/exact.js';
import { LONGEST_SPELLING, type Speller } from '../sql/values/spell.js';
import { copyBytes, type Text } from '../sql/values/text.js';

const HEADER_BYTES = 4;
const LONGEST_PAYLOAD = 0xffffff;
const NULL_CELL = 0xfb;

/** Enough to be worth a message between threads. */
export const FULL_BYTES = 2 ** 18;
const MOST_BYTES = 2 ** 28;

/** Writes rows as packets of the text protocol, leaving their sequence ids 0. */
export class TextRowWriter {
  protected bytes = new Uint8Array(4096);
  protected at = 0;
  private rowStart = 0;

  get full(): boolean {
    return this.at >= FULL_BYTES;
  }

  beginRow(): void {
    this.reserve(HEADER_BYTES);
    this.rowStart = this.at;
    this.at += HEADER_BYTES;
  }

  null(): void {
    this.reserve(1);
    this.bytes[this.at++] = NULL_CELL;
  }

  number(value: Exact, spell: Speller): void {
    this.reserve(1 + LONGEST_SPELLING);
    const end = spell(this.bytes, this.at + 1, value);
    this.bytes[this.at] = end - this.at - 1;
    this.at = end;
  }

  text({ bytes, start, end }: Text): void {
    this.cell(bytes, start, end);
  }

  convertedText({ bytes, start, end }: Text, charset: Charset): void {
    const converted = charset.encode(bytes.subarray(start, end));
    this.cell(converted, 0, converted.length);
  }

  endRow(): void {
    const length = this.at - this.rowStart - HEADER_BYTES;
    if (length < LONGEST_PAYLOAD) this.writeInteger(this.rowStart, length, HEADER_BYTES);
    else this.splitRow();
  }

  /** A whole row, from values as the text protocol spells them. */
  spelledRow(values: readonly (string | Uint8Array | null)[]): void {
    this.beginRow();
    for (const value of values) {
      if (value === null) this.null();
      else this.spelled(Buffer.from(value));
    }
    this.endRow();
  }

  /** Hands over the rows so far. */
  take(): Uint8Array {
    const packets = this.bytes.slice(0, this.at);
    this.at = 0;
    return packets;
  }

  protected spelled(value: Buffer): void {
    this.cell(value, 0, value.length);
  }

  protected cell(bytes: Uint8Array, start: number, end: number): void {
    const length = end - start;
    this.reserve(9 + length);
    if (length < NULL_CELL) this.bytes[this.at++] = length;
    else {
      const [marker, width] = length < 2 ** 16 ? [0xfc, 2] : length < 2 ** 24 ? [0xfd, 3] : [0xfe, 8];
      this.bytes[this.at] = marker;
      this.at = this.writeInteger(this.at + 1, length, width);
    }
    this.at = copyBytes(bytes, start, end, this.bytes, this.at);
  }

  /** A long row goes on in further packets, and ends with one that is not full, even if that is empty. */
  private splitRow(): void {
    const payload = this.bytes.slice(this.rowStart + HEADER_BYTES, this.at);
    this.at = this.rowStart;
    for (let from = 0; from <= payload.length; from += LONGEST_PAYLOAD) {
      const to = Math.min(payload.length, from + LONGEST_PAYLOAD);
      this.reserve(HEADER_BYTES + to - from);
      this.at = copyBytes(payload, from, to, this.bytes, this.writeInteger(this.at, to - from, HEADER_BYTES));
    }
  }

  protected writeInteger(at: number, value: number, width: number): number {
    for (let i = 0, rest = value; i < width; i++, rest >>>= 8) this.bytes[at + i] = rest;
    return at + width;
  }

  protected reserve(length: number): void {
    if (this.at + length <= this.bytes.length) return;
    if (this.at + length > MOST_BYTES)
      throw new MyriadError('outOfMemory', 'one row gives more than 256 MiB of results');
    const bytes = new Uint8Array(Math.min(2 * (this.at + length), MOST_BYTES));
    bytes.set(this.bytes);
    this.bytes = bytes;
  }
}
