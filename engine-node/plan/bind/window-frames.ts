import { decline } from '../../../sql/errors.js';
import { constant, type Expr } from '../../../sql/expression.js';
import { unifyForComparison } from '../../../sql/functions/compared-types.js';
import { addInterval } from '../../../sql/functions/dates/intervals.js';
import { decimalType, wholeDigits } from '../../../sql/functions/decimals.js';
import { type Context, isMysql } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { declineOutside, integerBounds } from '../../../sql/functions/scaled-integers.js';
import type * as syntax from '../../../sql/syntax/window-tree.js';
import { heldScale, isExactNumber, isTemporal, isUnsigned } from '../../../sql/types.js';
import type { Edge, Frame } from '../window-calls.js';
import type { OrderKey } from '../windowed.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';

/** A constant that counts rows. */
export function countOf(expr: Expr, least = 0): number {
  const isCount =
    expr.kind === 'constant' && expr.type.kind === 'integer' && typeof expr.value === 'number' && expr.value >= least;
  return isCount
    ? Math.min(expr.value as number, 2 ** 30)
    : decline(`a window's count is not a constant integer of ${least} or more`);
}

/** `args` starts with the call's own, and gains what the edges of a RANGE need. */
export function bindFrame(frame: syntax.Frame | null, order: readonly OrderKey[], args: Expr[], clause: Clause): Frame {
  if (!frame) return { start: { kind: 'partition' }, end: { kind: order.length > 0 ? 'peers' : 'partition' } };
  const edgeOf = (bound: syntax.FrameBound, unboundedAs: 'preceding' | 'following'): Edge => {
    if (bound.kind === 'current') return frame.unit === 'rows' ? { kind: 'rows', offset: 0 } : { kind: 'peers' };
    if (!bound.distance)
      return bound.kind === unboundedAs ? { kind: 'partition' } : decline("a window's frame is back to front");
    const amount = bindExpression(bound.distance.amount, clause);
    const sign = bound.kind === 'preceding' ? -1 : 1;
    if (frame.unit === 'rows') return { kind: 'rows', offset: sign * countOf(amount) };
    const [key, second] = order;
    if (!key || second) decline('a RANGE with a distance needs exactly one ORDER BY key');
    const moved = shifted(
      key.expr,
      amount,
      bound.distance.unit,
      key.descending === sign < 0 ? 1 : -1,
      clause.scope.statement.context,
    );
    return {
      kind: 'value',
      key: args.length,
      bound: args.push(...unifyForComparison([key.expr, moved], clause.scope.statement.context)) - 1,
    };
  };
  const [start, end] = [edgeOf(frame.start, 'preceding'), edgeOf(frame.end, 'following')];
  if (
    start.kind === 'rows' &&
    end.kind === 'rows' &&
    start.offset > end.offset &&
    !isMysql(clause.scope.statement.context)
  )
    decline('MariaDB may find rows in a frame that ends before it starts');
  return { start, end };
}

function shifted(key: Expr, amount: Expr, unit: string | undefined, sign: 1 | -1, context: Context): Expr {
  if (amount.kind !== 'constant' || amount.value === null || Number(amount.value) < 0)
    decline("a RANGE's distance is not a constant of 0 or more");
  if (isTemporal(key.type) && unit !== undefined) {
    // A month after the 30th at noon is later than a month after the 31st at dawn, and frames must not move back.
    if (key.type.kind !== 'date' && /month|quarter|year/.test(unit)) decline('a RANGE of months over times of day');
    return addInterval(key, amount, unit, sign, context);
  }
  if (unit !== undefined || !(isExactNumber(key.type) || key.type.kind === 'double'))
    decline("a RANGE's distance does not suit its key");
  if (heldScale(amount.type) > heldScale(key.type) && key.type.kind !== 'double' && !isMysql(context))
    decline("MariaDB rounds a RANGE's edge to the digits of its key");
  // As a decimal it cannot overflow.
  const distance =
    amount.type.kind === 'integer' ? constant(amount.value, decimalType(wholeDigits(amount.type), 0)) : amount;
  const moved = callFunction(sign > 0 ? '+' : '-', [key, distance], context);
  const overflowsThere = isUnsigned(key.type) && amount.type.kind === 'integer' && !context.standalone;
  return overflowsThere ? declineOutside(moved, ...integerBounds(true)) : moved;
}
