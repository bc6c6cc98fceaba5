/** Dates and times to and from counts of days and seconds. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { BIGINT, DATE, heldScale, isExactNumber } from '../../types.js';
import {
  dayNumber,
  EPOCH_DAY,
  FIRST_DAY,
  fullYear,
  LAST_DAY,
  packDate,
  SECONDS_PER_DAY,
} from '../../values/calendar.js';
import { type Exact, rangeOf } from '../../values/exact.js';
import { withSureSign } from '../comparisons.js';
import { comingOutEven, hasHiddenDigits, secondsType } from '../decimals.js';
import { binary, type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { toInteger, toNumber } from '../to-number.js';
import { LONGEST_TIME, temporalRange, timeType, toTemporal } from './conversions.js';
import { clippedTime, toShownTime } from './to-time.js';
import { dateOfDays, shownSeconds, toDayNumber, toInstant } from './instants.js';

const nineDigits = (value: Expr): Expr => scaled.withinDigits(toInteger(value), 9);

function secondsToTime(arg: Expr, context: Context): Expr {
  // MySQL keeps six digits of a quotient here, and then cuts or rounds them by its plan.
  const number =
    isMysql(context) && !context.standalone ? comingOutEven(toNumber(arg)) : withSureSign(toNumber(arg), context);
  const { seconds, scale } = shownSeconds(number, 'SEC_TO_TIME', context);
  const signed = hasHiddenDigits(number) ? scaled.withoutNegativeZero(seconds, number) : seconds;
  return clippedTime(scaled.withinDigits(signed, 17), scale, context);
}

function timeToSeconds(arg: Expr, context: Context): Expr {
  const time = toShownTime(arg, context);
  const scale = heldScale(time.type);
  if (scale > 0 && !isMysql(context)) return scaled.relabel(secondsType(10, scale), time);
  return scaled.roundings.towardZero(BIGINT, time, scale);
}

const timeFromParts = defineOperation('makeTime', {
  create: ({ type }) => {
    const unit = 10 ** heldScale(type);
    return (hours: number, minutes: number, seconds: Exact) => {
      if (minutes < 0 || minutes > 59 || seconds < 0 || seconds >= 60 * unit) return null;
      const size = (Math.abs(hours) * 3600 + minutes * 60) * unit + Number(seconds);
      if (size > LONGEST_TIME * unit && unit > 1) decline('the servers clip the fraction of a long time differently');
      return (hours < 0 ? -1 : 1) * Math.min(size, LONGEST_TIME * unit);
    };
  },
  mayBeNull: () => true,
  range: (_, { type }) => temporalRange(type),
});

function makeTime([hours, minutes, given]: readonly Expr[], context: Context): Expr {
  if (!isExactNumber(given!.type)) decline('MAKETIME with seconds that are not an exact number');
  const { seconds, scale } = shownSeconds(comingOutEven(toNumber(given!)), 'MAKETIME', context);
  const parts = [nineDigits(hours!), nineDigits(minutes!), scaled.withinDigits(seconds, 9 + scale)];
  return timeFromParts(timeType(scale), ...parts);
}

const nthDayOfYear = defineOperation('nthDayOfYear', {
  create: () => (year: number, day: number) =>
    year < 0 || year > 9999 || day <= 0
      ? null
      : dayNumber(packDate(year < 100 ? fullYear(year) : year, 1, 1)) + day - 1,
  mayBeNull: () => true,
  range: () => rangeOf(FIRST_DAY, LAST_DAY + 1e9),
});

export const dateCountFunctions: Record<string, SqlFunction> = {
  to_days: unary(toDayNumber),
  from_days: unary((day) =>
    scaled.relabel(DATE, dateOfDays(scaled.declineOutside(toInteger(day), FIRST_DAY, LAST_DAY))),
  ),
  to_seconds: unary((value, context) => {
    const moment = toTemporal(value, context);
    const seconds = scaled.roundings.down(BIGINT, toInstant(moment), heldScale(moment.type));
    return scaled.add(BIGINT, seconds, scaled.integer(EPOCH_DAY * SECONDS_PER_DAY));
  }),
  sec_to_time: unary(secondsToTime),
  time_to_sec: unary(timeToSeconds),
  maketime: { arity: [3, 3], bind: makeTime },
  makedate: binary((year, day) => dateOfDays(nthDayOfYear(BIGINT, nineDigits(year), nineDigits(day)))),
};
