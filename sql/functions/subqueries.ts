import { decline, MyriadError } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { INT, isTextual, type StringType } from '../types.js';
import { rangeOf } from '../values/exact.js';
import { unifyForComparison } from './compared-types.js';
import { choose } from './conditionals.js';
import { type Context, declineIfSource, defineOperation } from './operation.js';
import { heldInteger } from './results.js';

const atMostOne = defineOperation('atMostOneRow', {
  create: () => (rows: number) => {
    if (rows > 1) throw new MyriadError('subqueryRows', 'Subquery returns more than 1 row');
    return rows;
  },
  range: () => rangeOf(0, 1),
});

/** The value of a scalar subquery, given how many rows it has and any one of their values. */
export function onlyRow(rows: Expr, value: Expr): Expr {
  return choose([atMostOne(INT, rows)], [value, constant(null, value.type)]);
}

/** Whether a subquery's text is compared as something else, or in another collation than its own. */
export function isComparedOtherwise(operand: Expr, value: Expr, context: Context): boolean {
  const { type } = value;
  if (!isTextual(type) || context.standalone) return false;
  const compared = unifyForComparison([operand, value], context)[1]!.type;
  return compared.kind !== 'string' || compared.collation !== (type as StringType).collation;
}

/** For `> ALL` and its like, the source takes the greatest or least of the values, by their own type's order. */
export function comparedWithExtreme(operand: Expr, value: Expr, context: Context): Expr {
  if (value.type.kind === 'enum' || isComparedOtherwise(operand, value, context))
    declineIfSource(context, 'ANY or ALL compares text in another order than its own');
  return heldInteger(operand, context);
}

/** MariaDB overlooks a subquery's NULLs for a value that the subquery's column could not hold. */
export const noNullMet = defineOperation('noNullMet', {
  create: () => (isMet: number) => isMet && decline('a subquery with NULLs is searched for a value of another type'),
  range: () => rangeOf(0, 0),
});
