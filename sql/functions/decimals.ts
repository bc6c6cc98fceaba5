/** How many digits the source holds for a DECIMAL result, which is not always how many it shows. */
import { decline } from '../errors.js';
import type { Expr } from '../expression.js';
import { type DecimalType, heldScale, type SqlType } from '../types.js';
import { type Exact, multiplyExact, powerOfTen, remainderExact } from '../values/exact.js';
import { defineOperation } from './operation.js';
import { integer, shift } from './scaled-integers.js';

export const MAX_PRECISION = 65;
const MAX_SCALE = 38;
const MAX_HELD_SCALE = 45;
const INTEGER_DIGITS = { 8: 3, 16: 5, 24: 8, 32: 10, 64: 20 };

export const shownScale = (type: SqlType): number => (type.kind === 'decimal' ? type.scale : 0);

export function wholeDigits(type: SqlType): number {
  if (type.kind === 'decimal') return type.precision - type.scale;
  return type.kind === 'integer' ? INTEGER_DIGITS[type.bits] : 0;
}

export function decimalType(whole: number, scale: number, held = scale): DecimalType {
  if (scale > MAX_SCALE || held > MAX_HELD_SCALE) decline('a DECIMAL result has too many digits after the point');
  const type: DecimalType = { kind: 'decimal', precision: Math.min(whole + scale, MAX_PRECISION), scale };
  return held > scale ? { ...type, hiddenDigits: held - scale } : type;
}

/** The fewest digits after the point that the source may hold for a value; with `zeroToo` false, for a non-zero one. */
export function fewestDigits(type: SqlType, zeroToo: boolean): number {
  const ragged = type.kind === 'decimal' ? type.ragged : undefined;
  return ragged && (zeroToo || !ragged.onlyAtZero) ? ragged.fewestDigits : heldScale(type);
}

/** Records that values may come with fewer digits, given the fewest for any value and for any but zero. */
export function withFewestDigits(type: DecimalType, fewest: (zeroToo: boolean) => number): DecimalType {
  const [any, nonZero] = [fewest(true), fewest(false)];
  const held = heldScale(type);
  if (Math.min(any, nonZero) >= held) return type;
  return { ...type, ragged: { fewestDigits: Math.min(any, nonZero), onlyAtZero: nonZero >= held } };
}

/** Of a time used as a number. The source holds no fraction for a whole second, and six digits for any other. */
export const secondsType = (whole: number, scale: number): DecimalType => ({
  ...decimalType(whole, scale),
  ragged: { fewestDigits: 0, onlyAtZero: false, isOfSeconds: true },
});

export const isOfSeconds = ({ type }: Expr): boolean => type.kind === 'decimal' && type.ragged?.isOfSeconds === true;

/** What is computed from seconds has their digits too. */
export function keepingSeconds(type: DecimalType, operands: readonly Expr[]): DecimalType {
  if (!operands.some(isOfSeconds)) return type;
  return { ...type, ragged: { fewestDigits: fewestDigits(type, true), onlyAtZero: false, isOfSeconds: true } };
}

/** The source computes in words of nine digits, and a quotient fills its last word. */
export function quotientDigits(dividendScale: number, divisorScale: number, increment: number): number {
  const words = (digits: number): number => Math.ceil(digits / 9);
  return 9 * Math.max(words(dividendScale) + words(divisorScale), words(dividendScale + divisorScale + increment));
}

export function requireSureDigits(expr: Expr): void {
  if (expr.type.kind === 'decimal' && expr.type.unsureHiddenDigits) {
    decline('arithmetic on a quotient whose hidden digits vary from row to row');
  }
}

/** The type of a function's result, which MySQL prints with all its digits. */
export const withFullScale = ({ showsOwnScale, ...type }: DecimalType): DecimalType => type;

export const hasHiddenDigits = ({ type }: Expr): boolean => type.kind === 'decimal' && type.hiddenDigits !== undefined;

/** Converts an exact number to a decimal type. */
export function rescale(expr: Expr, type: SqlType): Expr {
  const digits = heldScale(type) - heldScale(expr.type);
  if (digits >= 0) requireSureDigits(expr);
  return shift(type, expr, digits);
}

/** The value as a temporary table's column holds it: rounded to the digits that it shows. */
export function stored(expr: Expr): Expr {
  const { type } = expr;
  if (type.kind !== 'decimal' || (!type.hiddenDigits && !type.ragged && !('showsOwnScale' in type))) return expr;
  return rescale(expr, decimalType(wholeDigits(type), type.scale));
}

const untied = defineOperation('untied', {
  create: () => (value: Exact, half: Exact) =>
    remainderExact(value, half) === 0 && remainderExact(value, multiplyExact(half, 2)) !== 0
      ? decline("how a sum of quotients of both signs is rounded depends on the source's order")
      : value,
  range: ([value]) => value!,
  passes: ({ min, max }) => min >= 0 || max <= 0,
});

/** What a value adds to a sum that is rounded at each step. A half goes by the sign of the sum so far. */
export function storedInAnyOrder(expr: Expr): Expr {
  const digits = heldScale(expr.type) - shownScale(expr.type);
  return stored(untied(expr.type, expr, integer(multiplyExact(5, powerOfTen(digits - 1)))));
}

const even = defineOperation('comingOutEven', {
  create: () => (value: Exact, unit: Exact) =>
    remainderExact(value, unit) === 0
      ? value
      : decline("whether a quotient is rounded before it is used depends on the source's plan"),
  range: ([value]) => value!,
});

/** Declines a quotient unless its hidden digits are zeros, as those of cents / 100 are. Then no rounding can matter. */
export function comingOutEven(expr: Expr): Expr {
  const { type } = expr;
  return type.kind === 'decimal' && type.hiddenDigits ? even(type, expr, integer(powerOfTen(type.hiddenDigits))) : expr;
}
