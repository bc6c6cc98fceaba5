/** Dates that are zero, or otherwise not in the calendar. */
import { decline } from '../../errors.js';
import { constant, type Expr } from '../../expression.js';
import { INT, isTemporal } from '../../types.js';
import { ODDNESS, oddnessOf } from '../../values/calendar.js';
import { type Exact, rangeOf } from '../../values/exact.js';
import { choose } from '../conditionals.js';
import { predicate } from '../logic.js';
import { type Context, defineOperation, isMysql, momentsOf } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { requireReal } from './conversions.js';
import { asClock, isColumnInAnyZone } from './timestamps.js';

/** Applies a cast to DATE or DATETIME, which is where sql_mode's NO_ZERO_DATE reaches a value that is already a date. */
export function castingDate(value: Expr, context: Context, cast: (value: Expr) => Expr): Expr {
  const { sqlMode } = context;
  if (!isTemporal(value.type) || !sqlMode.includes('NO_ZERO')) return cast(value);
  if (isMysql(context) && !('isTimestamp' in value.type)) return cast(value);
  if (!isMysql(context) || !sqlMode.includes('NO_ZERO_DATE') || !isColumnInAnyZone(value))
    return cast(requireReal(asClock(value)));
  const result = cast(value);
  return choose([predicate('=', [asClock(value), constant(0, value.type)])], [constant(null, result.type), result]);
}

const oddness = defineOperation('oddness', {
  create: (signature) => {
    const { given } = momentsOf(signature);
    return (value: Exact) => (value === 0 ? ODDNESS.none : oddnessOf(given.dateOf(value)));
  },
  range: () => rangeOf(ODDNESS.none, ODDNESS.missingDay),
});

export const isOddDate = (value: Expr, least: number): Expr => predicate('>=', [oddness(INT, value), integer(least)]);

export const declineOddDate = (): never =>
  decline("whether a date that is not in the calendar becomes zero depends on the source's plan");

const refused = defineOperation('refusedOddDate', { create: () => declineOddDate, range: () => rangeOf(0, 1) });

/** A condition that declines when it is computed. */
export const refusingOddDate = (column: Expr): Expr => refused(INT, column);
