/** The type in which the source compares several values. */
import { decline } from '../errors.js';
import { columnsOf, constant, type Expr, isNeverNull, isNullConstant, literalText } from '../expression.js';
import {
  COERCIBILITY,
  DATE,
  DOUBLE,
  heldScale,
  INT,
  isExactNumber,
  isJson,
  isTemporal,
  isTextual,
  type SqlType,
} from '../types.js';
import { fullYear, isRealDate } from '../values/calendar.js';
import type { Exact } from '../values/exact.js';
import { decimalPrefix, DOUBLE_DIGITS, doublePrefix, scaledValue, shortNumber } from '../values/number-prefix.js';
import { parseMoment, parseTime } from '../values/temporal-text.js';
import type { Text } from '../values/text.js';
import { provided } from './agreement.js';
import { unifyCollations } from './collations.js';
import { aroundNulls, most, unifyTemporals } from './common-type.js';
import { datetimeType, MICROSECOND_DIGITS, momentConstant, requireReal, toTemporal } from './dates/conversions.js';
import { orderedAsText, toTime } from './dates/to-time.js';
import { decimalType, rescale, wholeDigits } from './decimals.js';
import { unifyJson } from './json/comparing.js';
import { predicate } from './logic.js';
import { type Context, declineIfSource, defineOperation, isMysql } from './operation.js';
import { declineOutside, integer, withinDigits } from './scaled-integers.js';
import { numericSource, toDouble } from './to-number.js';
import { toText } from './to-text.js';

/** Text that is no date compares as the zero date or fails, by server and sql_mode. */
const dateSpelling = defineOperation('dateSpelling', {
  create: () => (text: Text) =>
    parseMoment(text.toString('latin1')) ? text : decline('a date is compared with other text'),
});

function asComparedDate(expr: Expr, context: Context): Expr {
  if (isTemporal(expr.type)) return expr;
  const isText = expr.type.kind === 'string';
  if (isText && expr.type.asNumber && expr.type.coercibility === COERCIBILITY.number)
    declineIfSource(context, 'MySQL may drop the time of a NULLIF that is compared with a date');
  if (isText && expr.kind !== 'constant')
    return toTemporal(dateSpelling(expr.type, expr), context, datetimeType(MICROSECOND_DIGITS));
  if (
    expr.kind === 'constant' &&
    expr.type.kind === 'integer' &&
    expr.value === 0 &&
    !context.sqlMode.includes('NO_ZERO')
  )
    return constant(0, DATE);
  const text = isText || expr.type.kind === 'integer' ? literalText(toText(expr, context)) : undefined;
  const moment =
    (text !== undefined && parseMoment(text)) || decline(`a date is compared with a ${expr.type.kind} that is none`);
  if (!isRealDate(moment.date) && context.sqlMode.includes('NO_ZERO'))
    decline('a date is compared with one that has zero parts');
  return momentConstant(moment);
}

/** Beside a DATE, MySQL may drop the time of day from text that varies. */
function unifyDates(exprs: readonly Expr[], context: Context): Expr[] {
  const mayDropTime = isMysql(context) && !context.standalone && exprs.some(({ type }) => type.kind === 'date');
  // Under those modes it finds no zero TIMESTAMP by a subquery's zero date.
  const mayMissZero =
    isMysql(context) &&
    !context.standalone &&
    context.sqlMode.includes('NO_ZERO') &&
    exprs.some(({ type }) => 'isTimestamp' in type);
  const dates = exprs.map((expr) => {
    const date = asComparedDate(expr, context);
    if (mayMissZero && expr.kind === 'shared' && isTemporal(expr.type)) return requireReal(date);
    if (!mayDropTime || expr.type.kind !== 'string' || expr.kind === 'constant') return date;
    return provided(predicate('=', [toTime(date), integer(0)]), date, 'a DATE is compared with text that has a time');
  });
  return unifyTemporals(dates);
}

