/** Arithmetic on the integers that hold exact values. Type rules line up the scales before they use it. */
import { decline, MyriadError } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { BIGINT, isUnsigned, type SqlType } from '../types.js';
import {
  addExact,
  divideExact,
  type Exact,
  exact,
  magnitude,
  multiplyExact,
  powerOfTen,
  type Range,
  rangeOf,
  remainderExact,
} from '../values/exact.js';
import { defineOperation, type Signature } from './operation.js';

export const integer = (value: Exact): Expr => constant(value, BIGINT);

/** Bounds past 2^53 are rounded. What they may be off by still counts when two of them cancel. */
function errorOf(...ranges: Range[]): number {
  const largest = Math.max(...ranges.map(magnitude));
  return largest > Number.MAX_SAFE_INTEGER ? Math.ceil(largest * 2 ** -46) : 0;
}

const sumRange = (a: Range, b: Range): Range => rangeOf(a.min + b.min - errorOf(a, b), a.max + b.max + errorOf(a, b));

export const add = defineOperation('add', {
  create: () => addExact,
  range: ([a, b]) => sumRange(a!, b!),
  inline: ([a, b], int32) => (int32 ? `(${a} + ${b}) | 0` : `${a} + ${b}`),
});

export const subtract = defineOperation('subtract', {
  create: () => (a: Exact, b: Exact) => addExact(a, -b),
  range: ([a, b]) => sumRange(a!, { min: -b!.max, max: -b!.min }),
  inline: ([a, b], int32) => (int32 ? `(${a} - ${b}) | 0` : `${a} - ${b}`),
});

export const multiply = defineOperation('multiply', {
  create: () => multiplyExact,
  range: ([a, b]) => rangeOf(a!.min * b!.min, a!.min * b!.max, a!.max * b!.min, a!.max * b!.max),
  offsets: 'product',
  inline: ([a, b], int32) => (int32 ? `Math.imul(${a}, ${b})` : `${a} * ${b}`),
});

export const absolute = defineOperation('absolute', {
  create: () => (value: Exact) => (value < 0 ? -value : value),
  range: ([value]) => rangeOf(0, magnitude(value!)),
  inline: ([value]) => `Math.abs(${value})`,
});

export const mayDivideByZero = ({ args }: Signature): boolean => !args[1]!.value;

function quotientRange(dividend: Range, divisor: Range, slack: number): Range {
  const least = Math.max(1, divisor.min, -divisor.max);
  const bound = Math.ceil((magnitude(dividend) + errorOf(dividend)) / least) + slack;
  return rangeOf(dividend.min >= 0 && divisor.min >= 0 ? 0 : -bound, bound);
}

export const quotient = defineOperation('quotient', {
  create: () => (a: Exact, b: Exact) => (b === 0 ? null : divideExact(a, b)),
  mayBeNull: mayDivideByZero,
  range: ([a, b]) => quotientRange(a!, b!, 0),
  offsets: 'quotient',
  inline: ([a, b], int32) => (int32 ? `(${a} / ${b}) | 0` : `Math.trunc(${a} / ${b})`),
});

export const remainder = defineOperation('remainder', {
  create: () => (a: Exact, b: Exact) => (b === 0 ? null : remainderExact(a, b)),
  mayBeNull: mayDivideByZero,
  range: ([a, b]) =>
    rangeOf(Math.max(Math.min(a!.min, 0), -magnitude(b!)), Math.min(Math.max(a!.max, 0), magnitude(b!))),
  offsets: 'remainder',
  inline: ([a, b], int32) => (int32 ? `(${a} % ${b}) | 0` : `${a} - Math.trunc(${a} / ${b}) * ${b}`),
});

const positiveConstant = (expr: Expr): bigint | undefined =>
  expr.kind === 'constant' && typeof expr.value === 'number' && expr.value > 0 ? BigInt(expr.value) : undefined;

/**
 * A quotient is first given nine digits or more, which for most numbers takes a bigint. Where they are to be rounded off
 * in whole `unit`s, this gives the dividend without them.
 */
function unpaddedDivision(value: Expr, unit: bigint): { dividend: Expr; divisor: Expr } | undefined {
  const [padded, divisor] = value.kind === 'call' && value.name === 'quotient' ? value.args : [];
  const [dividend, padding] = padded?.kind === 'call' && padded.name === 'multiply' ? padded.args : [];
  const factor = padding?.kind === 'constant' ? BigInt(padding.value as Exact) : 0n;
  if (factor === 0n || factor % unit !== 0n) return undefined;
  return { dividend: multiply(BIGINT, dividend!, integer(exact(factor / unit))), divisor: divisor! };
}

