import { decline, MyriadError } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { INT, isTextual } from '../types.js';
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

/** For `> ALL` and its like, the source takes the greatest or least of the values, by their own type's order. */
export function comparedWithExtreme(operand: Expr, value: Expr, context: Context): Expr {
  const { type } = value;
  const compared = isTextual(type) ? unifyForComparison([operand, value], context)[1]!.type : undefined;
  if (compared && (type.kind !== 'string' || compared.kind !== 'string' || compared.collation !== type.collation))
    declineIfSource(context, 'ANY or ALL compares text in another order than its own');
  return heldInteger(operand, context);
}

/** MariaDB overlooks a subquery's NULLs for a value that the subquery's column could not hold. */
export const noNullMet = defineOperation('noNullMet', {
  create: () => (isMet: number) => isMet && decline('a subquery with NULLs is searched for a value of another type'),
  range: () => rangeOf(0, 0),
});
