/** Conversions to dates and datetimes. */
import { decline } from '../../errors.js';
import { columnsOf, type Constant, constant, type Expr, isNullConstant, literalText } from '../../expression.js';
import { DATE, type DatetimeType, heldScale, isTemporal, type SqlType, type TimeType } from '../../types.js';
import { isRealDate, LAST_DATE, LAST_HOUR, SECONDS_PER_DAY } from '../../values/calendar.js';
import { addExact, type Exact, multiplyExact, powerOfTen, type Range, rangeOf } from '../../values/exact.js';
import { Moments } from '../../values/moments.js';
import { readerFor } from '../../values/read.js';
import { dateDigitsOf, type Moment, parseMoment } from '../../values/temporal-text.js';
import { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql, momentsOf } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { newText, toText } from '../to-text.js';
import { defineReader } from './text-readers.js';
import { asClock } from './timestamps.js';
import { withoutZoneSuffix } from './zone-suffix.js';

export const MICROSECOND_DIGITS = 6;
export const LONGEST_TIME = (LAST_HOUR + 1) * 3600 - 1;

export const datetimeType = (scale: number): DatetimeType => ({ kind: 'datetime', scale });
export const timeType = (scale: number): TimeType => ({ kind: 'time', scale, isComputed: true });
export const beyondCalendar = (): never => decline('date arithmetic on or to a date that is not in the calendar');

/** Every value that a date, datetime or time of this type can have. */
export function temporalRange(type: SqlType): Range {
  if (type.kind === 'date') return rangeOf(0, LAST_DATE);
  const unit = 10 ** heldScale(type);
  if (type.kind === 'datetime') return rangeOf(0, (LAST_DATE + 1) * SECONDS_PER_DAY * unit);
  return rangeOf(-(LONGEST_TIME + 1) * unit, (LONGEST_TIME + 1) * unit);
}

export function withFraction(seconds: number, fraction: string, scale: number): Exact {
  if (Number(fraction.slice(scale)) > 0) decline("a second's fraction in a string is cut short");
  return addExact(multiplyExact(seconds, 10 ** scale), Number(fraction.slice(0, scale).padEnd(scale, '0')));
}

export function momentValue({ date, clock }: Moment, type: SqlType): Exact {
  if (type.kind === 'date') return date;
  return withFraction(date * SECONDS_PER_DAY + (clock?.seconds ?? 0), clock?.fraction ?? '', heldScale(type));
}

/** A DATE, or a DATETIME when there is a time. */
export function momentConstant(moment: Moment): Constant {
  const type = moment.clock ? datetimeType(moment.clock.fraction.length) : DATE;
  return constant(momentValue(moment, type), type);
}

/** What becomes of zero parts in a string depends on the function and on sql_mode. */
export function parseRealMoment(text: string, checksDays = false): Moment | null {
  const moment = parseMoment(text, checksDays);
  return !moment || isRealDate(moment.date) ? moment : decline('a string names a date with zero parts');
}

const [readDate, readSeconds] = [readerFor(DATE), readerFor(datetimeType(0))];
const SECONDS = new Moments(datetimeType(0));
const WHOLE_SECONDS_LENGTH = 'YYYY-MM-DD hh:mm:ss'.length;

/** An argument for operations that read dates from text. MariaDB lets February 30 pass inside some functions. */
export const dayCheck = (context: Context): Expr =>
  scaled.integer(Number(isMysql(context) && !context.sqlMode.includes('ALLOW_INVALID_DATES')));

const readMoment = defineReader('readMoment', {
  create: ({ type }) => {
    const [made, unit] = [new Moments(type), type.kind === 'date' ? 0 : 10 ** heldScale(type)];
    return (text: Text, checksDays: number) => {
      const { bytes, start, end } = text;
      const seconds = end - start === WHOLE_SECONDS_LENGTH ? readSeconds(bytes, start, end) : undefined;
      const date =
        seconds === undefined ? (readDate(bytes, start, end) as number | undefined) : SECONDS.dateOf(seconds);
      if (date !== undefined && isRealDate(date)) return made.at(date, SECONDS.timeOf(seconds ?? 0) * unit);
      const moment = parseRealMoment(text.toString('latin1'), checksDays === 1);
      return moment && momentValue(moment, type);
    };
  },
  mayBeNull: () => true,
  range: (_, { type }) => temporalRange(type),
});

export function requireShownDate({ type }: Expr): void {
  if ('hidesDate' in type)
    decline('MySQL misreads text from NULLIF, an outer join or a conditional of mixed types as a date or time');
}

