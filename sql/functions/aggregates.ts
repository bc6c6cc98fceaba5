import type { Expr } from '../expression.js';
import { BIGINT, DOUBLE, heldScale, type SqlType } from '../types.js';
import { divide } from './arithmetic.js';
import { toNumber } from './conversions.js';
import {
  decimalType,
  declineIfSource,
  fewestDigits,
  hasHiddenDigits,
  MAX_PRECISION,
  requireSureDigits,
  shownScale,
  stored,
  wholeDigits,
  withFewestDigits,
} from './decimals.js';
import type { Context } from './operation.js';
import { withinDigits } from './scaled-integers.js';

/**
 * What the engine accumulates. `count` counts the rows where no argument is NULL, and `any` keeps a value that is the
 * same throughout its group.
 */
export type Accumulator = 'count' | 'sum' | 'min' | 'max' | 'any';

export interface AggregateContext extends Context {
  readonly grouped: boolean;
  /** Asks for an accumulator over the call's rows, or over its different values, and gives its result. */
  accumulate(accumulator: Accumulator, args: readonly Expr[], type: SqlType): Expr;
  readonly distinct: boolean;
}

/** The source makes room for this many more digits in a sum. */
const SUM_GROWTH = 22;

function sumType(type: SqlType): SqlType {
  if (type.kind === 'double') return DOUBLE;
  const plain = decimalType(wholeDigits(type) + SUM_GROWTH, shownScale(type), heldScale(type));
  return withFewestDigits(plain, (zeroToo) => fewestDigits(type, zeroToo));
}

function asAccumulated(value: Expr, context: AggregateContext): Expr {
  if (!context.grouped || !hasHiddenDigits(value)) return value;
  declineIfSource(context, "whether quotients are rounded before they are grouped depends on the source's plan");
  return stored(value);
}

function summand(arg: Expr, context: AggregateContext): Expr {
  const value = context.distinct ? stored(toNumber(arg)) : asAccumulated(toNumber(arg), context);
  requireSureDigits(value);
  return value;
}

function sum(value: Expr, context: AggregateContext): Expr {
  const total = context.accumulate('sum', [value], sumType(value.type));
  return total.type.kind === 'double' ? total : withinDigits(total, MAX_PRECISION);
}

function count(args: readonly Expr[], context: AggregateContext): Expr {
  return context.accumulate('count', context.distinct ? args.map(stored) : args, BIGINT);
}

function extreme(accumulator: 'min' | 'max') {
  return ([arg]: readonly Expr[], context: AggregateContext): Expr => {
    const value = asAccumulated(arg!, context);
    return context.accumulate(accumulator, [value], value.type);
  };
}

export const aggregateFunctions = new Map<string, (args: readonly Expr[], context: AggregateContext) => Expr>([
  ['count', count],
  ['sum', ([arg], context) => sum(summand(arg!, context), context)],
  [
    'avg',
    ([arg], context) => {
      const value = summand(arg!, context);
      return divide(sum(value, context), count([value], context), context);
    },
  ],
  ['min', extreme('min')],
  ['max', extreme('max')],
]);
