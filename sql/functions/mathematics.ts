import { decline } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { BIGINT, DOUBLE, INT, isDateOrTime, isUnsigned } from '../types.js';
import { type Exact, rangeOf } from '../values/exact.js';
import { doubleOverflow } from './arithmetic.js';
import { doubleTypeOf } from './common-type.js';
import { requireSureDigits, withFullScale } from './decimals.js';
import { LAST_DIGIT, withinBounds } from './last-digits.js';
import { type Context, defineOperation, type SqlFunction, unary } from './operation.js';
import { absolute, integer, withinBigint } from './scaled-integers.js';
import { toDouble, toNumber, toOperand } from './to-number.js';

/** Several times what any C library is off by. */
const MARGIN = 2 ** -48;
/** Below this a double has too few digits for the margin. */
const TINY = 1e-290;

function checked(result: number): number | null {
  if (Math.abs(result) === Infinity) doubleOverflow();
  return Number.isNaN(result) ? null : result;
}

/** Outside its domain it gives NULL. */
function defineReal(name: string, compute: (a: number, b: number) => number) {
  const operation = defineOperation(name, {
    create: () => (a: number, b: number) => checked(compute(a, b)),
    mayBeNull: () => true,
  });
  return (args: readonly Expr[]): Expr => operation(DOUBLE, ...args.map(toDouble));
}

const exactly = (name: string, compute: (value: number) => number): SqlFunction => ({
  arity: [1, 1],
  bind: defineReal(name, compute),
});

type OfDoubles<Result> = (a: number, b: number) => Result;

/** `exact` gives the results that every C library gets right. */
function bounded(
  name: string,
  compute: OfDoubles<number>,
  exact: OfDoubles<number | undefined>,
  fewest = 1,
  most = fewest,
): SqlFunction {
  const operation = defineOperation(name, {
    create: () => (side: number, a: number, b: number) => {
      const known = exact(a, b);
      if (known !== undefined) return known;
      const result = checked(compute(a, b));
      if (side !== 0 && result !== null && Math.abs(result) < TINY) decline(LAST_DIGIT);
      return result && result * (1 + side * MARGIN);
    },
    mayBeNull: () => true,
  });
  return {
    arity: [fewest, most],
    bind: (args, { standalone }) => {
      const at = (side: number): Expr => operation(DOUBLE, integer(side), ...args.map(toDouble));
      return standalone ? at(0) : withinBounds(at(-1), at(1));
    },
  };
}

function wholePower(base: number, exponent: number): number | undefined {
  if (!Number.isInteger(base) || !Number.isInteger(exponent) || exponent < 0 || exponent > 64) return undefined;
  let product = 1;
  for (let i = 0; i < exponent; i++) product *= base;
  return Number.isSafeInteger(product) ? product : undefined;
}

function realPower(base: number, exponent: number): number {
  const result = base ** exponent;
  // The source has one error for all that is not a number.
  return Number.isNaN(result) ? Infinity : result;
}

const pow = bounded('power', realPower, wholePower, 2);

const absoluteDouble = defineOperation('absoluteDouble', {
  create: () => Math.abs,
  inline: ([value]) => `Math.abs(${value})`,
});

function abs(arg: Expr, context: Context): Expr {
  if (isDateOrTime(arg.type)) decline('ABS of a date or time');
  const value = toOperand(arg, context);
  const { type } = value;
  if (type.kind === 'double') return absoluteDouble(doubleTypeOf([value]), value);
  if (type.kind === 'decimal') return absolute(withFullScale(type), value);
  return isUnsigned(type) ? value : withinBigint(absolute(BIGINT, value));
}

const sign = defineOperation('sign', {
  create: () => (value: Exact) => (value > 0 ? 1 : value < 0 ? -1 : 0),
  range: () => rangeOf(-1, 1),
});

const logarithm = (of: (value: number) => number) => (value: number) => (value > 0 ? of(value) : NaN);
const ln = logarithm(Math.log);
const zeroAtOne = (value: number): number | undefined => (value === 1 ? 0 : undefined);
const zeroAtZero = (value: number): number | undefined => (value === 0 ? value : undefined);
const oneAtZero = (value: number): number | undefined => (value === 0 ? 1 : undefined);
const arcTangent = bounded(
  'atan',
  (y, x?: number) => Math.atan2(y, x ?? 1),
  (y, x?: number) => ((x ?? 1) > 0 ? zeroAtZero(y) : undefined),
  1,
  2,
);
const POWERS_OF_TEN = new Map(Array.from({ length: 16 }, (_, exponent) => [Number(`1e${exponent}`), exponent]));

export const mathematicalFunctions: Record<string, SqlFunction> = {
  abs: unary(abs),
  sign: unary((value) => {
    requireSureDigits(value);
    return sign(INT, toNumber(value));
  }),
  pi: { arity: [0, 0], bind: () => constant(Math.PI, { ...DOUBLE, decimals: 6 }) },
  sqrt: exactly('sqrt', Math.sqrt),
  degrees: exactly('degrees', (value) => value * (180 / Math.PI) + 0),
  radians: exactly('radians', (value) => value * (Math.PI / 180) + 0),
  pow,
  power: pow,
  exp: bounded('exp', Math.exp, oneAtZero),
  ln: bounded('ln', ln, zeroAtOne),
  log: bounded(
    'log',
    (a, b?: number) => (b === undefined ? ln(a) : ln(b) / (ln(a) || NaN)),
    (a, b?: number) => (b === undefined || a > 1 ? zeroAtOne(b ?? a) : undefined),
    1,
    2,
  ),
  log2: bounded('log2', logarithm(Math.log2), zeroAtOne),
  log10: bounded('log10', logarithm(Math.log10), (value) => POWERS_OF_TEN.get(value)),
  sin: bounded('sin', Math.sin, zeroAtZero),
  cos: bounded('cos', Math.cos, oneAtZero),
  tan: bounded('tan', Math.tan, zeroAtZero),
  asin: bounded('asin', Math.asin, zeroAtZero),
  acos: bounded('acos', Math.acos, zeroAtOne),
  atan: arcTangent,
  atan2: arcTangent,
};
