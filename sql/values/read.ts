import type { EnumType, IntegerType, SqlType, StringType } from '../types.js';
import { LAST_HOUR, packDate, SECONDS_PER_DAY } from './calendar.js';
import { addExact, type Exact, exact, multiplyExact, powerOfTen } from './exact.js';
import { labelReader, NO_LABEL } from './labels.js';

/**
 * Reads a value as the server prints it in UTC: an ENUM's label, a BIT's bytes. Undefined unless the type holds exactly
 * that value. Only a FLOAT is rounded, to the nearest.
 */
export type Reader = (bytes: Uint8Array, start: number, end: number) => Exact | undefined;

const [SPACE, PLUS, MINUS, POINT, ZERO, COLON] = [0x20, 0x2b, 0x2d, 0x2e, 0x30, 0x3a];
const DATE_LENGTH = 'YYYY-MM-DD'.length;
const DATETIME_LENGTH = 'YYYY-MM-DD hh:mm:ss'.length;
const DOUBLE_SPELLING = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function readerFor(type: Exclude<SqlType, StringType>): Reader {
  switch (type.kind) {
    case 'null':
      return () => undefined;
    case 'integer':
      return integerReader(type);
    case 'decimal': {
      const max = addExact(powerOfTen(type.precision), -1);
      return scaledReader(type.scale, -max, max);
    }
    case 'double':
      return type.single ? readFloat : readDouble;
    case 'time':
      return timeReader(type.scale);
    case 'enum':
      return enumReader(type);
    case 'bit':
      return bitReader(type.bits);
    case 'date':
      return (bytes, start, end) => (end - start === DATE_LENGTH ? readDate(bytes, start) : undefined);
    case 'datetime':
      return datetimeReader(type.scale);
  }
}

/** What to select so that a reader gets a column's whole value, which the server does not always print. */
export function readableSql(column: string, type: SqlType): string {
  if (type.kind === 'double' && (type.single || type.decimals !== undefined)) return `${column} * 1e0`;
  const hasEmptyLabel = type.kind === 'enum' && type.labels.includes('');
  return hasEmptyLabel ? `IF(${column} + 0 = 0, '${NO_LABEL}', ${column})` : column;
}

function enumReader(type: EnumType): Reader {
  const read = labelReader(type);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  return (bytes, start, end) => read(decoder.decode(bytes.subarray(start, end)));
}

function bitReader(bits: number): Reader {
  return (bytes, start, end) => {
    let value: Exact = 0;
    for (let i = start; i < end; i++) value = addExact(multiplyExact(value, 256), bytes[i]!);
    return value < 2 ** bits ? value : undefined;
  };
}

function integerReader({ bits, unsigned }: IntegerType): Reader {
  const limit = 1n << BigInt(unsigned ? bits : bits - 1);
  return scaledReader(0, unsigned ? 0 : exact(-limit), exact(limit - 1n));
}

function scaledReader(scale: number, min: Exact, max: Exact): Reader {
  // Comparing with a bigint is slow, and rounding the bounds cannot change how a safe integer compares with them.
  const [roundedMin, roundedMax] = [Number(min), Number(max)];
  return (bytes, start, end) => {
    const value = readScaled(bytes, start, end, scale);
    if (typeof value === 'number') return value >= roundedMin && value <= roundedMax ? value : undefined;
    return value !== undefined && value >= min && value <= max ? value : undefined;
  };
}

function readScaled(bytes: Uint8Array, start: number, end: number, scale: number): Exact | undefined {
  const negative = bytes[start] === MINUS;
  const first = negative || bytes[start] === PLUS ? start + 1 : start;
  let size = 0;
  let point = -1;
  for (let i = first; i < end; i++) {
    const digit = bytes[i]! - ZERO;
    if (digit === POINT - ZERO && point < 0) point = i;
    else if (digit < 0 || digit > 9) return undefined;
    else if (point < 0 || i - point <= scale) size = size * 10 + digit;
    else if (digit !== 0) return undefined;
  }
  if (end - first <= (point < 0 ? 0 : 1)) return undefined;
  for (let digits = point < 0 ? 0 : end - point - 1; digits < scale; digits++) size *= 10;
  if (size <= Number.MAX_SAFE_INTEGER) return negative ? 0 - size : size;
  const [whole, fraction = ''] = ascii(bytes, start, end).split('.');
  return BigInt(whole + fraction.padEnd(scale, '0').slice(0, scale));
}

function readDouble(bytes: Uint8Array, start: number, end: number): number | undefined {
  const text = ascii(bytes, start, end);
  const value = Number(text);
  return DOUBLE_SPELLING.test(text) && Number.isFinite(value) ? value : undefined;
}

function readFloat(bytes: Uint8Array, start: number, end: number): number | undefined {
  const value = Math.fround(readDouble(bytes, start, end) ?? NaN);
  return Number.isFinite(value) ? value : undefined;
}

/** Takes zero parts and days that the month lacks, since a source can hold those. */
function readDate(bytes: Uint8Array, at: number): number | undefined {
  const year = readDigits(bytes, at, 4);
  const month = readDigits(bytes, at + 5, 2);
  const day = readDigits(bytes, at + 8, 2);
  const valid = bytes[at + 4] === MINUS && bytes[at + 7] === MINUS && year >= 0 && month <= 12 && day <= 31;
  return valid ? packDate(year, month, day) : undefined;
}

function readClock(bytes: Uint8Array, at: number, hourDigits: number, lastHour: number): number | undefined {
  const colon = at + hourDigits;
  const hour = readDigits(bytes, at, hourDigits);
  const minute = readDigits(bytes, colon + 1, 2);
  const second = readDigits(bytes, colon + 4, 2);
  const valid = bytes[colon] === COLON && bytes[colon + 3] === COLON && hour <= lastHour && minute < 60 && second < 60;
  return valid ? hour * 3600 + minute * 60 + second : undefined;
}

function timeReader(scale: number): Reader {
  return (bytes, start, end) => {
    const first = bytes[start] === MINUS ? start + 1 : start;
    const hourDigits = bytes[first + 2] === COLON ? 2 : 3;
    const point = first + hourDigits + ':mm:ss'.length;
    if (end < point || (end > point && bytes[point] !== POINT)) return undefined;
    const seconds = readClock(bytes, first, hourDigits, LAST_HOUR);
    const fraction = end > point ? readScaled(bytes, point, end, scale) : 0;
    if (seconds === undefined || fraction === undefined) return undefined;
    const size = seconds * 10 ** scale + Number(fraction);
    return first > start ? 0 - size : size;
  };
}

function datetimeReader(scale: number): Reader {
  const unit = powerOfTen(scale);
  return (bytes, start, end) => {
    const point = start + DATETIME_LENGTH;
    if (end < point || bytes[start + DATE_LENGTH] !== SPACE || (end > point && bytes[point] !== POINT))
      return undefined;
    const date = readDate(bytes, start);
    const time = readClock(bytes, start + DATE_LENGTH + 1, 2, 23);
    const fraction = end > point ? readScaled(bytes, point, end, scale) : 0;
    if (date === undefined || time === undefined || fraction === undefined) return undefined;
    return addExact(multiplyExact(date * SECONDS_PER_DAY + time, unit), fraction);
  };
}

/** NaN, which fails every comparison, if one of them is not a digit. */
function readDigits(bytes: Uint8Array, at: number, count: number): number {
  let value = 0;
  for (let i = at; i < at + count; i++) {
    const digit = bytes[i]! - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    value = value * 10 + digit;
  }
  return value;
}

function ascii(bytes: Uint8Array, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString('latin1');
}
