/** Conversions to a TIME. */
import { decline } from '../../errors.js';
import { constant, type Expr, isNullConstant, literalText } from '../../expression.js';
import { BIGINT, heldScale, isTemporal } from '../../types.js';
import { type Exact } from '../../values/exact.js';
import { isWords, parseTime, secondsOfDigits } from '../../values/temporal-text.js';
import { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { defineReader } from './text-readers.js';
import { asClock } from './timestamps.js';
import {
  MICROSECOND_DIGITS,
  LONGEST_TIME,
  timeType,
  temporalRange,
  withFraction,
  parseRealMoment,
  requireShownDate,
  isPlainInteger,
  requireVarying,
  digitsInText,
  unitsPerDay,
  widened,
} from './conversions.js';

function timeValue(text: string, scale: number): Exact {
  const time = parseTime(text);
  if (time) return time.sign * Number(withFraction(time.seconds, time.fraction, scale)) + 0;
  const { seconds, fraction } = clockIn(text);
  return withFraction(seconds, fraction, scale);
}

const clockIn = (text: string) =>
  parseTime(text) ??
  (/^\d{4}-.* .*:.*:/.test(text) ? parseRealMoment(text)?.clock : undefined) ??
  decline('a time is not spelled hh:mm:ss');

const readTime = defineReader('readTime', {
  create:
    ({ type }) =>
    (text: Text) => {
      const spelling = text.toString('latin1');
      return isWords(spelling) ? null : timeValue(spelling, heldScale(type));
    },
  mayBeNull: () => true,
  range: (_, { type }) => temporalRange(type),
});

const timeOfDigits = defineReader('timeOfDigits', {
  create: () => (number: Exact) => secondsOfDigits(Number(number)),
  mayBeNull: () => true,
  range: (_, { type }) => temporalRange(type),
});

/** A TIME, or the time of day of a date or datetime. */
export function toTime(expr: Expr): Expr {
  const { type } = expr;
  if (type.kind === 'time') return expr;
  if (isNullConstant(expr)) return constant(null, timeType(0));
  if (isTemporal(type)) return scaled.remainder(timeType(heldScale(type)), widened(asClock(expr)), unitsPerDay(type));
  if (isPlainInteger(type)) {
    const time = timeOfDigits(timeType(0), expr);
    return isNullConstant(time) ? decline('a constant is no time') : time;
  }
  if (type.kind !== 'string' || type.isJson) return decline(`a ${type.kind} is used as a time`);
  const literal = literalText(expr);
  requireVarying(expr);
  requireShownDate(expr);
  return readTime(timeType(literal === undefined ? MICROSECOND_DIGITS : clockIn(literal).fraction.length), expr);
}

/** As `toTime`, for where the digits that the source allows for in text show in the result. */
export function toShownTime(expr: Expr, context: Context): Expr {
  const time = toTime(expr);
  const isVaryingText = expr.type.kind === 'string' && expr.kind !== 'constant';
  return isVaryingText ? readTime(timeType(digitsInText(expr, context)), expr) : time;
}

/** Scaled seconds as a TIME. It declines a longer one, which the servers clip or make NULL. */
export function secondsAsTime(seconds: Expr, scale: number): Expr {
  const most = LONGEST_TIME * 10 ** scale;
  return scaled.relabel(timeType(scale), scaled.declineOutside(scaled.relabel(BIGINT, seconds), -most, most));
}

/** Declines a TIME in whole seconds that would not sort as its text does. */
export const orderedAsText = (time: Expr): Expr => scaled.declineOutside(time, 0, 100 * 3600 - 1);

const clipped = defineOperation('clippedTime', {
  create: () => (seconds: Exact, most: number) => Math.max(-most, Math.min(Number(seconds), most)),
  range: (_, { type }) => temporalRange(type),
});

/** Scaled seconds as the nearest TIME. MariaDB's longest ends in a fraction of nines. */
export function clippedTime(seconds: Expr, scale: number, context: Context): Expr {
  const unit = 10 ** scale;
  return clipped(timeType(scale), seconds, scaled.integer(LONGEST_TIME * unit + (isMysql(context) ? 0 : unit - 1)));
}