export const isPlainInteger = (type: SqlType): boolean => type.kind === 'integer' && !type.zerofill && !type.isYear;

const dateDigits = defineOperation('dateDigits', {
  create: () => {
    const out = new Text();
    return (number: Exact) => out.write(dateDigitsOf(Number(number)), 'latin1');
  },
});

/** Text or an integer as text that spells the same date. */
export function dateText(expr: Expr, context: Context): Expr {
  const { type } = expr;
  requireShownDate(expr);
  if (isPlainInteger(type)) return dateDigits(newText('YYYYMMDDhhmmss'.length, context), expr);
  if (type.kind !== 'string' || type.isJson) decline(`a ${type.kind} is used as a date`);
  return withoutZoneSuffix(toText(expr, context), context);
}

/** The source looks at the value of text that never varies, and so knows its digits before we do. */
export function requireVarying(expr: Expr): void {
  if (expr.type.kind === 'string' && expr.kind !== 'constant' && columnsOf(expr).length === 0)
    decline('computed text that is the same in every row is read as a time');
}

/** How many digits of a second the source allows for in text that differs from row to row. */
export function digitsInText(expr: Expr, context: Context): number {
  const { kind, type } = expr;
  requireVarying(expr);
  if (!isMysql(context) && kind !== 'constant' && 'comparesRounded' in type)
    decline('text from CAST or GROUP_CONCAT is read as a time');
  if (isMysql(context) || !('showsNoDecimals' in type)) return MICROSECOND_DIGITS;
  return kind === 'column' ? decline('a formatted date is stored and then read as a time') : 0;
}

function defineCalendarCheck(name: string, allowsZero: boolean) {
  return defineOperation(name, {
    create: (signature) => {
      const { given, made } = momentsOf(signature);
      return (value: Exact) => {
        const date = given.dateOf(value);
        if (isRealDate(date)) return made.at(date, given.timeOf(value));
        return allowsZero && value === 0 ? 0 : beyondCalendar();
      };
    },
    offsets: 'moments',
    range: ([value]) => value!,
  });
}

const real = defineCalendarCheck('realDate', false);
const realOrZero = defineCalendarCheck('realOrZeroDate', true);

/** For where the servers disagree on zero dates. */
export const requireReal = (value: Expr): Expr => real(value.type, value);

/** For where they disagree only on zero parts. */
export const requireRealOrZero = (value: Expr): Expr =>
  ('isUnchecked' in value.type ? real : realOrZero)(value.type, value);

/** A date or datetime. Text that differs from row to row is read as `fallback`. */
export function toTemporal(
  expr: Expr,
  context: Context,
  fallback: SqlType = datetimeType(digitsInText(expr, context)),
): Expr {
  if (isTemporal(expr.type)) return 'isUnchecked' in expr.type ? requireReal(asClock(expr)) : asClock(expr);
  if (isNullConstant(expr)) return constant(null, DATE);
  const text = dateText(expr, context);
  const literal = literalText(text);
  if (literal === undefined)
    return readMoment(
      expr.type.kind === 'integer' && fallback !== DATE ? datetimeType(0) : fallback,
      text,
      dayCheck(context),
    );
  const moment = parseRealMoment(literal);
  return moment ? momentConstant(moment) : decline('a constant is no date');
}

export const unitsPerDay = (type: SqlType): Expr =>
  scaled.integer(multiplyExact(SECONDS_PER_DAY, powerOfTen(heldScale(type))));

const dateOf = defineOperation('dateOf', {
  create: () => (value: Exact, unit: number) =>
    typeof value === 'number' ? Math.floor(value / unit) : Number(value / BigInt(unit)),
  inline: ([value, unit]) => `(${value} / ${unit}) | 0`,
  offsets: 'quotient',
  range: ([value, unit]) =>
    rangeOf(
      Math.max(0, Math.floor(value!.min / unit!.max) - 1),
      Math.min(LAST_DATE, Math.ceil(value!.max / unit!.min)),
    ),
});

export const dateIn = (moment: Expr): Expr =>
  moment.type.kind === 'date' ? moment : dateOf(DATE, moment, unitsPerDay(moment.type));

export const toDate = (expr: Expr, context: Context): Expr => dateIn(toTemporal(expr, context, DATE));

/** A date or datetime as a datetime with at least as many digits. */
export function widened(value: Expr, scale = heldScale(value.type)): Expr {
  const type = datetimeType(scale);
  if (value.type.kind === 'date') return scaled.multiply(type, value, unitsPerDay(type));
  return scale === heldScale(value.type) ? value : scaled.shift(type, value, scale - heldScale(value.type));
}