/** MySQL compares a computed TIME with a string as text, which comes to the same only for alike spellings. */
function unifyTimes(exprs: readonly Expr[], context: Context): Expr[] {
  const texts = exprs.filter(({ type }) => type.kind !== 'time').map((expr) => literalText(expr) ?? '');
  if (!texts.every(parseTime)) decline('a TIME is compared with something other than a time');
  const times = exprs.map(toTime);
  if (!isMysql(context) || texts.length === 0) return unifyTemporals(times);
  if (most(times, heldScale) > most(exprs, heldScale))
    declineIfSource(context, 'MySQL rounds text that it compares with a TIME');
  if (exprs.length === 2 && exprs.every(({ type }) => type.kind !== 'time' || !type.isComputed))
    return unifyTemporals(times);
  if (most(times, heldScale) > 0 || !texts.every((text) => /^\d\d:\d\d:\d\d$/.test(text)))
    decline('a computed TIME is compared with text');
  return times.map(orderedAsText);
}

/** Next to a YEAR column, a constant of two digits is a year too. */
function asComparedYear(expr: Expr, all: readonly Expr[]): Expr {
  if (isNullConstant(expr) || 'isYear' in expr.type || columnsOf(expr).length > 0) return expr;
  if (expr.kind !== 'constant')
    return expr.type.kind === 'integer'
      ? declineOutside(expr, 100, 9999)
      : decline('a YEAR is compared with a fraction');
  const value = (toDouble(expr) as typeof expr).value as number;
  if (!Number.isInteger(value)) decline('a YEAR is compared with a fraction');
  if (value < 0 || value >= 100 || (value === 0 && expr.type.kind === 'integer')) return expr;
  const isPlain = value > 0 && all.length === 2 && all.some(({ type }) => 'zerofill' in type);
  return isPlain ? constant(fullYear(value), INT) : decline('a YEAR is compared with a year of two digits');
}

function unifyDoubles(exprs: readonly Expr[]): Expr[] {
  const doubles = exprs.map(toDouble);
  const isHuge = (expr: Expr, i: number): boolean =>
    !isExactNumber(exprs[i]!.type) &&
    columnsOf(expr).length === 0 &&
    !(expr.kind === 'constant' && Math.abs(Number(expr.value)) < 2 ** 53);
  const isBigint = ({ kind, type }: Expr): boolean => kind === 'column' && type.kind === 'integer' && type.bits === 64;
  // Depending on the operator, the servers may turn such a value into an integer rather than the column into a double.
  if (exprs.some(isBigint) && doubles.some(isHuge)) decline('a BIGINT is compared with a large double');
  return doubles;
}

const MOST_QUOTED_DIGITS = 30;
const longNumber = (): never => decline('a string is compared with a number, and one of them has many digits');

const shortDouble = defineOperation('shortDouble', {
  create: () => (text: Text) => {
    const short = shortNumber(text);
    if (!Number.isNaN(short)) return short;
    const { digits, exponent } = decimalPrefix(text.toString('latin1'));
    const value = doublePrefix(text);
    const passesForShort = digits.length > DOUBLE_DIGITS && Number(value.toPrecision(DOUBLE_DIGITS)) === value;
    return passesForShort || exponent < -2 * DOUBLE_DIGITS ? longNumber() : value;
  },
});

export const comparesQuotedExactly = (context: Context): boolean =>
  !isMysql(context) && context.dialect.version >= 101100;

/** Takes a number and constants of its scale. It declines one that differs from a constant by less than a double shows. */
const toldApart = defineOperation('toldApart', {
  create: ({ args: [number, ...constants] }) => {
    const scale = heldScale(number!.type);
    const asDouble = (value: Exact): number => (scale === 0 ? Number(value) : Number(`${value}e-${scale}`));
    const byDouble = new Map(constants.map(({ value }) => [asDouble(value as Exact), value as Exact]));
    const check = (value: Exact): Exact => ((byDouble.get(asDouble(value)) ?? value) === value ? value : longNumber());
    for (const { value } of constants) check(value as Exact);
    return check;
  },
  range: ([value]) => value!,
});

/**
 * The servers compare a string with an exact number either exactly or as doubles, by version, operator and plan.
 * Up to 15 digits that comes to the same.
 */
