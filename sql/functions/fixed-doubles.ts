/** A value computed from a DOUBLE(m,d) holds more digits than it shows, until a temporary table rounds it. */
import { decline } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { DOUBLE, type DoubleType, heldScale, isExactNumber } from '../types.js';
import { roundToEven } from '../values/number-prefix.js';
import { commonValue } from './agreement.js';
import { wholeDigits } from './decimals.js';
import { type Context, defineOperation, isMysql } from './operation.js';
import { roundDouble } from './rounding.js';
import { integer } from './scaled-integers.js';
import { printed } from './to-text.js';

const REASON = "whether a temporary table rounds a computed DOUBLE(m,d) depends on the source's plan";
const MOST_HELD = 1e15;

const unclipping = defineOperation('unclipped', {
  create: ({ type }) => {
    const half = 0.5 / 10 ** (type as DoubleType).decimals!;
    return (value: number, printsSign: number) =>
      Math.abs(value) >= MOST_HELD || (value < 0 && value >= -half) || (printsSign && Object.is(value, -0))
        ? decline('a temporary table may clip a large DOUBLE(m,d), or the sign of a tiny one')
        : value;
  },
});

export const unclipped = (value: Expr, context: Context): Expr =>
  unclipping(value.type, value, integer(Number(isMysql(context))));

const below = defineOperation('belowRoom', {
  create: () => (value: number, limit: number) =>
    Math.abs(value) < limit ? value : decline('a temporary table may clip a quotient of a DOUBLE(m,d)'),
});

/** MariaDB gives such a quotient no more whole digits than its dividend has. */
export function withinRoomOf(dividend: Expr, quotient: Expr, context: Context): Expr {
  const { decimals } = quotient.type as DoubleType;
  if (decimals === undefined || isMysql(context)) return quotient;
  if (decimals === 0) decline('MariaDB may print a quotient without decimals with a point');
  const { type } = dividend;
  if (!isExactNumber(type)) return quotient;
  const written =
    dividend.kind === 'constant' ? String(Math.abs(Number(dividend.value))).length - heldScale(type) : undefined;
  const digits = written ?? (type.kind === 'integer' ? type.declaredDigits : undefined) ?? wholeDigits(type);
  return below(quotient.type, quotient, constant(10 ** digits, DOUBLE));
}

const rounding = defineOperation('toDecimals', {
  create: ({ type }) => {
    const unit = 10 ** (type as DoubleType).decimals!;
    const round = (value: number): number => Math.floor(value) + roundToEven((value - Math.floor(value)) * unit) / unit;
    return (type as DoubleType).single ? (value: number) => Math.fround(round(value)) : round;
  },
});

/** As a column of its type holds it. */
export const toDecimals = (value: Expr): Expr => rounding(value.type, value);

/** Declines a value that rounding would change. */
export function unrounded(value: Expr, context: Context): Expr {
  const { decimals } = value.type as DoubleType;
  if (decimals === undefined || context.standalone) return value;
  return commonValue(value, [roundDouble(value, integer(decimals), context)], (each) => each, REASON);
}

/** MySQL rounds the terms of a UNION, unless it sends their rows straight to the client. */
export function inUnion(value: Expr, context: Context): Expr {
  if (!('decimals' in value.type) || !isMysql(context) || context.standalone) return value;
  return commonValue(toDecimals(value), [value], (each) => printed(each, context), REASON);
}

const ROUNDINGS = ['roundDouble', 'truncateDouble', 'toDecimals'];

/** Whether MariaDB's temporary tables may make equal keys of different values. */
function mayRoundAsKey(key: Expr, context: Context): boolean {
  if (!('decimals' in key.type) || 'isAggregate' in key.type || key.kind !== 'call' || isMysql(context)) return false;
  return key.name === 'relabel' ? mayRoundAsKey(key.args[0]!, context) : !ROUNDINGS.includes(key.name);
}

export const unroundedKey = (key: Expr, context: Context): Expr =>
  mayRoundAsKey(key, context) ? unrounded(key, context) : key;
