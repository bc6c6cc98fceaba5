import { isAscii } from 'node:buffer';
import { findCharset } from '../../sql/text/charset.js';
import { findCollation } from '../../sql/text/collation.js';
import { heldScale, type SqlType, type StringType } from '../../sql/types.js';
import { exact } from '../../sql/values/exact.js';
import { LONGEST_SPELLING } from '../../sql/values/spell.js';
import { type Value, valueReader } from '../../store/row.js';
import { jsonText } from './json-text.js';
import type { Format, LoggedColumn } from './table-map.js';
import { dateText, datetimeText, decimalText, fractionText, timestampText, timeText } from './value-text.js';

/** Undefined if the type has no such value. */
export type LoggedReader = (bytes: Buffer, start: number, end: number) => Value | undefined;

const SPACE = 0x20;
const encoder = new TextEncoder();
const spelling = new Uint8Array(LONGEST_SPELLING);

export const readRaw = valueReader({ kind: 'string', collation: 'binary', length: Infinity }) as (
  bytes: Buffer,
  start: number,
  end: number,
) => Uint8Array;

/** Undefined if the column is not logged as that type would be, which means that our definition of it is wrong. */
export function loggedReader(column: LoggedColumn, type: SqlType): LoggedReader | undefined {
  const { format, size, scale = 0 } = column;
  if (!formatsOf(type).includes(format) || scale !== heldScale(type)) return undefined;
  if (type.kind === 'string') return stringReader(column, type);
  const read = valueReader(type);
  const viaText = (textAt: (bytes: Buffer, at: number) => string): LoggedReader => {
    return (bytes, at) => {
      const text = textAt(bytes, at);
      for (let i = 0; i < text.length; i++) spelling[i] = text.charCodeAt(i);
      return read(spelling, 0, text.length);
    };
  };
  const fractionSize = Math.ceil(scale / 2);
  const fractionAt = (bytes: Buffer, at: number): string =>
    fractionSize === 0 ? '' : fractionText(bytes.readUIntBE(at, fractionSize), fractionSize);

  switch (format) {
    case 'integer':
    case 'enum':
      return integerReader(size, type.kind !== 'integer' || type.unsigned);
    case 'float':
      return size === 4 ? (bytes, at) => bytes.readFloatLE(at) : (bytes, at) => bytes.readDoubleLE(at);
    case 'year':
      return (bytes, at) => bytes[at]! && 1900 + bytes[at]!;
    case 'decimal':
      return viaText((bytes, at) => decimalText(bytes, at, column.precision!, scale));
    case 'date':
      return viaText((bytes, at) => {
        const packed = bytes.readUIntLE(at, 3);
        return dateText(packed >> 9, (packed >> 5) & 15, packed & 31);
      });
    case 'datetime':
      return viaText((bytes, at) => datetimeText(bytes.readUIntBE(at, 5) - 2 ** 39) + fractionAt(bytes, at + 5));
    case 'timestamp':
      return viaText((bytes, at) => timestampText(bytes.readUInt32BE(at)) + fractionAt(bytes, at + 4));
    case 'time':
      return viaText((bytes, at) => timeText(bytes.readUIntBE(at, size) - 2 ** (8 * size - 1), fractionSize));
    default:
      return (bytes, start, end) => read(readRaw(bytes, start, end), 0, size);
  }
}

function formatsOf(type: SqlType): readonly (Format | SqlType['kind'])[] {
  if (type.kind === 'string') return ['char', 'bytes', 'json'];
  if (type.kind === 'double') return ['float'];
  if (type.kind === 'integer' && type.isYear) return ['year'];
  return type.kind === 'datetime' && type.isTimestamp ? ['timestamp'] : [type.kind];
}

function integerReader(size: number, unsigned: boolean): LoggedReader {
  if (size === 8) return (bytes, at) => exact(unsigned ? bytes.readBigUInt64LE(at) : bytes.readBigInt64LE(at));
  return unsigned ? (bytes, at) => bytes.readUIntLE(at, size) : (bytes, at) => bytes.readIntLE(at, size);
}

function stringReader({ format, size }: LoggedColumn, type: StringType): LoggedReader {
  if (format === 'json') return (bytes, start, end) => encoder.encode(jsonText(bytes.subarray(start, end)));
  const charset = findCharset(findCollation(type.collation)!.charset)!;
  if (charset.name === 'binary') return format === 'char' ? zeroPadded(size) : readRaw;
  const isUtf8 = charset.name.startsWith('utf8');
  return (bytes, start, paddedEnd) => {
    let end = paddedEnd;
    if (format === 'char') while (end > start && bytes[end - 1] === SPACE) end--;
    const raw = readRaw(bytes, start, end);
    if (isUtf8 || isAscii(raw)) return raw;
    const text = charset.decode(raw);
    return text === undefined ? undefined : encoder.encode(text);
  };
}

/** The log leaves out the zeros that end a BINARY. */
function zeroPadded(size: number): LoggedReader {
  return (bytes, start, end) => {
    const value = new Uint8Array(size);
    bytes.copy(value, 0, start, end);
    return value;
  };
}
