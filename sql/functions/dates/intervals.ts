/** `date + INTERVAL amount unit`. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { BIGINT, heldScale, INT, isExactNumber } from '../../types.js';
import { dayOf, daysInMonth, monthOf, packDate, SECONDS_PER_DAY, yearOf } from '../../values/calendar.js';
import { addExact, type Exact, multiplyExact, rangeOf } from '../../values/exact.js';
import { LONGEST_SPELLING } from '../../values/spell.js';
import type { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { choose } from '../conditionals.js';
import { hasHiddenDigits } from '../decimals.js';
import { type Context, defineOperation, isMysql, momentsOf } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { numericSource, toDecimal, toInteger } from '../to-number.js';
import { newText, toText } from '../to-text.js';
import {
  beyondCalendar,
  dateText,
  datetimeType,
  dayCheck,
  digitsInText,
  MICROSECOND_DIGITS,
  parseRealMoment,
  requireReal,
  toDate,
  toTemporal,
  widened,
} from './conversions.js';
import { secondsAsTime } from './to-time.js';
import { dateOfDays, dayNumberOf, isInCalendar, later } from './instants.js';
import { fieldsIn } from './parts.js';

export const MONTHS_IN: Record<string, number | undefined> = { year: 12, quarter: 3, month: 1 };
export const MICROSECONDS_IN: Record<string, number | undefined> = {
  week: 7e6 * SECONDS_PER_DAY,
  day: 1e6 * SECONDS_PER_DAY,
  hour: 3600e6,
  minute: 60e6,
  second: 1e6,
  microsecond: 1,
};
/** Past this the servers wrap or clip an interval, each in its own way. */
const LONGEST_INTERVAL = 2 ** 31 - 1;

/** Whole months or days, or seconds with `scale` digits. */
interface Span {
  readonly of: 'months' | 'days' | 'seconds';
  readonly count: Expr;
  readonly scale: number;
}

const times = (count: Expr, factor: number): Expr =>
  factor === 1 ? count : scaled.multiply(BIGINT, count, scaled.integer(factor));

function simpleSpan(amount: Expr, unit: string): Span {
  if (unit === 'microsecond')
    return { of: 'seconds', count: scaled.withinDigits(toInteger(amount), 15), scale: MICROSECOND_DIGITS };
  if (unit === 'second' && amount.type.kind !== 'integer' && amount.type.kind !== 'null') {
    const { type } = numericSource(amount);
    const scale = isExactNumber(type) ? heldScale(type) : MICROSECOND_DIGITS;
    if (scale > MICROSECOND_DIGITS || hasHiddenDigits(amount)) decline('an interval has a long fraction of a second');
    return { of: 'seconds', count: scaled.withinDigits(toDecimal(amount, scale, 'exactly'), 9 + scale), scale };
  }
  const count = scaled.declineOutside(toInteger(amount), -LONGEST_INTERVAL, LONGEST_INTERVAL);
  const months = MONTHS_IN[unit];
  if (months) return { of: 'months', count: times(count, months), scale: 0 };
  const seconds = MICROSECONDS_IN[unit]! / 1e6;
  const inDays = seconds >= SECONDS_PER_DAY;
  return {
    of: inDays ? 'days' : 'seconds',
    count: times(count, inDays ? seconds / SECONDS_PER_DAY : seconds),
    scale: 0,
  };
}

/** Such as '1 2:30' DAY_MINUTE. Fields that are left out are the first ones. */
function compoundSpan(amount: Expr, unit: string, context: Context): Span {
  const text = literalText(toText(amount, context)) ?? '';
  const fields = fieldsIn(unit).reverse();
  const numbers = /^-?\d{1,6}([ :.-]\d{1,6})*$/.test(text) ? text.match(/\d+/g)!.reverse() : [];
  if (numbers.length === 0 || numbers.length > fields.length)
    decline(`an interval in ${unit.toUpperCase()} is not a plain constant`);
  const scale = fields[0] === 'microsecond' ? MICROSECOND_DIGITS : 0;
  if (scale > 0) numbers[0] = numbers[0]!.padEnd(scale, '0');
  const count = numbers.reduce<Exact>((sum, number, i) => {
    const size = MONTHS_IN[fields[i]!] ?? MICROSECONDS_IN[fields[i]!]! / 10 ** (MICROSECOND_DIGITS - scale);
    return addExact(sum, multiplyExact(Number(number), text.startsWith('-') ? -size : size));
  }, 0);
  return { of: unit === 'year_month' ? 'months' : 'seconds', count: scaled.integer(count), scale };
}

