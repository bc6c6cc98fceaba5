/**
 * MySQL prints an IF or a CASE with the scale of the branch that a row takes: `0` beside `12.50`. A temporary table on
 * the way to the client pads them all to one scale.
 */
import { decline } from '../errors.js';
import { type Expr, isCall, isCaseResult } from '../expression.js';
import { BIGINT, type DecimalType, heldScale } from '../types.js';
import { SCALES } from '../values/spell.js';
import { stored } from './decimals.js';
import { type Context, defineOperation } from './operation.js';
import { add, integer, multiply, shift } from './scaled-integers.js';

defineOperation('narrowerBranch', {
  create: () => () => decline('whether MySQL pads the branches of a conditional to one scale depends on its plan'),
  range: ([value]) => value!,
});

/** It is not folded, since a constant branch may never be taken. */
const declinedIfTaken = (branch: Expr): Expr => ({ ...branch, kind: 'call', name: 'narrowerBranch', args: [branch] });

const ownScaleOf = ({ type }: Expr) => (type.kind === 'decimal' ? type.showsOwnScale : undefined);
const isConditional = (expr: Expr) => isCall(expr, 'case') && expr.args.some((arg) => ownScaleOf(arg) !== undefined);

/** Declines the rows that take a branch with fewer digits than the conditional has. */
function atFullScale(expr: Expr): Expr {
  if (ownScaleOf(expr) === undefined) return expr;
  if (expr.kind !== 'call' || !isConditional(expr)) return declinedIfTaken(expr);
  return { ...expr, args: expr.args.map((arg, i) => (isCaseResult(expr, i) ? atFullScale(arg) : arg)) };
}

/** A decimal as it is printed, whether or not a temporary table has held it. */
export const shownDecimal = (expr: Expr, context: Context): Expr =>
  stored(context.standalone ? expr : atFullScale(expr));

function carryingScale(expr: Expr, type: DecimalType): Expr {
  const scale = ownScaleOf(expr) ?? (expr.type as DecimalType).scale;
  if (scale !== 'by branch') {
    const digits = shift(BIGINT, expr, scale - heldScale(expr.type));
    return add(type, multiply(BIGINT, digits, integer(SCALES)), integer(scale));
  }
  if (expr.kind === 'call' && isConditional(expr))
    return { ...expr, type, args: expr.args.map((arg, i) => (isCaseResult(expr, i) ? carryingScale(arg, type) : arg)) };
  // A conditional within a conditional has been brought to the scale of the outer one.
  const inner = expr.kind === 'call' && ['relabel', 'multiply'].includes(expr.name) ? expr.args[0]! : undefined;
  return inner && ownScaleOf(inner) !== undefined ? carryingScale(inner, type) : { ...declinedIfTaken(expr), type };
}

/** A value as it is printed when no temporary table has held it. */
export function unpadded(expr: Expr): Expr {
  if (ownScaleOf(expr) === undefined) return expr;
  const { precision, scale } = expr.type as DecimalType;
  return carryingScale(expr, { kind: 'decimal', precision, scale, carriesScale: true });
}
