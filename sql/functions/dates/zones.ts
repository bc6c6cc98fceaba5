/** Time zones. Only fixed offsets are served: a named zone's rules are in the source's own tables, which we lack. */
import { decline } from '../../errors.js';
import { type Call, constant, type Expr } from '../../expression.js';
import { heldScale, type SqlType } from '../../types.js';
import { isRealDate, SECONDS_PER_DAY, yearOf } from '../../values/calendar.js';
import { divideExact, type Exact, rangeOf } from '../../values/exact.js';
import { type Context, defineOperation } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { temporalRange } from './conversions.js';
import { datetimeAt, instantOf } from './instants.js';

const OFFSET = /^([+-])(\d\d?):([0-5]\d)$/;
/** The offsets that every version of both servers takes. */
const [WESTMOST, EASTMOST] = [-13 * 3600 + 60, 13 * 3600];

/** Seconds east of UTC, or undefined for any other kind of zone. */
export function offsetOf(zone: string, { systemTimeZone }: Context): number | undefined {
  if (zone.toUpperCase() === 'SYSTEM') return systemTimeZone === 'UTC' ? 0 : undefined;
  const [, sign, hours, minutes] = OFFSET.exec(zone) ?? [];
  const offset = (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes)) + 0;
  return offset >= WESTMOST && offset <= EASTMOST ? offset : undefined;
}

/** A session can only be in a named zone that the source knows, so there the name UTC can be trusted. */
function ownOffset(context: Context): number | undefined {
  return /^(etc\/)?(utc|gmt)$/i.test(context.timeZone) ? 0 : offsetOf(context.timeZone, context);
}

const NO_OFFSET = "the session's time zone is neither UTC nor a fixed offset";

export const sessionOffset = (context: Context): number => ownOffset(context) ?? decline(NO_OFFSET);

function shifted(value: Exact, seconds: number, type: SqlType): Exact {
  const unit = 10 ** heldScale(type);
  const perDay = SECONDS_PER_DAY * unit;
  return value === 0 ? 0 : datetimeAt(Number(instantOf(value, perDay)) + seconds * unit, perDay)!;
}

const inZone = defineOperation('inZone', {
  create:
    ({ type }) =>
    (value: Exact, seconds: number) =>
      shifted(value, seconds, type),
  range: (_, { type }) => rangeOf(0, temporalRange(type).max),
});

/** A stored TIMESTAMP in local time, or the reason why that is not known. */
export function inSessionZone(value: Expr, context: Context): Expr | string {
  const offset = ownOffset(context);
  if (offset === undefined) return NO_OFFSET;
  return offset === 0 ? value : inZone(value.type, value, integer(offset));
}

/** The stored value that `call` turns into `local`, so that a filter can compare the column itself. */
export function beforeZone({ name, args, type }: Call, local: Exact): Expr | undefined {
  if (name !== 'inZone' || args[1]!.kind !== 'constant') return undefined;
  const date = Number(divideExact(local, SECONDS_PER_DAY * 10 ** heldScale(type)));
  const isNear = isRealDate(date) && Math.abs(yearOf(date) - 2000) < 200;
  return isNear ? constant(shifted(local, -Number(args[1]!.value), type), type) : undefined;
}
