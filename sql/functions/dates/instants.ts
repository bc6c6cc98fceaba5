/** Dates as day numbers and datetimes as scaled seconds since 1970, in which they can be added and subtracted. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { BIGINT, DATE, heldScale, INT, isExactNumber } from '../../types.js';
import {
  dateOfDayNumber,
  dayNumber,
  dayOf,
  DAYS_PER_YEAR,
  EPOCH_DAY,
  FIRST_DAY,
  isRealDate,
  LAST_DAY,
  monthOf,
  packDate,
  SECONDS_PER_DAY,
  yearOf,
} from '../../values/calendar.js';
import { addExact, divideExact, type Exact, multiplyExact, type Range, rangeOf } from '../../values/exact.js';
import type { Moments } from '../../values/moments.js';
import { shownScale } from '../decimals.js';
import { type Context, defineOperation, isMysql, momentsOf } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import {
  beyondCalendar,
  datetimeType,
  MICROSECOND_DIGITS,
  requireReal,
  temporalRange,
  toDate,
  widened,
} from './conversions.js';

/** False for a zero month or day, which make most functions NULL. The servers differ on other unreal dates. */
export function isInCalendar(date: number): boolean {
  return isRealDate(date) || (monthOf(date) !== 0 && dayOf(date) !== 0 && beyondCalendar());
}

/** A function of a real date. */
export function defineOfDate(name: string, of: (date: number, option: number) => number, range: Range) {
  return defineOperation(name, {
    create: () => (date: number, option: number) => (isInCalendar(date) ? of(date, option) : null),
    mayBeNull: () => true,
    range: () => range,
  });
}

const toDays = defineOfDate('toDays', dayNumber, rangeOf(FIRST_DAY, LAST_DAY));
export const dayNumberOf = (date: Expr): Expr => toDays(INT, date);
export const toDayNumber = (value: Expr, context: Context): Expr => dayNumberOf(toDate(value, context));

const dateOfDay = (day: Exact): number | null =>
  day > LAST_DAY ? null : day < FIRST_DAY ? beyondCalendar() : dateOfDayNumber(day as number);

const fromDays = defineOperation('fromDays', {
  create: () => dateOfDay,
  mayBeNull: () => true,
  range: () => temporalRange(DATE),
});
export const dateOfDays = (day: Expr): Expr => fromDays(DATE, day);

export function instantOf(value: Exact, moments: Moments): Exact | null {
  const date = moments.dateOf(value);
  if (!isInCalendar(date)) return null;
  return addExact(multiplyExact(dayNumber(date) - EPOCH_DAY, moments.perDay), moments.timeOf(value));
}

export function datetimeAt(instant: Exact, moments: Moments): Exact | null {
  const { perDay } = moments;
  const rest = moments.timeOf(instant);
  const date = dateOfDay(Number(divideExact(instant, perDay)) + (rest < 0 ? EPOCH_DAY - 1 : EPOCH_DAY));
  return date && moments.at(date, rest < 0 ? rest + perDay : rest);
}

/** The day number that the servers give any date where they do not check it: 2024-03-00 is 2024-02-29. */
function countedDay(date: number): number {
  if (date === 0) return 0;
  if (yearOf(date) === 0) return beyondCalendar();
  // The month 0 is the 31 days before January.
  return monthOf(date) === 0 ? dayNumber(date + packDate(0, 1, 0)) - 31 : dayNumber(date);
}

const countedInstantOf = (value: Exact, moments: Moments): Exact =>
  addExact(multiplyExact(countedDay(moments.dateOf(value)) - EPOCH_DAY, moments.perDay), moments.timeOf(value));

function defineInstant(name: string, of: typeof instantOf) {
  return defineOperation(name, {
    create: (signature) => {
      const { given } = momentsOf(signature);
      return (value: Exact) => of(value, given);
    },
    mayBeNull: () => true,
    range: ([value], signature) => {
      const { given } = momentsOf(signature);
      const { min, max } = given.yearsIn(value!, 1);
      const days = [min, max + 1].map((year) => Math.max(0, Math.min(Math.round(year * DAYS_PER_YEAR), LAST_DAY + 1)));
      return rangeOf(...days.map((day) => (day - EPOCH_DAY) * given.perDay));
    },
    offsets: 'moments',
  });
}

const instant = defineInstant('toInstant', instantOf);
const countedInstant = defineInstant('toCountedInstant', countedInstantOf);