/** `seesAllDigits` is false if the first digit that it drops settles the result. */
function defineRounding(
  name: string,
  seesAllDigits: boolean,
  stepFor: (rest: Exact, unit: Exact) => number,
  inline: (value: string, unit: string) => string,
) {
  const operation = defineOperation(name, {
    // Adding 0 turns -0 into 0.
    inline: ([a, unit], int32) => `(${inline(a!, unit!)}) ${int32 ? '|' : '+'} 0`,
    create: () => (a: Exact, unit: Exact) => addExact(divideExact(a, unit), stepFor(remainderExact(a, unit), unit)),
    range: ([a, unit]) => quotientRange(a!, unit!, 1),
    offsets: 'quotient',
  });
  const dropDigits = (type: SqlType, value: Expr, digits: number): Expr => {
    const unit = powerOfTen(digits);
    const division = digits > 1 ? unpaddedDivision(value, BigInt(unit)) : undefined;
    if (division && !seesAllDigits) {
      const tenths = quotient(BIGINT, multiply(BIGINT, division.dividend, integer(10)), division.divisor);
      return operation(type, tenths, integer(10));
    }
    // What such a divisor leaves over always shows in the digits.
    const isPlain = division && (positiveConstant(division.divisor) ?? Infinity) <= unit;
    return isPlain ? operation(type, division.dividend, division.divisor) : operation(type, value, integer(unit));
  };
  return Object.assign(dropDigits, { toUnits: (value: Expr, unit: Expr): Expr => operation(BIGINT, value, unit) });
}

/** Each drops the last `digits` digits. Of the whole halves of a unit in a value, the odd one rounds it up. */
export const roundings = {
  nearest: defineRounding(
    'roundNearest',
    false,
    (rest, unit) => {
      const twice = multiplyExact(rest, 2);
      return Number(twice >= unit) - Number(-twice >= unit);
    },
    (a, unit) => `Math.trunc(${a} / (${unit} / 2)) - Math.trunc(${a} / ${unit})`,
  ),
  down: defineRounding(
    'roundDown',
    true,
    (rest) => (rest < 0 ? -1 : 0),
    (a, unit) => `Math.floor(${a} / ${unit})`,
  ),
  up: defineRounding(
    'roundUp',
    true,
    (rest) => (rest > 0 ? 1 : 0),
    (a, unit) => `Math.ceil(${a} / ${unit})`,
  ),
  towardZero: defineRounding(
    'roundTowardZero',
    false,
    () => 0,
    (a, unit) => `Math.trunc(${a} / ${unit})`,
  ),
};

/** Appends `digits` zeros, or for a negative count rounds that many digits away. */
export function shift(type: SqlType, value: Expr, digits: number): Expr {
  if (digits < 0) return roundings.nearest(type, value, -digits);
  return digits === 0 ? relabel(type, value) : multiply(type, value, integer(powerOfTen(digits)));
}

/** The same integer under another type. */
export const relabel = defineOperation('relabel', {
  create: () => (value: Exact) => value,
  passes: () => true,
});

const unsignedZero = defineOperation('unsignedZero', {
  create: () => (result: Exact, operand: Exact) =>
    result === 0 && operand < 0 ? decline('the source may print a result as -0') : result,
  range: ([result]) => result!,
});

/** For a result that keeps the sign of its operand on the source, even when it is zero. */
export const withoutNegativeZero = (result: Expr, operand: Expr): Expr => unsignedZero(result.type, result, operand);

function defineBoundsCheck(name: string, refuse: (type: SqlType) => never) {
  const check = defineOperation(name, {
    create:
      ({ type }) =>
      (value: Exact, min: Exact, max: Exact) =>
        value >= min && value <= max ? value : refuse(type),
    range: ([value, min, max]) => rangeOf(Math.max(value!.min, min!.min), Math.min(value!.max, max!.max)),
    // Large bounds are approximate, so only a range well inside them passes.
    passes: ({ min, max }, { args }) => min >= Number(args[1]!.value) / 2 && max <= Number(args[2]!.value) / 2,
  });
  return (value: Expr, min: Exact, max: Exact): Expr => check(value.type, value, integer(min), integer(max));
}

const checkInteger = defineBoundsCheck('checkInteger', (type) => {
  const name = isUnsigned(type) ? 'BIGINT UNSIGNED' : 'BIGINT';
  throw new MyriadError('outOfRange', `${name} value is out of range`);
});

export const declineOutside = defineBoundsCheck('declineOutside', () =>
  decline('a value is beyond the range in which the source computes exactly'),
);

export function integerBounds(unsigned: boolean): [bigint | 0, bigint] {
  return unsigned ? [0, 2n ** 64n - 1n] : [-(2n ** 63n), 2n ** 63n - 1n];
}

/** Fails as the source does when an integer result overflows. */
export function withinBigint(value: Expr): Expr {
  return checkInteger(value, ...integerBounds(isUnsigned(value.type)));
}

export function withinDigits(value: Expr, digits: number): Expr {
  const most = addExact(powerOfTen(digits), -1);
  return declineOutside(value, -most, most);
}
