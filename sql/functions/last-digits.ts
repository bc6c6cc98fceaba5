/**
 * The last digit of a power, logarithm or angle depends on the source's C library, so it is held as two bounds. Used as it is,
 * it declines the query unless they meet. Rounded or compared, it is served wherever both bounds give one answer.
 */
import { decline } from '../errors.js';
import type { Expr } from '../expression.js';
import { DOUBLE } from '../types.js';
import { commonValue, provided } from './agreement.js';
import { and, isNull, predicate } from './logic.js';
import { defineOperation } from './operation.js';

export const LAST_DIGIT = "the last digit of a power, logarithm or angle depends on the source's C library";
const MOST_CORNERS = 32;
/** Operations that rise or fall with each argument, and so have their extremes where the arguments have theirs. */
const MONOTONE = /^((add|subtract|multiply|divide|negate)Double|sqrt|exp|ln|log|log2|log10|asin|acos|relabel)$/;

defineOperation('withinBounds', {
  create: () => (low: number, high: number) => (Object.is(low, high) ? low : decline(LAST_DIGIT)),
});

/** It is not folded, since constant bounds may yet be rounded. */
export function withinBounds(low: Expr, high: Expr): Expr {
  return { kind: 'call', name: 'withinBounds', args: [low, high], type: low.type, nullable: low.nullable };
}

/** The expression, with each choice of bounds. */
function cornersOf(expr: Expr): Expr[] {
  if (expr.kind !== 'call') return [expr];
  if (expr.name === 'withinBounds') return expr.args.flatMap(cornersOf);
  if (!MONOTONE.test(expr.name)) return [expr];
  const choices = expr.args.map(cornersOf);
  if (choices.every(({ length }) => length === 1)) return [expr];
  const corners = choices.reduce<Expr[][]>(
    (lists, options) => lists.flatMap((list) => options.map((option) => [...list, option])),
    [[]],
  );
  return corners.length > MOST_CORNERS ? [expr] : corners.map((args) => ({ ...expr, args }));
}

/** For a `step` that is monotone too, and has few results. */
export function atBothBounds(value: Expr, step: (value: Expr) => Expr): Expr {
  const [first, ...others] = cornersOf(value).map(step);
  return commonValue(first!, others, (result) => result, LAST_DIGIT);
}

const extremes = [Math.min, Math.max].map((pick) => defineOperation(`${pick.name}Corner`, { create: () => pick }));

/** The sum of the lower bounds and that of the upper ones. */
export function sumOfBounds(value: Expr, sum: (value: Expr) => Expr): Expr {
  const corners = cornersOf(value);
  if (corners.length === 1) return sum(value);
  const [low, high] = extremes.map((extreme) => sum(presentAlike(corners, extreme(DOUBLE, ...corners))));
  return withinBounds(low!, high!);
}

/** For counting. */
export function anyCorner(value: Expr): Expr {
  const corners = cornersOf(value);
  return corners.length === 1 ? value : presentAlike(corners, corners[0]!);
}

/** At the edge of a function's domain, only some of the corners are NULL. */
function presentAlike(corners: readonly Expr[], value: Expr): Expr {
  const tests = corners.slice(1).map((corner) => predicate('=', [isNull(corner), isNull(corners[0]!)]));
  return provided(and(tests), value, LAST_DIGIT);
}
