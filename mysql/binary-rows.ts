import { findCollation } from '../sql/text/collation.js';
import type { SqlType } from '../sql/types.js';
import type { Exact } from '../sql/values/exact.js';
import { LONGEST_SPELLING, type Speller } from '../sql/values/spell.js';
import { columnDefinition } from './columns.js';
import { TextRowWriter } from './text-rows.js';
import { INTEGER_WIDTHS, WireType, wireTypeIn } from './wire-types.js';

/** A row's bitmap of NULLs leaves its first two bits unused. */
const FIRST_BIT = 2;
const LONGEST_TEMPORAL = 13;
const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];

const scratch = new Uint8Array(LONGEST_SPELLING);
const scratchView = new DataView(scratch.buffer);
/** The numbers in a spelled date or time. The last is microseconds. */
const parts = new Int32Array(7);

export function ownWireType(type: SqlType): number {
  return wireTypeIn(columnDefinition({ name: '', type, nullable: true }, findCollation('binary')!));
}

/** Going through the spelling keeps what is known of each type, such as its time zone, in one place. */
function readParts(start: number, end: number): void {
  parts.fill(0);
  for (let at = start, part = 0; at < end; at++) {
    const digit = scratch[at]! - ZERO;
    if (digit >= 0 && digit <= 9) parts[part] = parts[part]! * 10 + digit;
    else if (scratch[at] !== POINT) part++;
    else {
      for (let i = at + 1; i <= at + 6; i++) parts[6] = parts[6]! * 10 + (i < end ? scratch[i]! - ZERO : 0);
      return;
    }
  }
}

/** Writes rows as packets of the binary protocol, in which only numbers, dates and NULL differ from text. */
export class BinaryRowWriter extends TextRowWriter {
  private column = 0;
  private bitmap = 0;

  constructor(private readonly wireTypes: readonly number[]) {
    super();
  }

  override beginRow(): void {
    super.beginRow();
    const length = 1 + ((this.wireTypes.length + FIRST_BIT + 7) >> 3);
    this.reserve(length);
    this.bitmap = this.at + 1;
    this.bytes.fill(0, this.at, (this.at += length));
    this.column = 0;
  }

  override null(): void {
    const bit = FIRST_BIT + this.column++;
    this.bytes[this.bitmap + (bit >> 3)]! |= 1 << (bit & 7);
  }

  override number(value: Exact, spell: Speller): void {
    const type = this.wireTypes[this.column++]!;
    const width = INTEGER_WIDTHS[type];
    if (width !== undefined) return this.integer(value, width);
    switch (type) {
      case WireType.float:
        scratchView.setFloat32(0, Number(value), true);
        return this.fromScratch(4);
      case WireType.double:
        scratchView.setFloat64(0, Number(value), true);
        return this.fromScratch(8);
      case WireType.date:
      case WireType.datetime:
      case WireType.timestamp:
        return this.datetime(spell(scratch, 0, value));
      case WireType.time:
        return this.time(spell(scratch, 0, value));
      default:
        return super.number(value, spell);
    }
  }

  protected override spelled(value: Buffer): void {
    const width = INTEGER_WIDTHS[this.wireTypes[this.column]!];
    if (width === undefined) return super.spelled(value);
    this.column++;
    this.integer(BigInt(value.toString()), width);
  }

  protected override cell(bytes: Uint8Array, start: number, end: number): void {
    this.column++;
    super.cell(bytes, start, end);
  }

  private integer(value: Exact, width: number): void {
    if (typeof value === 'bigint') scratchView.setBigInt64(0, value, true);
    else {
      scratchView.setInt32(0, value, true);
      scratchView.setInt32(4, Math.floor(value / 2 ** 32), true);
    }
    this.fromScratch(width);
  }

  private fromScratch(length: number): void {
    this.reserve(length);
    for (let i = 0; i < length; i++) this.bytes[this.at++] = scratch[i]!;
  }

  /** Trailing groups of parts that are all zero are left out. */
  private datetime(spelled: number): void {
    readParts(0, spelled);
    this.reserve(LONGEST_TEMPORAL);
    const { bytes, at } = this;
    this.writeInteger(at + 1, parts[0]!, 2);
    for (let part = 1; part < 6; part++) bytes[at + 2 + part] = parts[part]!;
    this.writeInteger(at + 8, parts[6]!, 4);
    bytes[at] = parts[6] ? 11 : parts[3] || parts[4] || parts[5] ? 7 : parts[0] || parts[1] || parts[2] ? 4 : 0;
    this.at += 1 + bytes[at];
  }

  private time(spelled: number): void {
    const sign = scratch[0] === MINUS ? 1 : 0;
    readParts(sign, spelled);
    this.reserve(LONGEST_TEMPORAL);
    const { bytes, at } = this;
    bytes[at + 1] = sign;
    this.writeInteger(at + 2, Math.floor(parts[0]! / 24), 4);
    bytes[at + 6] = parts[0]! % 24;
    bytes[at + 7] = parts[1]!;
    bytes[at + 8] = parts[2]!;
    this.writeInteger(at + 9, parts[6]!, 4);
    bytes[at] = parts[6] ? 12 : parts[0] || parts[1] || parts[2] ? 8 : 0;
    this.at += 1 + bytes[at];
  }
}
