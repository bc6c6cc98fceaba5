import type { IntegerType, SqlType, StringType } from '../types.js';
import { packDate, SECONDS_PER_DAY } from './calendar.js';
import { addExact, type Exact, exact, multiplyExact, powerOfTen } from './exact.js';

/** Reads a value as the server prints it. Undefined unless the type holds exactly that value: nothing is rounded. */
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
      return readDouble;
    case 'date':
      return (bytes, start, end) => (end - start === DATE_LENGTH ? readDate(bytes, start) : undefined);
    case 'datetime':
      return datetimeReader(type.scale);
  }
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

/** Takes zero parts and days that the month lacks, since a source can hold those. */
function readDate(bytes: Uint8Array, at: number): number | undefined {
  const year = readDigits(bytes, at, 4);
  const month = readDigits(bytes, at + 5, 2);
  const day = readDigits(bytes, at + 8, 2);
  const valid = bytes[at + 4] === MINUS && bytes[at + 7] === MINUS && year >= 0 && month <= 12 && day <= 31;
  return valid ? packDate(year, month, day) : undefined;
}

function readTimeOfDay(bytes: Uint8Array, at: number): number | undefined {
  const hour = readDigits(bytes, at, 2);
  const minute = readDigits(bytes, at + 3, 2);
  const second = readDigits(bytes, at + 6, 2);
  const valid = bytes[at + 2] === COLON && bytes[at + 5] === COLON && hour < 24 && minute < 60 && second < 60;
  return valid ? hour * 3600 + minute * 60 + second : undefined;
}

function datetimeReader(scale: number): Reader {
  const unit = powerOfTen(scale);
  return (bytes, start, end) => {
    const point = start + DATETIME_LENGTH;
    if (end < point || bytes[start + DATE_LENGTH] !== SPACE || (end > point && bytes[point] !== POINT))
      return undefined;
    const date = readDate(bytes, start);
    const time = readTimeOfDay(bytes, start + DATE_LENGTH + 1);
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
