/** Functions that take a part of a date or time. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { BIGINT, DATE, heldScale, INT, isTemporal } from '../../types.js';
import { dayNumber, dayOf, dayOfYear, daysInMonth, monthOf, packDate, yearOf } from '../../values/calendar.js';
import { rangeOf } from '../../values/exact.js';
import { isWords, parseMoment } from '../../values/temporal-text.js';
import type { Text } from '../../values/text.js';
import { weekdayOf, weekOf, yearWeekOf } from '../../values/weeks.js';
import { type Context, declineIfSource, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { toInteger } from '../to-number.js';
import { dateText, MICROSECOND_DIGITS, requireReal, temporalRange, toDate } from './conversions.js';
import { toTime } from './to-time.js';
import { defineOfDate } from './instants.js';

type Part = (value: Expr, context: Context) => Expr;

const { integer } = scaled;

function defineField(
  name: string,
  of: (date: number) => number,
  inline: (date: string) => string,
  most?: number,
): Part {
  const operation = defineOperation(name, {
    create: () => of,
    inline: ([date]) => inline(date!),
    range: ([date]) => (most ? rangeOf(0, most) : rangeOf(of(date!.min), of(date!.max))),
  });
  return (value, context) => operation(INT, toDate(value, context));
}

function defineCount(name: string, of: (date: number) => number, most: number): Part {
  const operation = defineOfDate(name, of, rangeOf(0, most));
  return (value, context) => operation(INT, toDate(value, context));
}

const year = defineField('year', yearOf, (date) => `${date} >> 9`);
const month = defineField('month', monthOf, (date) => `(${date} >> 5) & 15`, 12);
const day = defineField('day', dayOf, (date) => `${date} & 31`, 31);
const quarter: Part = (value, context) =>
  scaled.quotient(INT, scaled.add(INT, month(value, context), integer(2)), integer(3));

const weekNumber = defineOfDate('week', (date, mode) => weekOf(date, mode & 7), rangeOf(0, 53));
const yearWeek = defineOfDate('yearWeek', (date, mode) => yearWeekOf(date, mode & 7), rangeOf(0, 1e6 + 53));

function weekFunction(operation: typeof weekNumber, usual: (context: Context) => number): SqlFunction {
  return {
    arity: [1, 2],
    bind: ([value, given], context) => {
      if (given?.nullable) decline('the mode of a week may be NULL');
      const mode = given ? scaled.withinDigits(toInteger(given), 9) : integer(usual(context));
      return operation(INT, toDate(value!, context), mode);
    },
  };
}
const week = weekFunction(weekNumber, (context) => context.defaultWeekFormat);

/** These have the sign of a TIME. */
function clockPart(seconds: number, wrap?: number): Part {
  return (value) => {
    const time = toTime(value);
    const units = scaled.quotient(INT, time, integer(seconds * 10 ** heldScale(time.type)));
    return wrap ? scaled.remainder(INT, units, integer(wrap)) : units;
  };
}

const microsecond: Part = (value) => {
  const time = toTime(value);
  const scale = heldScale(time.type);
  return scaled.shift(INT, scaled.remainder(INT, time, integer(10 ** scale)), MICROSECOND_DIGITS - scale);
};

const FIELDS = {
  year,
  month,
  day,
  hour: clockPart(3600),
  minute: clockPart(60, 60),
  second: clockPart(1, 60),
  microsecond,
};
const FIELD_NAMES = Object.keys(FIELDS) as (keyof typeof FIELDS)[];

/** The fields from the first to the last that a unit such as DAY_MINUTE names. */
export function fieldsIn(unit: string): (keyof typeof FIELDS)[] {
  const [first, last = first] = unit.split('_').map((name) => (FIELD_NAMES as string[]).indexOf(name));
  return FIELD_NAMES.slice(first, last! + 1);
}

/** MariaDB's EXTRACT may read digits alone, or text that is no date, as a length of time. */
const notInterval = defineOperation('notInterval', {
  create: () => (text: Text) => {
    const spelling = text.toString('latin1');
    const isSure = isWords(spelling) || (/\d[-/]/.test(spelling) && parseMoment(spelling) !== null);
    return isSure ? text : decline('MariaDB may extract the days of a time');
  },
});

function daysOfText(arg: Expr, context: Context): Expr {
  if (arg.type.kind === 'integer') decline('MariaDB extracts the days of a time from a number');
  const text = dateText(arg, context);
  return day(notInterval(text.type, text), context);
}

/** `isColumn` says that the argument names a table's column. */
export function extract(unit: string, arg: Expr, isColumn: boolean, context: Context): Expr {
  if (unit === 'week') return week.bind([requireReal(toDate(arg, context))], context);
  if (unit === 'quarter') return quarter(arg, context);
  const fields = fieldsIn(unit);
  if (unit.startsWith('day_') && (arg.kind === 'constant' || !isTemporal(arg.type)))
    decline('a day and time are extracted from a constant or text');
  if (unit.startsWith('day_') && !isColumn && isMysql(context))
    declineIfSource(context, 'MySQL may drop the day that is extracted with the time of a computed value');
  if (unit === 'day' && !isMysql(context) && (arg.type.kind === 'string' || arg.type.kind === 'integer'))
    return daysOfText(arg, context);
  // In MariaDB the hours of a long TIME spill into days.
  const spills = (name: string): boolean => name === 'hour' && !isMysql(context);
  return fields
    .map((name) => (spills(name) ? clockPart(3600, 24) : FIELDS[name])(arg, context))
    .reduce((digits, field, i) =>
      scaled.add(BIGINT, scaled.shift(BIGINT, digits, fields[i] === 'microsecond' ? 6 : 2), field),
    );
}

const lastDay = defineOperation('lastDay', {
  create: () => (date: number) => {
    if (monthOf(date) === 0) return null;
    if (yearOf(date) === 0 || dayOf(date) === 0) decline('LAST_DAY in the year 0, or of the day 0');
    return packDate(yearOf(date), monthOf(date), daysInMonth(yearOf(date), monthOf(date)));
  },
  mayBeNull: () => true,
  range: () => temporalRange(DATE),
});

const size = (part: Part): SqlFunction => unary((value, context) => scaled.absolute(INT, part(value, context)));

/** From MySQL 8.1 on it is unsigned, so that taking a later year from it overflows. */
const yearAlone: Part = (value, context) => {
  const unsigned = isMysql(context) && !context.standalone && context.dialect.version >= 80100;
  return { ...year(value, context), type: { ...INT, unsigned } };
};

export const partFunctions: Record<string, SqlFunction> = {
  year: unary(yearAlone),
  quarter: unary(quarter),
  month: unary(month),
  day: unary(day),
  dayofmonth: unary(day),
  dayofyear: unary(defineCount('dayOfYear', dayOfYear, 366)),
  dayofweek: unary(defineCount('dayOfWeek', (date) => weekdayOf(dayNumber(date) + 1) + 1, 7)),
  weekday: unary(defineCount('weekday', (date) => weekdayOf(dayNumber(date)), 6)),
  week,
  weekofyear: unary((value, context) => week.bind([value, integer(3)], context)),
  yearweek: weekFunction(yearWeek, () => 0),
  hour: size(FIELDS.hour),
  minute: size(FIELDS.minute),
  second: size(FIELDS.second),
  microsecond: size(microsecond),
  last_day: unary((value, context) => lastDay(DATE, toDate(value, context))),
};
