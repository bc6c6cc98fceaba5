/** Time zones. A named zone's rules are the source's own, which the session carries once they have been asked for. */
import { decline, MyriadError, required } from '../../errors.js';
import { constant, type Expr } from '../../expression.js';
import { BIGINT, type SqlType, type StringType } from '../../types.js';
import { SECONDS_PER_DAY } from '../../values/calendar.js';
import { addExact, type Exact, type Range, rangeOf } from '../../values/exact.js';
import { offsetAt, offsetsShowing, type ZoneRules } from '../../values/zone.js';
import { type Context, defineOperation } from '../operation.js';
import { add, integer } from '../scaled-integers.js';

const OFFSET = /^([+-])(\d\d?):([0-5]\d)$/;
/** The offsets that every version of both servers takes. */
const [WESTMOST, EASTMOST] = [-13 * 3600 + 60, 13 * 3600];

/** A decline that no longer holds once the session has the rules of `zone`. */
export class UnreadZone extends MyriadError {
  constructor(readonly zone: string) {
    super('declined', 'the rules of a named time zone are not known');
  }
}

export const rulesOf = ({ type }: { readonly type: SqlType }): ZoneRules => (type as StringType).zoneRules!;

const zone = (name: string, zoneRules: ZoneRules): Expr =>
  constant(Buffer.from(name), { kind: 'string', collation: 'binary', length: name.length, zoneRules });

const fixed = (name: string, offset: number): Expr => zone(name, { offsets: [offset], changes: [] });

export const UTC = fixed('+00:00', 0);

/** A constant for operations to take, or why there is none. */
export function findZone(name: string, { systemTimeZone, zones = {} }: Context): Expr | MyriadError {
  if (name.toUpperCase() === 'SYSTEM' && systemTimeZone === 'UTC') return UTC;
  const [, sign, hours, minutes] = OFFSET.exec(name) ?? [];
  const offset = (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes)) + 0;
  if (offset >= WESTMOST && offset <= EASTMOST) return fixed(name, offset);
  if (!Object.hasOwn(zones, name)) return new UnreadZone(name);
  return zones[name]
    ? zone(name, zones[name])
    : new MyriadError('declined', 'the source has no usable time zone of that name');
}

/** A session can only be in a named zone that the source knows, so there the name UTC can be trusted. */
export const findSessionZone = (context: Context): Expr | MyriadError =>
  /^(etc\/)?(utc|gmt)$/i.test(context.timeZone) ? UTC : findZone(context.timeZone, context);

export const sessionZone = (context: Context): Expr => required(findSessionZone(context));

export function wholeSeconds(instant: Exact, unit: number): number {
  if (typeof instant === 'number') return Math.floor(instant / unit);
  return Number(instant / BigInt(unit)) - Number(instant % BigInt(unit) < 0n);
}

/** A repeated time is its first occurrence, which is what the servers' own tables give. */
export function offsetOfLocal(rules: ZoneRules, local: number): number {
  const [first, second] = offsetsShowing(rules, local);
  const isSure = first !== undefined && (second === undefined || !rules.isSystem);
  return isSure ? first : decline('a local time is skipped or repeated when the clocks change');
}

/** An offset is less than a day either way, so a move between two zones is less than two. */
export const movedRange = ({ min, max }: Range, unit: Range): Range =>
  rangeOf(min - 2 * SECONDS_PER_DAY * unit.max, max + 2 * SECONDS_PER_DAY * unit.max);

function defineMove(name: string, offsetOf: (rules: ZoneRules, seconds: number) => number, sign: 1 | -1) {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const rules = rulesOf(args[2]!);
      return (instant: Exact, unit: number) =>
        addExact(instant, sign * offsetOf(rules, wholeSeconds(instant, unit)) * unit);
    },
    range: ([instant, unit]) => movedRange(instant!, unit!),
  });
  return (instant: Expr, scale: number, within: Expr): Expr => {
    const { offsets, changes } = rulesOf(within);
    if (changes.length > 0) return operation(BIGINT, instant, integer(10 ** scale), within);
    return add(BIGINT, instant, integer(sign * offsets[0]! * 10 ** scale + 0));
  };
}

/** Between scaled seconds since 1970 and the same count on a zone's clocks. */
export const toLocal = defineMove('toLocal', offsetAt, 1);
export const fromLocal = defineMove('fromLocal', offsetOfLocal, -1);