const datetime = defineOperation('fromInstant', {
  create: (signature) => {
    const { made } = momentsOf(signature);
    return (value: Exact) => datetimeAt(value, made);
  },
  mayBeNull: () => true,
  range: ([value], signature) => {
    const { made } = momentsOf(signature);
    const yearAt = (at: number): number => Math.floor((at / made.perDay + EPOCH_DAY) / DAYS_PER_YEAR);
    return made.rangeOfYears(rangeOf(yearAt(value!.min) - 1, yearAt(value!.max) + 1));
  },
  offsets: 'moments',
});

const DAYS_IN_ANY_MONTH = 28;

/** Takes a datetime and scaled seconds to add to it. Most rows stay in their month, and need no calendar. */
export const later = defineOperation('later', {
  create: (signature) => {
    const { given, made } = momentsOf(signature);
    return (value: Exact, amount: Exact) => {
      const date = given.dateOf(value);
      if (!isInCalendar(date)) return null;
      const time = addExact(given.timeOf(value), amount);
      if (typeof time !== 'number' || time < -(2 ** 52))
        return datetimeAt(addExact(instantOf(value, given)!, amount), made);
      const days = Math.floor(time / given.perDay);
      const day = dayOf(date) + days;
      const moved = day >= 1 && day <= DAYS_IN_ANY_MONTH ? date + days : dateOfDay(dayNumber(date) + days);
      return moved && made.at(moved, time - days * given.perDay);
    };
  },
  mayBeNull: () => true,
  range: ([value, amount], signature) => {
    const { given, made } = momentsOf(signature);
    const { min, max } = given.yearsIn(value!, 1);
    const perYear = given.perDay * DAYS_PER_YEAR;
    return made.rangeOfYears(rangeOf(min + Math.floor(amount!.min / perYear), max + Math.ceil(amount!.max / perYear)));
  },
  offsets: 'moments',
});

export const toInstant = (value: Expr, scale = heldScale(value.type)): Expr => instant(BIGINT, widened(value, scale));
/** For a function that counts on from zero parts. */
export const toCountedInstant = (value: Expr, scale: number): Expr =>
  countedInstant(BIGINT, widened('isUnchecked' in value.type ? requireReal(value) : value, scale));
export const fromInstant = (value: Expr, scale: number): Expr => datetime(datetimeType(scale), value);

function roundsFractions(context: Context): boolean {
  return isMysql(context)
    ? !context.sqlMode.includes('TIME_TRUNCATE_FRACTIONAL')
    : context.sqlMode.includes('TIME_ROUND_FRACTIONAL');
}

/** Scaled seconds with `from` digits, given `to` digits as the source would. */
export function withDigits(seconds: Expr, from: number, to: number, context: Context): Expr {
  if (to >= from || roundsFractions(context)) return scaled.shift(BIGINT, seconds, to - from);
  return scaled.roundings.towardZero(BIGINT, seconds, from - to);
}

/** A number given to `functionName` as scaled seconds, with the digits that it shows. */
export function shownSeconds(number: Expr, functionName: string, context: Context): { seconds: Expr; scale: number } {
  const scale = shownScale(number.type);
  if (!isExactNumber(number.type) || scale > MICROSECOND_DIGITS)
    decline(`${functionName} of a string, a DOUBLE or a long fraction`);
  return { seconds: withDigits(number, heldScale(number.type), scale, context), scale };
}

const rounded = defineOperation('roundedDatetime', {
  create: (signature) => {
    const { given, made } = momentsOf(signature);
    const [step, perSecond] = [given.perDay / made.perDay, made.perDay / SECONDS_PER_DAY];
    return (value: Exact) => {
      const [date, exactTime] = [given.dateOf(value), given.timeOf(value)];
      const time = Math.floor((exactTime + step / 2) / step);
      // The servers check the date only to carry into its seconds.
      if (time % perSecond === 0 && time * step > exactTime && !isRealDate(date)) beyondCalendar();
      if (time < made.perDay) return made.at(date, time);
      const next = dateOfDay(dayNumber(date) + 1);
      return next && made.at(next, 0);
    };
  },
  mayBeNull: () => true,
  range: ([value], signature) => {
    const { given, made } = momentsOf(signature);
    return made.rangeOfYears(given.yearsIn(value!, 1));
  },
  offsets: 'moments',
});

/** A date or datetime as a DATETIME(`scale`). */
export function toDatetime(value: Expr, scale: number, context: Context): Expr {
  const own = heldScale(value.type);
  if (scale >= own) return widened(value, scale);
  if (!roundsFractions(context)) return scaled.roundings.towardZero(datetimeType(scale), value, own - scale);
  return rounded(datetimeType(scale), value);
}
