/** Sums and differences of dates, times and periods, and the casts that are written as functions. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { BIGINT, heldScale, INT, isTemporal } from '../../types.js';
import { dayOf, fullYear, monthOf, SECONDS_PER_DAY, yearOf } from '../../values/calendar.js';
import { addExact, type Exact, multiplyExact, rangeOf } from '../../values/exact.js';
import { parseMoment, parseTime } from '../../values/temporal-text.js';
import { binary, type Context, defineOperation, isMysql, momentsOf, type SqlFunction, unary } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { requireOneKind, toInteger } from '../to-number.js';
import { MICROSECOND_DIGITS, requireRealOrZero, timeType, toDate, toTemporal, widened } from './conversions.js';
import { clippedTime, toShownTime, toTime } from './to-time.js';
import { isInCalendar, toCountedInstant, toDayNumber, toInstant } from './instants.js';
import { addInterval, addSeconds, MICROSECONDS_IN, MONTHS_IN } from './intervals.js';
import { castingDate } from './zero-dates.js';

const { integer } = scaled;
const finestScale = (values: readonly Expr[]): number => Math.max(...values.map(({ type }) => heldScale(type)));

const EVEN_MONTH_DAYS = 32;
/** Counting from a recent year keeps recent times safe integers. */
const evenDaysBefore = (year: number): number => (year - 2000) * 12 * EVEN_MONTH_DAYS;

/** Time as if all months were equally long, so that differences divide into whole months. */
const inEvenMonths = defineOperation('inEvenMonths', {
  create: (signature) => {
    const { given } = momentsOf(signature);
    return (value: Exact) => {
      const date = given.dateOf(value);
      const day = evenDaysBefore(yearOf(date)) + (monthOf(date) - 1) * EVEN_MONTH_DAYS + dayOf(date);
      return isInCalendar(date) ? addExact(multiplyExact(day, given.perDay), given.timeOf(value)) : null;
    };
  },
  mayBeNull: () => true,
  range: ([value], signature) => {
    const { given } = momentsOf(signature);
    const { min, max } = given.yearsIn(value!);
    return rangeOf(evenDaysBefore(min) * given.perDay, evenDaysBefore(max + 1) * given.perDay);
  },
  offsets: 'moments',
});

function timestampDifference([unitName, ...ends]: readonly Expr[], context: Context): Expr {
  const unit = literalText(unitName!)!;
  const values = ends.map((end) => toTemporal(end, context));
  const scale = unit === 'microsecond' ? MICROSECOND_DIGITS : finestScale(values);
  const perDay = SECONDS_PER_DAY * 10 ** scale;
  const months = MONTHS_IN[unit];
  const [from, to] = values.map((value) =>
    months ? inEvenMonths(BIGINT, widened(value, scale)) : toInstant(value, scale),
  );
  const size = months ? months * EVEN_MONTH_DAYS * perDay : MICROSECONDS_IN[unit]! / 10 ** (MICROSECOND_DIGITS - scale);
  return scaled.quotient(BIGINT, scaled.subtract(BIGINT, to!, from!), integer(size));
}

/** Text is a time or a date by its spelling, which must be known beforehand. */
function timeOrDate(value: Expr, context: Context): Expr {
  if (value.type.kind === 'time' || isTemporal(value.type)) return value;
  const text = literalText(value) ?? '';
  if (parseTime(text)) return toTime(value);
  const isMoment = text.includes(':') && parseMoment(text) !== null;
  return isMoment ? toTemporal(value, context) : decline('a value may be either a time or a date');
}

function timeDifference(later: Expr, earlier: Expr, context: Context): Expr {
  const values = [later, earlier].map((value) => timeOrDate(value, context));
  values.forEach(requireOneKind);
  if (values[0]!.type.kind !== values[1]!.type.kind) decline('TIMEDIFF of values of different types');
  const scale = finestScale(values);
  const [to, from] = values.map((value) =>
    value.type.kind === 'time'
      ? scaled.shift(BIGINT, value, scale - heldScale(value.type))
      : toCountedInstant(value, scale),
  );
  return clippedTime(scaled.subtract(BIGINT, to!, from!), scale, context);
}

function plusTime(start: Expr, amount: Expr, sign: 1 | -1, context: Context): Expr {
  const time = timeOrDate(amount, context);
  if (time.type.kind !== 'time' || (start.type.kind !== 'time' && start.type.kind !== 'datetime')) {
    decline('a time is added to something other than a TIME or DATETIME');
  }
  // Whether the servers count on from a zero month or day depends on the function around this one.
  const from = start.type.kind === 'time' ? start : requireRealOrZero(start);
  return addSeconds(from, scaled.multiply(BIGINT, time, integer(sign)), heldScale(time.type));
}

function timestamp([arg, time]: readonly Expr[], context: Context): Expr {
  const value = castingDate(arg!, context, (date) => widened(toTemporal(date, context)));
  return time ? plusTime(value, time, 1, context) : value;
}

const monthsOfPeriod = defineOperation('monthsOfPeriod', {
  create: () => (period: number) => {
    const [year, month] = [Math.floor(period / 100), period % 100];
    if (month < 1 || month > 12) decline('a period names no month');
    return (year < 100 ? fullYear(year) : year) * 12 + month - 1;
  },
  range: () => rangeOf(0, 1e6),
});
const months = (period: Expr): Expr => monthsOfPeriod(INT, scaled.withinDigits(toInteger(period), 6));

function addToPeriod(period: Expr, count: Expr): Expr {
  const total = scaled.declineOutside(scaled.add(BIGINT, months(period), toInteger(count)), 100 * 12, 10_000 * 12 - 1);
  const year = scaled.shift(BIGINT, scaled.quotient(BIGINT, total, integer(12)), 2);
  const month = scaled.add(BIGINT, scaled.remainder(BIGINT, total, integer(12)), integer(1));
  return scaled.add(BIGINT, year, month);
}

function addMonths(start: Expr, count: Expr, context: Context): Expr {
  if (isMysql(context) || context.dialect.version < 100601) decline('ADD_MONTHS is not supported');
  return addInterval(start, count, 'month', 1, context);
}

export const dateArithmeticFunctions: Record<string, SqlFunction> = {
  date: unary((arg, context) => castingDate(arg, context, (value) => toDate(value, context))),
  time: unary((value, context) => {
    const time = toShownTime(value, context);
    return scaled.relabel(timeType(heldScale(time.type)), time);
  }),
  timestamp: { arity: [1, 2], bind: timestamp },
  datediff: binary((later, earlier, context) =>
    scaled.subtract(BIGINT, toDayNumber(later, context), toDayNumber(earlier, context)),
  ),
  timestampdiff: { arity: [3, 3], bind: timestampDifference },
  timediff: binary(timeDifference),
  addtime: binary((start, time, context) => plusTime(start, time, 1, context)),
  subtime: binary((start, time, context) => plusTime(start, time, -1, context)),
  add_months: binary(addMonths),
  period_add: binary(addToPeriod),
  period_diff: binary((later, earlier) => scaled.subtract(BIGINT, months(later), months(earlier))),
};
