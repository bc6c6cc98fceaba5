import type { SqlType } from '../types.js';
import { dayOf, monthOf, yearOf } from './calendar.js';
import { addExact, divideExact, type Exact, remainderExact } from './exact.js';
import { Moments } from './moments.js';
import { spellDouble } from './spell-double.js';

/** Writes a value as the server prints it, and returns the position after it. */
export type Speller = (bytes: Uint8Array, at: number, value: Exact) => number;

/** No number or date is spelled with more bytes. */
export const LONGEST_SPELLING = 96;
/** More than any DECIMAL's scale. */
export const SCALES = 64;

const [SPACE, MINUS, POINT, ZERO, COLON] = [0x20, 0x2d, 0x2e, 0x30, 0x3a];

/** An ENUM is spelled as its number: its label can be of any length, so it is made a string first. */
export function spellerFor(type: SqlType, takesOffset = false): Speller {
  if (type.kind === 'double') return (bytes, at, value) => writeAscii(bytes, at, spellDouble(Number(value), type));
  if (type.kind === 'date') return (bytes, at, value) => writeDate(bytes, at, Number(value));
  if (type.kind === 'datetime') return datetimeSpeller(type.scale, new Moments(type, takesOffset));
  if (type.kind === 'time') return timeSpeller(type.scale);
  if (type.kind === 'bit') return bitSpeller(Math.ceil(type.bits / 8));
  if ('carriesScale' in type) return writeWithOwnScale;
  const scale = type.kind === 'decimal' ? type.scale : 0;
  const width = 'zerofill' in type ? type.zerofill : undefined;
  if (width === undefined) return (bytes, at, value) => writeScaled(bytes, at, value, scale);
  return (bytes, at, value) => {
    const end = writeScaled(bytes, at, value, scale);
    const padding = Math.max(0, width - (end - at));
    bytes.copyWithin(at + padding, at, end).fill(ZERO, at, at + padding);
    return end + padding;
  };
}

const writeWithOwnScale: Speller = (bytes, at, value) => {
  const scale = (Number(remainderExact(value, SCALES)) + SCALES) % SCALES;
  return writeScaled(bytes, at, divideExact(addExact(value, -scale), SCALES), scale);
};

function bitSpeller(length: number): Speller {
  return (bytes, at, value) => {
    for (let i = length - 1, rest = value; i >= 0; i--, rest = divideExact(rest, 256)) {
      bytes[at + i] = Number(remainderExact(rest, 256));
    }
    return at + length;
  };
}

function writeAscii(bytes: Uint8Array, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
  return at + text.length;
}

/** The last `width` digits of a non-negative 32-bit integer. */
function writeDigits(bytes: Uint8Array, at: number, value: number, width: number): number {
  for (let i = at + width - 1, rest = value | 0; i >= at; i--) {
    const tens = (rest / 10) | 0;
    bytes[i] = ZERO + rest - tens * 10;
    rest = tens;
  }
  return at + width;
}

/** A non-negative 32-bit integer, padded with zeros to `fewest` digits. */
export function writeNumber(bytes: Uint8Array, at: number, value: number, fewest: number): number {
  let width = 1;
  for (let limit = 10; limit <= value; limit *= 10) width++;
  return writeDigits(bytes, at, value, Math.max(width, fewest));
}

function writeScaled(bytes: Uint8Array, start: number, value: Exact, scale: number): number {
  let at = start;
  if (value < 0) bytes[at++] = MINUS;
  const size = value < 0 ? -value : value;
  if (typeof size === 'number' && size < 2 ** 31) {
    at = writeNumber(bytes, at, size, scale + 1);
  } else {
    at = writeAscii(bytes, at, String(size).padStart(scale + 1, '0'));
  }
  if (scale === 0) return at;
  for (let i = at; i > at - scale; i--) bytes[i] = bytes[i - 1]!;
  bytes[at - scale] = POINT;
  return at + 1;
}

function writeDate(bytes: Uint8Array, at: number, date: number): number {
  bytes[writeDigits(bytes, at, yearOf(date), 4)] = MINUS;
  bytes[writeDigits(bytes, at + 5, monthOf(date), 2)] = MINUS;
  return writeDigits(bytes, at + 8, dayOf(date), 2);
}

function datetimeSpeller(scale: number, moments: Moments): Speller {
  const unit = 10 ** scale;
  return (bytes, at, value) => {
    const time = moments.timeOf(value);
    const seconds = (time / unit) | 0;
    bytes[writeDate(bytes, at, moments.dateOf(value))] = SPACE;
    return writeClock(bytes, at + 11, seconds, time - seconds * unit, scale);
  };
}

function timeSpeller(scale: number): Speller {
  const unit = 10 ** scale;
  return (bytes, at, value) => {
    const size = Math.abs(Number(value));
    bytes[at] = MINUS;
    return writeClock(bytes, value < 0 ? at + 1 : at, Math.floor(size / unit), size % unit, scale);
  };
}

function writeClock(bytes: Uint8Array, at: number, seconds: number, fraction: number, scale: number): number {
  const colon = writeDigits(bytes, at, seconds / 3600, seconds < 100 * 3600 ? 2 : 3);
  bytes[colon] = COLON;
  bytes[writeDigits(bytes, colon + 1, (seconds / 60) % 60, 2)] = COLON;
  const end = writeDigits(bytes, colon + 4, seconds % 60, 2);
  if (scale === 0) return end;
  bytes[end] = POINT;
  return writeDigits(bytes, end + 1, fraction, scale);
}
