/** Implicit conversions. Those that depend on lenient parsing of text are declined. */
import { decline } from '../errors.js';
import { constant, type Expr, isNullConstant } from '../expression.js';
import { BIGINT, DATE, type DatetimeType, DOUBLE, heldScale, type SqlType } from '../types.js';
import { SECONDS_PER_DAY } from '../values/calendar.js';
import { type Exact, multiplyExact, powerOfTen } from '../values/exact.js';
import { LONGEST_SPELLING, spellerFor } from '../values/spell.js';
import { Text } from '../values/text.js';
import { isExactNumber, requireSureDigits, shown } from './decimals.js';
import { temporalLiteral } from './literals.js';
import { type Context, defineOperation } from './operation.js';
import * as scaled from './scaled-integers.js';

export const COERCIBILITY = { explicit: 0, column: 2, literal: 4, number: 5 };

export const isTemporal = (type: SqlType): boolean => type.kind === 'date' || type.kind === 'datetime';

/** The text of a string constant, or undefined for anything else. */
export function literalText(expr: Expr): string | undefined {
  return expr.kind === 'constant' && expr.value instanceof Uint8Array ? Buffer.from(expr.value).toString() : undefined;
}

const exactToDouble = defineOperation('exactToDouble', {
  create: ({ args }) => {
    const scale = heldScale(args[0]!.type);
    const unit = Number(powerOfTen(scale));
    // One division of two exactly held numbers is correctly rounded, as reading the digits would be.
    return (value: Exact) => (typeof value === 'number' && scale <= 22 ? value / unit : Number(`${value}e-${scale}`));
  },
});

const PLAIN_NUMBER = /^-?\d{1,15}(\.\d{1,15})?$/;

export function toDouble(expr: Expr): Expr {
  if (expr.type.kind === 'double') return expr;
  if (isNullConstant(expr)) return constant(null, DOUBLE);
  requireSureDigits(expr);
  if (isExactNumber(expr.type)) return exactToDouble(DOUBLE, expr);
  const text = literalText(expr);
  if (text !== undefined && PLAIN_NUMBER.test(text)) return constant(Number(text), DOUBLE);
  return decline(`a ${expr.type.kind} is used as a number`);
}

/** An integer, decimal or double. */
export function toNumber(expr: Expr): Expr {
  return isExactNumber(expr.type) ? expr : toDouble(expr);
}

/** A count or position. */
export function toInteger(expr: Expr): Expr {
  if (expr.type.kind === 'integer') return expr;
  if (isNullConstant(expr)) return constant(null, BIGINT);
  if (expr.type.kind === 'decimal') return scaled.shift(BIGINT, expr, -heldScale(expr.type));
  const text = literalText(expr);
  if (text !== undefined && /^-?\d{1,15}$/.test(text)) return scaled.integer(Number(text));
  return decline(`a ${expr.type.kind} is used as an integer`);
}

/** A date or datetime. */
export function toTemporal(expr: Expr): Expr {
  if (isTemporal(expr.type)) return expr;
  if (isNullConstant(expr)) return constant(null, DATE);
  return temporalLiteral(literalText(expr) ?? decline(`a ${expr.type.kind} is used as a date`));
}

const unitsPerDay = (type: SqlType): Expr =>
  scaled.integer(multiplyExact(SECONDS_PER_DAY, powerOfTen(heldScale(type))));

export function toDate(expr: Expr): Expr {
  const value = toTemporal(expr);
  return value.type.kind === 'date' ? value : scaled.quotient(DATE, value, unitsPerDay(value.type));
}

export function toDatetime(expr: Expr, type: DatetimeType): Expr {
  const value = toTemporal(expr);
  if (value.type.kind === 'date') return scaled.multiply(type, value, unitsPerDay(type));
  const digits = type.scale - heldScale(value.type);
  return digits < 0 ? decline("a second's fraction is cut short") : scaled.shift(type, value, digits);
}

const spell = defineOperation('spell', {
  create: ({ args }) => {
    const write = spellerFor(args[0]!.type);
    const text = new Text().reserve(LONGEST_SPELLING);
    return (value: Exact) => text.view(text.bytes, 0, write(text.bytes, 0, value));
  },
});

export function toText(expr: Expr, context: Context): Expr {
  if (expr.type.kind === 'string') return expr;
  const collation = context.collationConnection;
  const type: SqlType = { kind: 'string', collation, length: LONGEST_SPELLING, coercibility: COERCIBILITY.number };
  return spell(type, shown(expr, context));
}
