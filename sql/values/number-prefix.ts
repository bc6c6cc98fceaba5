/** Text as a number: the servers read as much of its start as is one, and take 0 if none is. */
import { decline } from '../errors.js';
import { type Exact, exact } from './exact.js';
import type { Text } from './text.js';

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** So many digits survive being held as a double. */
export const DOUBLE_DIGITS = 15;
const LARGEST_EXPONENT = 400;
const POWERS = Array.from({ length: DOUBLE_DIGITS + 1 }, (_, exponent) => Number(`1e${exponent}`));
const PREFIX = /^[ \t-\r]*([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?/i;

/** The value `digits` × 10^`exponent`, with no zeros at either end of the digits. */
export interface DecimalDigits {
  readonly sign: '' | '-';
  readonly digits: string;
  readonly exponent: number;
}

export function decimalPrefix(text: string): DecimalDigits {
  const [, sign, whole = '', fraction = '', written = '0'] = PREFIX.exec(text) ?? [];
  if (Math.abs(Number(written)) > LARGEST_EXPONENT) decline('a number in a string has a very large exponent');
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const digits = all.slice(0, end).replace(/^0+/, '');
  return { sign: sign === '-' ? '-' : '', digits, exponent: digits ? Number(written) + whole.length - end : 0 };
}

/** Rounds half away from zero. */
export function scaledValue({ sign, digits, exponent }: DecimalDigits, scale: number): Exact {
  const kept = digits.length + exponent + scale;
  if (kept < 0) return 0;
  const size = BigInt(digits.slice(0, kept).padEnd(kept, '0')) + ((digits[kept] ?? '0') >= '5' ? 1n : 0n);
  return exact(sign ? -size : size);
}

/** NaN unless the whole text is a short plain number. One division of two exact values is correctly rounded. */
export function shortNumber({ bytes, start, end }: Text): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (end <= first || end - first > DOUBLE_DIGITS) return NaN;
  let size = 0;
  let point = -1;
  for (let i = first; i < end; i++) {
    const digit = bytes[i]! - ZERO;
    if (digit >= 0 && digit <= 9) size = size * 10 + digit;
    else if (bytes[i] === POINT && point < 0 && i > first) point = i;
    else return NaN;
  }
  return (first > start ? -size : size) / POWERS[point < 0 ? 0 : end - point - 1]!;
}

export function doublePrefix(text: Text): number {
  const short = shortNumber(text);
  if (!Number.isNaN(short)) return short;
  const { sign, digits, exponent } = decimalPrefix(text.toString('latin1'));
  if (!digits && /^\s*-/.test(text.toString('latin1'))) decline('a string that may be read as -0');
  return Math.max(-Number.MAX_VALUE, Math.min(Number(`${sign}0${digits}e${exponent}`), Number.MAX_VALUE));
}

/** Stops at a point or an exponent. */
export function integerPrefix(text: Text): Exact {
  const short = shortNumber(text);
  if (!Number.isNaN(short)) return Math.trunc(short) + 0;
  const spelled = text.toString('latin1');
  const [, digits = '0'] = /^[ \t]*\+?(-?\d+)/.exec(spelled) ?? [];
  const unsure = /^[ \t]*([\n-\r]|\+-)/.test(spelled) || digits.length > 30;
  const value = unsure ? 2n ** 63n : BigInt(digits);
  return value < 2n ** 63n && value > -(2n ** 63n) ? exact(value) : decline('a string is no plain BIGINT');
}

/** As C's `rint`: a tie goes to the even neighbour. */
export function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}