function unifyQuoted(exprs: readonly Expr[], context: Context): Expr[] {
  const scale = most(exprs, heldScale);
  if (exprs.some((expr) => expr.type.kind === 'string' && expr.kind !== 'constant')) {
    return exprs.map((expr) =>
      expr.type.kind === 'string' ? shortDouble(DOUBLE, expr) : toDouble(withinDigits(expr, DOUBLE_DIGITS)),
    );
  }
  const isExact = comparesQuotedExactly(context) && exprs.length === 2;
  let isLong = false;
  const numbers = unifyExact(
    exprs.map((expr) => {
      const text = literalText(expr);
      if (text === undefined) return expr.type.kind === 'string' ? constant(null, INT) : expr;
      const number = decimalPrefix(text);
      const [whole, own] = [Math.max(1, number.digits.length + number.exponent), Math.max(0, -number.exponent)];
      const value = scaledValue(number, own);
      const mayLoseSign = exprs.length > 2 && Math.abs(Number(text)) >= 2 ** 63;
      if (whole + own > MOST_QUOTED_DIGITS || mayLoseSign) longNumber();
      isLong ||= whole + Math.max(own, scale) > DOUBLE_DIGITS;
      return constant(value, decimalType(whole, own));
    }),
  );
  if (isExact || !isLong) return numbers;
  const constants = numbers.filter(isNeverNull);
  const varying = numbers.filter(({ kind }) => kind !== 'constant');
  if (varying.length > 1) longNumber();
  return numbers.map((number, i) =>
    varying.includes(number) || i === 0 ? toldApart(number.type, number, ...constants) : number,
  );
}

const wholeNumber = defineOperation('wholeNumber', {
  create: () => (text: Text) =>
    Number.isInteger(doublePrefix(text)) ? text : decline('MariaDB may round text that it compares with a number'),
});

function unlessRounded(expr: Expr, context: Context): Expr {
  const mayBeRounded = !isMysql(context) && ('comparesRounded' in expr.type || 'showsNoDecimals' in expr.type);
  return mayBeRounded ? wholeNumber(expr.type, expr) : expr;
}

function unifyExact(numbers: readonly Expr[]): Expr[] {
  const scale = most(numbers, heldScale);
  const type = decimalType(most(numbers, wholeDigits), 0, scale);
  return numbers.map((number) => (heldScale(number.type) === scale ? number : rescale(number, type)));
}

function unifyNumbers(exprs: readonly Expr[], context: Context): Expr[] {
  const has = (kind: SqlType['kind']): boolean => exprs.some(({ type }) => type.kind === kind);
  const hasText = exprs.some(({ type }) => type.kind === 'string' && type.asNumber !== 'bytes');
  if (hasText && (has('bit') || has('enum'))) decline('a BIT or ENUM is compared as a number with a string');
  if (has('enum') && exprs.filter((expr) => columnsOf(expr).length > 0).length > 1)
    declineIfSource(context, 'the source may look a number up in an ENUM or SET by its label');
  const hasYear = exprs.some(({ type }) => 'isYear' in type);
  const numbers = exprs
    .map((expr) => (hasYear ? asComparedYear(expr, exprs) : expr))
    .map((expr) => (isExactNumber(expr.type) ? expr : numericSource(expr)));
  if (has('double')) return unifyDoubles(numbers);
  if (!hasText) return unifyExact(numbers);
  return unifyQuoted(
    numbers.map((number) => unlessRounded(number, context)),
    context,
  );
}

export function unifyForComparison(exprs: readonly Expr[], context: Context): Expr[] {
  return aroundNulls(exprs, (typed) => {
    if (typed.length === 1) return typed;
    if (typed.some(({ type }) => isJson(type))) return unifyJson(typed, context);
    if (typed.every(({ type }) => isTextual(type))) return unifyCollations(typed.map((expr) => toText(expr, context)));
    if (typed.some(({ type }) => isTemporal(type))) return unifyDates(typed, context);
    return typed.some(({ type }) => type.kind === 'time') ? unifyTimes(typed, context) : unifyNumbers(typed, context);
  });
}
