/** The present, and times counted from 1970. */
import { decline, required } from '../../errors.js';
import { constant, type Expr, literalText } from '../../expression.js';
import { BIGINT, COERCIBILITY, heldScale, type StringType } from '../../types.js';
import { SECONDS_PER_DAY } from '../../values/calendar.js';
import { addExact, type Exact, rangeOf } from '../../values/exact.js';
import { LAST_32_BIT_SECOND, offsetAt, type ZoneRules } from '../../values/zone.js';
import { withSureSign } from '../comparisons.js';
import { choose } from '../conditionals.js';
import { comingOutEven, secondsType } from '../decimals.js';
import { isNull, predicate } from '../logic.js';
import { constantInteger, type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import * as scaled from '../scaled-integers.js';
import { toDecimal, toNumber } from '../to-number.js';
import { MICROSECOND_DIGITS, requireReal, toDate, toTemporal } from './conversions.js';
import { toTime } from './to-time.js';
import { dateFormat } from './format.js';
import { fromInstant, shownSeconds, toInstant } from './instants.js';
import { asStored } from './timestamps.js';
import {
  findZone,
  fromLocal,
  movedRange,
  offsetOfLocal,
  rulesOf,
  sessionZone,
  toLocal,
  UTC,
  wholeSeconds,
} from './zones.js';

/** The last second that the source converts to and from a date, if we know it. */
function lastSecond(context: Context): number | undefined {
  const { version } = context.dialect;
  if (isMysql(context)) return version >= 80028 ? 32_536_771_199 : LAST_32_BIT_SECOND;
  return version < 110500 ? LAST_32_BIT_SECOND : undefined;
}

function now(zone: (context: Context) => Expr, part: (value: Expr, context: Context) => Expr, most = 1): SqlFunction {
  return {
    arity: [0, most],
    bind: ([digits], context) => {
      const scale = digits ? constantInteger(digits, 'the digits of the current time') : 0;
      if (scale < 0 || scale > MICROSECOND_DIGITS) decline('the current time is asked for with too many digits');
      const instant = scaled.integer(Math.floor(context.statementTime() / 10 ** (MICROSECOND_DIGITS - scale)));
      return part(fromInstant(toLocal(instant, scale, zone(context)), scale), context);
    },
  };
}

/** NULL for an instant that the source does not convert. */
const convertible = defineOperation('convertibleInstant', {
  create: () => (instant: Exact, unit: number, last: number, isSure: number) => {
    if (instant >= (last + 1) * unit) return isSure ? null : decline('a time past 2038 is converted');
    return instant < 0 ? null : instant;
  },
  mayBeNull: () => true,
  range: ([instant, unit, last]) =>
    rangeOf(...[instant!.min, instant!.max].map((bound) => Math.max(0, Math.min(bound, unit!.max * (last!.max + 1))))),
});

function limits(scale: number, context: Context): Expr[] {
  const last = lastSecond(context);
  return [10 ** scale, last ?? LAST_32_BIT_SECOND, Number(last !== undefined)].map(scaled.integer);
}

function fromUnixTime([arg, format]: readonly Expr[], context: Context): Expr {
  // MariaDB shows a fraction from text only in the rows that have one.
  const isRead = arg!.type.kind === 'string' && (isMysql(context) || format !== undefined);
  const given = isRead ? scaled.withinDigits(toDecimal(arg!, MICROSECOND_DIGITS, 'exactly'), 18) : toNumber(arg!);
  // The servers see more digits of a quotient here than it shows.
  const number = context.standalone ? given : comingOutEven(withSureSign(given, context));
  const { seconds, scale } = shownSeconds(number, 'FROM_UNIXTIME', context);
  const instant = convertible(BIGINT, seconds, ...limits(scale, context));
  const local = fromInstant(toLocal(instant, scale, sessionZone(context)), scale);
  return format ? dateFormat(local, format, context) : local;
}

/** MariaDB gives 0 or NULL for a zero TIMESTAMP, by whether its plan reads it straight from a table. */
const hasSureZero = ({ type }: Expr, context: Context): boolean => isMysql(context) || !('isTimestamp' in type);

function unixTimestamp([arg]: readonly Expr[], context: Context): Expr {
  if (!arg) return scaled.integer(Math.floor(context.statementTime() / 1e6));
  const stored = asStored(arg);
  const value = toTemporal(stored, context);
  const scale = heldScale(value.type);
  const local = toInstant(hasSureZero(value, context) ? value : requireReal(value));
  const instant = fromLocal(local, scale, stored === arg ? sessionZone(context) : UTC);
  const type = scale === 0 ? BIGINT : secondsType(12, scale);
  if (!isMysql(context)) return convertible(type, instant, ...limits(scale, context));
  // MySQL gives 0 for what is no date or out of range, as the first second is.
  const seconds = convertible(BIGINT, instant, ...limits(scale, context));
  const counts = predicate('>=', [seconds, scaled.integer(10 ** scale)]);
  const result = choose([counts, isNull(stored)], [seconds, constant(null, BIGINT), scaled.integer(0)]);
  return scaled.relabel({ ...type, ...(scale > 0 && { mayBeCut: true }) }, result);
}

/** A time that the source does not convert stays as it is. */
const moved = defineOperation('movedBetweenZones', {
  create: ({ args }) => {
    const [from, to] = args.slice(-2).map(rulesOf) as [ZoneRules, ZoneRules];
    return (local: Exact, unit: number, last: number, isSure: number) => {
      const shown = wholeSeconds(local, unit);
      if (isSure && shown > last + SECONDS_PER_DAY) return local;
      const offset = offsetOfLocal(from, shown);
      const seconds = shown - offset;
      if (seconds > last && !isSure) decline('a time past 2038 is converted');
      return seconds < 1 || seconds > last ? local : addExact(local, (offsetAt(to, seconds) - offset) * unit);
    };
  },
  range: ([local, unit]) => movedRange(local!, unit!),
});

function convertZone([arg, ...names]: readonly Expr[], context: Context): Expr {
  const zones = names.map((name) =>
    required(findZone(literalText(name) ?? decline('CONVERT_TZ with a zone that is not a constant'), context)),
  );
  const value = toTemporal(arg!, context);
  const scale = heldScale(value.type);
  return fromInstant(moved(BIGINT, toInstant(value), ...limits(scale, context), ...zones), scale);
}

const VARIABLE: StringType = {
  kind: 'string',
  collation: 'utf8mb3_general_ci',
  length: 64,
  coercibility: COERCIBILITY.system,
};
const utc = (): Expr => UTC;
const localNow = now(sessionZone, (value) => value);

export const clockFunctions: Record<string, SqlFunction> = {
  now: localNow,
  current_timestamp: localNow,
  localtime: localNow,
  localtimestamp: localNow,
  curdate: now(sessionZone, toDate, 0),
  current_date: now(sessionZone, toDate, 0),
  curtime: now(sessionZone, toTime),
  current_time: now(sessionZone, toTime),
  utc_timestamp: now(utc, (value) => value),
  utc_date: now(utc, toDate, 0),
  utc_time: now(utc, toTime),
  from_unixtime: { arity: [1, 2], bind: fromUnixTime },
  unix_timestamp: { arity: [0, 1], bind: unixTimestamp },
  '@@time_zone': { arity: [0, 0], bind: (_, { timeZone }) => constant(Buffer.from(timeZone), VARIABLE) },
  convert_tz: { arity: [3, 3], bind: convertZone },
};
