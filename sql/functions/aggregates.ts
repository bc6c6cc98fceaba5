import { decline } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { BIGINT, DOUBLE, heldScale, isDateOrTime, type SqlType, UNSIGNED_BIGINT } from '../types.js';
import { divide } from './arithmetic.js';
import { doubleTypeOf } from './common-type.js';
import { choose, firstNotNull } from './conditionals.js';
import { asStored, rezoned } from './dates/timestamps.js';
import {
  decimalType,
  fewestDigits,
  MAX_PRECISION,
  requireSureDigits,
  shownScale,
  stored,
  wholeDigits,
  withFewestDigits,
  withFullScale,
} from './decimals.js';
import { anyCorner, sumOfBounds } from './last-digits.js';
import { isNull, not, predicate } from './logic.js';
import { type Context, declineIfSource, defineOperation, isMysql } from './operation.js';
import { callFunction } from './registry.js';
import { withinDeclaredDigits } from './declared-digits.js';
import { unrounded } from './fixed-doubles.js';
import { asKey, heldInteger, materialized, picked, withOneZero } from './results.js';
import { add, integer, multiply, quotient, relabel, remainder, subtract, withinDigits } from './scaled-integers.js';
import { toDouble, toNumber, toOperand } from './to-number.js';

/**
 * What the engine accumulates. `count` counts the rows where no argument is NULL, and `any` keeps a value that is the
 * same throughout its group. Bits are those of unsigned 32-bit words. With no value, all but `count` are NULL.
 */
export type Accumulator = 'count' | 'sum' | 'min' | 'max' | 'any' | 'bitAnd' | 'bitOr' | 'bitXor';

export interface AggregateContext extends Context {
  /** Asks for an accumulator over the call's rows, or over its different values, and gives its result. */
  accumulate(accumulator: Accumulator, args: readonly Expr[], type: SqlType): Expr;
  /** The sum over a row's whole group, as a value of that row. */
  overGroup(accumulator: 'sum', value: Expr, type: SqlType): Expr;
  readonly distinct: boolean;
}

/** The source makes room for this many more digits in a sum. */
const SUM_GROWTH = 22;

function sumType(type: SqlType): SqlType {
  if (type.kind === 'double') return doubleTypeOf([constant(null, type)]);
  const plain = decimalType(wholeDigits(type) + SUM_GROWTH, shownScale(type), heldScale(type));
  return withFewestDigits(plain, (zeroToo) => fewestDigits(type, zeroToo));
}

function summand(arg: Expr, context: AggregateContext): Expr {
  if (context.distinct && isDateOrTime(arg.type) && heldScale(arg.type) > 0)
    decline('the source adds different times with fractions as doubles');
  const number = toOperand(arg, context);
  const value = context.distinct ? unrounded(stored(number), context) : number;
  requireSureDigits(value);
  return value;
}

function sum(value: Expr, context: AggregateContext): Expr {
  const totalOf = (each: Expr): Expr => context.accumulate('sum', [each], sumType(value.type));
  const total = context.distinct ? totalOf(value) : sumOfBounds(value, totalOf);
  return total.type.kind === 'double' ? total : withinDigits(total, MAX_PRECISION);
}

function count(args: readonly Expr[], context: AggregateContext): Expr {
  if (context.distinct && isMysql(context) && args.some(({ type }) => type.kind === 'bit')) {
    declineIfSource(context, 'MySQL takes some different BIT values for equal when it counts them');
  }
  return context.accumulate(
    'count',
    context.distinct
      ? args.map((arg) => materialized(asKey(arg, context), context))
      : args.map(asStored).map(anyCorner),
    BIGINT,
  );
}

export function meanOfDoubles(arg: Expr, context: AggregateContext): Expr {
  const value = summand(arg, context);
  return divide(toDouble(sum(value, context)), count([value], context), context);
}

function extreme(accumulator: 'min' | 'max') {
  return ([arg]: readonly Expr[], context: AggregateContext): Expr => {
    // The year 0000 is in doubt only if it is the greatest, or may be the least.
    if (accumulator === 'max' && 'isYear' in arg!.type)
      return picked(context.accumulate('max', [arg!], arg!.type), context);
    const value = picked(asKey(withOneZero(arg!, context), context), context);
    const isLabel = arg!.type.kind === 'enum' || 'mayBeEnum' in arg!.type;
    const plain = value.type.kind === 'decimal' ? withFullScale(value.type) : value.type;
    const type: SqlType =
      plain.kind === 'string' && isLabel && !context.standalone ? { ...plain, mayBeEnum: true } : plain;
    const result = rezoned(value, context.accumulate(accumulator, [asStored(value)], type));
    // The source may compare looks. That finds the same instant unless it is in a repeated hour, which this keeps declined.
    return asStored(result) === result ? result : relabel(type, result);
  };
}

