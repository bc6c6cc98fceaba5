import { decline, MyriadError } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { BIGINT, DOUBLE, INT } from '../types.js';
import { type Exact, rangeOf } from '../values/exact.js';
import { doubleTypeOf } from './common-type.js';
import { isDateOrTime, toDouble, toNumber, toOperand } from './conversions.js';
import { declineIfSource, requireSureDigits, withFullScale } from './decimals.js';
import { binary, type Context, defineOperation, type SqlFunction, unary } from './operation.js';
import { absolute, integer, withinBigint } from './scaled-integers.js';

const LAST_DIGIT = "the last digit of a power, logarithm or angle depends on the source's C library";

/** Outside its domain it gives NULL. */
function defineReal(name: string, compute: (a: number, b: number) => number) {
  const operation = defineOperation(name, {
    create: () => (a: number, b: number) => {
      const result = compute(a, b);
      if (Math.abs(result) === Infinity) throw new MyriadError('outOfRange', 'DOUBLE value is out of range');
      return Number.isNaN(result) ? null : result;
    },
    mayBeNull: () => true,
  });
  return (args: readonly Expr[]): Expr => operation(DOUBLE, ...args.map(toDouble));
}

const exactly = (name: string, compute: (value: number) => number): SqlFunction => ({
  arity: [1, 1],
  bind: defineReal(name, compute),
});

function approximately(
  name: string,
  compute: (a: number, b: number) => number,
  fewest = 1,
  most = fewest,
): SqlFunction {
  const bind = defineReal(name, compute);
  return {
    arity: [fewest, most],
    onlyStandalone: true,
    bind: (args, context) => {
      declineIfSource(context, LAST_DIGIT);
      return bind(args);
    },
  };
}

/** Every C library gets a power right that needs no rounding. */
const power = defineOperation('power', {
  create: () => (base: number, exponent: number, standalone: number) => {
    const isWhole = Number.isInteger(base) && Number.isInteger(exponent) && exponent >= 0 && exponent <= 64;
    let product = 1;
    for (let i = 0; isWhole && i < exponent; i++) product *= base;
    if (isWhole && Number.isSafeInteger(product)) return product;
    if (!standalone) decline(LAST_DIGIT);
    if (!Number.isFinite(base ** exponent)) throw new MyriadError('outOfRange', 'DOUBLE value is out of range');
    return base ** exponent;
  },
});
const pow = binary((base, exponent, { standalone }) =>
  power(DOUBLE, toDouble(base), toDouble(exponent), integer(Number(standalone))),
);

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
  return type.kind === 'integer' && type.unsigned ? value : withinBigint(absolute(BIGINT, value));
}

const sign = defineOperation('sign', {
  create: () => (value: Exact) => (value > 0 ? 1 : value < 0 ? -1 : 0),
  range: () => rangeOf(-1, 1),
});

const logarithm = (of: (value: number) => number) => (value: number) => (value > 0 ? of(value) : NaN);
const ln = logarithm(Math.log);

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
  exp: approximately('exp', Math.exp),
  ln: approximately('ln', ln),
  log: approximately('log', (a, b?: number) => (b === undefined ? ln(a) : ln(b) / (ln(a) || NaN)), 1, 2),
  log2: approximately('log2', logarithm(Math.log2)),
  log10: approximately('log10', logarithm(Math.log10)),
  ...Object.fromEntries(
    (['sin', 'cos', 'tan', 'asin', 'acos'] as const).map((name) => [name, approximately(name, Math[name])]),
  ),
  atan: approximately('atan', (a, b?: number) => Math.atan2(a, b ?? 1), 1, 2),
  atan2: approximately('atan2', Math.atan2, 2),
};
