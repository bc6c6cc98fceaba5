/** The present, and times counted from 1970. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { BIGINT, heldScale } from '../../types.js';
import { addExact, type Exact, rangeOf } from '../../values/exact.js';
import { literalText, toNumber } from '../conversions.js';
import { decimalType, isExactNumber, shownScale } from '../decimals.js';
import { constantInteger, type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { MICROSECOND_DIGITS, toDate, toTemporal, toTime } from './conversions.js';
import { dateFormat } from './format.js';
import { fromInstant, requireReal, toInstant, withDigits } from './instants.js';
import { offsetOf, sessionOffset } from './zones.js';

const WIDEST_MOVE = 27 * 3600;
const LAST_32_BIT_SECOND = 2 ** 31 - 1;

/** The last second that the source converts to and from a date, if we know it. */
function lastSecond(context: Context): number | undefined {
  const { version } = context.dialect;
  if (isMysql(context)) return version >= 80028 ? 32_536_771_199 : LAST_32_BIT_SECOND;
  return version < 110500 ? LAST_32_BIT_SECOND : undefined;
}

const plusSeconds = (instant: Expr, seconds: number, scale: number): Expr =>
  scaled.add(BIGINT, instant, scaled.integer(seconds * 10 ** scale));

function now(
  offset: (context: Context) => number,
  part: (value: Expr, context: Context) => Expr,
  most = 1,
): SqlFunction {
  return {
    arity: [0, most],
    bind: ([digits], context) => {
      const scale = digits ? constantInteger(digits, 'the digits of the current time') : 0;
      if (scale < 0 || scale > MICROSECOND_DIGITS) decline('the current time is asked for with too many digits');
      const instant = scaled.integer(Math.floor(context.statementTime() / 10 ** (MICROSECOND_DIGITS - scale)));
      return part(fromInstant(plusSeconds(instant, offset(context), scale), scale), context);
    },
  };
}

/** NULL for an instant that the source does not convert. */
const convertible = defineOperation('convertibleInstant', {
  create: () => (instant: Exact, unit: number, last: number, isSure: number) => {
    const seconds = Number(instant) / unit;
    if (seconds >= last + 1) return isSure ? null : decline('a time past 2038 is converted');
    return seconds < 0 ? null : instant;
  },
  mayBeNull: () => true,
  range: ([, unit, last]) => rangeOf(0, unit!.max * (last!.max + 1)),
});

function limits(scale: number, context: Context): Expr[] {
  const last = lastSecond(context);
  return [10 ** scale, last ?? LAST_32_BIT_SECOND, Number(last !== undefined)].map(scaled.integer);
}

function fromUnixTime([arg, format]: readonly Expr[], context: Context): Expr {
  const seconds = toNumber(arg!);
  const scale = shownScale(seconds.type);
  if (!isExactNumber(seconds.type) || scale > MICROSECOND_DIGITS)
    decline('FROM_UNIXTIME of a string, a DOUBLE or a long fraction');
  const instant = convertible(
    BIGINT,
    withDigits(seconds, heldScale(seconds.type), scale, context),
    ...limits(scale, context),
  );
  const local = fromInstant(plusSeconds(instant, sessionOffset(context), scale), scale);
  return format ? dateFormat(local, format, context) : local;
}

function unixTimestamp([arg]: readonly Expr[], context: Context): Expr {
  if (!arg) return scaled.integer(Math.floor(context.statementTime() / 1e6));
  const value = toTemporal(arg, context);
  const scale = heldScale(value.type);
  const instant = plusSeconds(toInstant(requireReal(value)), -sessionOffset(context), scale);
  const last = BigInt(lastSecond(context) ?? LAST_32_BIT_SECOND) * 10n ** BigInt(scale);
  return scaled.relabel(
    scale === 0 ? BIGINT : decimalType(12, scale),
    scaled.declineOutside(instant, 10 ** scale, addExact(last, 0)),
  );
}

/** A time that the source does not convert stays as it is. */
const moved = defineOperation('movedBetweenZones', {
  create: () => (local: Exact, from: number, to: number, unit: number, last: number, isSure: number) => {
    const seconds = Number(local) / unit - from;
    if (Math.abs(seconds) < 1 || Math.abs(seconds - last) < 1 || (seconds > last && !isSure)) {
      decline('CONVERT_TZ at the edge of the times that the source converts');
    }
    return seconds < 0 || seconds > last ? local : addExact(local, (to - from) * unit);
  },
  range: ([local, , , unit]) => rangeOf(local!.min - WIDEST_MOVE * unit!.max, local!.max + WIDEST_MOVE * unit!.max),
});

function convertZone([arg, ...zones]: readonly Expr[], context: Context): Expr {
  const offsets = zones.map(
    (zone) =>
      offsetOf(literalText(zone) ?? '', context) ?? decline('CONVERT_TZ with a zone that is not a constant offset'),
  );
  const value = toTemporal(arg!, context);
  const scale = heldScale(value.type);
  return fromInstant(moved(BIGINT, toInstant(value), ...offsets.map(scaled.integer), ...limits(scale, context)), scale);
}

const utc = (): number => 0;
const localNow = now(sessionOffset, (value) => value);

export const clockFunctions: Record<string, SqlFunction> = {
  now: localNow,
  current_timestamp: localNow,
  localtime: localNow,
  localtimestamp: localNow,
  curdate: now(sessionOffset, toDate, 0),
  current_date: now(sessionOffset, toDate, 0),
  curtime: now(sessionOffset, toTime),
  current_time: now(sessionOffset, toTime),
  utc_timestamp: now(utc, (value) => value),
  utc_date: now(utc, toDate, 0),
  utc_time: now(utc, toTime),
  from_unixtime: { arity: [1, 2], bind: fromUnixTime },
  unix_timestamp: { arity: [0, 1], bind: unixTimestamp },
  convert_tz: { arity: [3, 3], bind: convertZone },
};