const addMonths = defineOperation('addMonths', {
  create: (signature) => {
    const { given, made } = momentsOf(signature);
    return (value: Exact, months: number) => {
      const date = given.dateOf(value);
      if (!isInCalendar(date)) return null;
      const total = yearOf(date) * 12 + monthOf(date) - 1 + months;
      const year = Math.floor(total / 12);
      if (year < 1 || year > 9999) return year < 1 ? beyondCalendar() : null;
      const month = (total % 12) + 1;
      const moved = packDate(year, month, Math.min(dayOf(date), daysInMonth(year, month)));
      return made.at(moved, given.timeOf(value));
    };
  },
  mayBeNull: () => true,
  range: ([value, months], signature) => {
    const { given, made } = momentsOf(signature);
    const { min, max } = given.yearsIn(value!);
    return made.rangeOfYears(rangeOf(min + Math.floor(months!.min / 12), max + Math.ceil(months!.max / 12)));
  },
  offsets: 'moments',
});

/** `seconds` has `digits` digits. Adds it to a date, datetime or time. */
export function addSeconds(value: Expr, seconds: Expr, digits: number): Expr {
  const own = heldScale(value.type);
  const scale = Math.max(own, digits);
  const amount = scaled.shift(BIGINT, seconds, scale - digits);
  if (value.type.kind !== 'time') return later(datetimeType(scale), widened(value, scale), amount);
  const sum = scaled.add(BIGINT, scaled.shift(BIGINT, value, scale - own), amount);
  return scaled.withoutNegativeZero(secondsAsTime(sum, scale), value);
}

function addSpan(value: Expr, { of, count, scale }: Span): Expr {
  if (of === 'seconds') return addSeconds(value, count, scale);
  if (of === 'months')
    return addMonths(value.type.kind === 'date' ? value.type : datetimeType(heldScale(value.type)), value, count);
  if (value.type.kind === 'date') return dateOfDays(scaled.add(BIGINT, dayNumberOf(value), count));
  return addSeconds(value, times(count, SECONDS_PER_DAY), 0);
}

const hasClock = defineOperation('hasClock', {
  create: () => (text: Text, checksDays: number) => {
    const clock = parseRealMoment(text.toString('latin1'), checksDays === 1)?.clock;
    return clock?.fraction ? decline('date arithmetic on text with a fraction') : Number(clock !== undefined);
  },
  range: () => rangeOf(0, 1),
});

/** The result is text too: a date or a datetime, row by row. */
function addToText(start: Expr, span: Span, context: Context): Expr {
  if (span.scale > 0) decline('date arithmetic on text with a fraction');
  const text = start.type.kind === 'null' ? toText(start, context) : dateText(start, context);
  if (collationOf(text.type).charset === 'binary') decline('date arithmetic on a binary string');
  const scale = isMysql(context) || start.kind === 'constant' ? 0 : digitsInText(start, context);
  const [moment, date] = [toTemporal(start, context, datetimeType(scale)), toDate(start, context)];
  const starts = [moment, span.of === 'seconds' ? widened(date, heldScale(moment.type)) : date];
  const results = starts.map((value) => toText(addSpan(value, span), context));
  const test = hasClock(INT, text, dayCheck(context));
  const result = test.kind === 'constant' ? results[test.value ? 0 : 1]! : choose([test], results);
  return {
    ...result,
    type: { ...newText(LONGEST_SPELLING, context), asNumber: 'unknown', ...(scale === 0 && { showsNoDecimals: true }) },
  };
}

export function addInterval(start: Expr, amount: Expr, unit: string, sign: 1 | -1, context: Context): Expr {
  const unsigned = unit.includes('_') ? compoundSpan(amount, unit, context) : simpleSpan(amount, unit);
  const span = { ...unsigned, count: times(unsigned.count, sign) };
  const { kind } = start.type;
  if (kind === 'date' || kind === 'datetime')
    return addSpan('isUnchecked' in start.type ? requireReal(start) : start, span);
  if (kind !== 'time') return addToText(start, span, context);
  return span.of === 'seconds' && !unit.startsWith('day') ? addSpan(start, span) : decline('days are added to a TIME');
}