const WORD = integer(2 ** 32);

function bitwise(accumulator: 'bitAnd' | 'bitOr' | 'bitXor') {
  return ([arg]: readonly Expr[], context: AggregateContext): Expr => {
    const number = toNumber(arg!);
    const whole =
      number.type.kind === 'integer' ? number : decline('a bitwise aggregate of something that is not an integer');
    // A negative number has the bits of 2^64 more.
    const bits = remainder(UNSIGNED_BIGINT, add(BIGINT, whole, integer(2n ** 64n)), integer(2n ** 64n));
    const value = choose([predicate('<', [whole, integer(0)])], [bits, relabel(UNSIGNED_BIGINT, whole)]);
    const [high, low] = [quotient, remainder].map((half) => {
      const word = remainder(BIGINT, half(BIGINT, value, WORD), WORD);
      const total = { ...context.accumulate(accumulator, [word], BIGINT), nullable: true };
      return firstNotNull([total, integer(accumulator === 'bitAnd' ? 2 ** 32 - 1 : 0)]);
    });
    return heldInteger(add(UNSIGNED_BIGINT, multiply(BIGINT, high!, WORD), low!), context);
  };
}

export function withFixedDecimals(value: Expr, decimals: number): Expr {
  const type = { ...DOUBLE, decimals };
  return relabel(type, value);
}

/** The number of values, times the sum of their squared distances from the mean. */
function scatter(value: Expr, rows: Expr, context: AggregateContext): Expr {
  const call = (name: string, ...args: Expr[]): Expr => callFunction(name, args, context);
  if (value.type.kind !== 'double') {
    const exact = relabel(decimalType(wholeDigits(value.type), heldScale(value.type)), value);
    const total = sum(exact, context);
    return toDouble(call('-', call('*', rows, sum(call('*', exact, exact), context)), call('*', total, total)));
  }
  // In floating point that difference would cancel most digits, so the mean is found first.
  const mean = call('/', context.overGroup('sum', value, DOUBLE), context.overGroup('sum', not(isNull(value)), BIGINT));
  return call('*', rows, sum(call('*', call('-', value, mean), call('-', value, mean)), context));
}

function dispersion(ofSample: boolean, isRoot: boolean) {
  return ([arg]: readonly Expr[], context: AggregateContext): Expr => {
    const value = summand(arg!, context);
    const rows = count([value], context);
    const divisor = multiply(BIGINT, rows, subtract(BIGINT, rows, integer(Number(ofSample))));
    const variance = divide(scatter(value, rows, context), toDouble(divisor), context);
    const result = isRoot ? squareRoot(DOUBLE, variance) : variance;
    const { decimals } = doubleTypeOf([value], context.divPrecisionIncrement);
    return isMysql(context) || decimals === undefined ? result : withFixedDecimals(result, decimals);
  };
}

const squareRoot = defineOperation('standardDeviation', { create: () => Math.sqrt });

export const aggregateFunctions = new Map<string, (args: readonly Expr[], context: AggregateContext) => Expr>([
  ['count', count],
  ['sum', ([arg], context) => sum(summand(arg!, context), context)],
  [
    'avg',
    ([arg], context) => {
      const value = withinDeclaredDigits(summand(arg!, context));
      return divide(sum(value, context), count([value], context), context);
    },
  ],
  ['min', extreme('min')],
  ['max', extreme('max')],
  ['bit_and', bitwise('bitAnd')],
  ['bit_or', bitwise('bitOr')],
  ['bit_xor', bitwise('bitXor')],
  ['variance', dispersion(false, false)],
  ['var_pop', dispersion(false, false)],
  ['var_samp', dispersion(true, false)],
  ['std', dispersion(false, true)],
  ['stddev', dispersion(false, true)],
  ['stddev_pop', dispersion(false, true)],
  ['stddev_samp', dispersion(true, true)],
]);
