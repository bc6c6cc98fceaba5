import { decline } from '../../../sql/errors.js';
import { columnsOf, type Comparison, type Expr } from '../../../sql/expression.js';
import { compareRows, isComparison } from '../../../sql/functions/comparisons.js';
import { or } from '../../../sql/functions/logic.js';
import { declineIfSource } from '../../../sql/functions/operation.js';
import type { Binary, Expression, InList } from '../../../sql/syntax/tree.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';
import { bindRowSubquery, isRow, requireLikeTypes } from './subquery.js';

export const comparesRows = ({ left, right, operator }: Binary): boolean =>
  (isRow(left) || isRow(right)) && (isComparison(operator) || operator === '<=>');

function bindItems(row: Expression, clause: Clause, isRequiredEquality: boolean): Expr[] {
  const { context, paddedColumns } = clause.scope.statement;
  const values =
    row.kind === 'subquery'
      ? bindRowSubquery(row.query, clause)
      : (row.kind === 'row' ? row.items : [row]).map((item) => bindExpression(item, clause));
  // Both servers assume that a NULL in a row fails any comparison, and so make an inner join of an outer one.
  if (!isRequiredEquality && columnsOf(...values).some(({ id }) => paddedColumns.has(id)))
    declineIfSource(context, 'a row with a column of an outer join is compared');
  return values;
}

/** MySQL does not always take a subquery that finds nothing for a row of NULLs there. */
function refuseSubqueries(rows: readonly Expression[]): void {
  if (rows.some(({ kind }) => kind === 'subquery')) decline("a subquery's row is compared by <=> or in a list");
}

/** `isRequired` says that it is a condition which every row must pass. */
export function bindRowComparison(node: Binary, clause: Clause, isRequired: boolean): Expr {
  const { context } = clause.scope.statement;
  const [rows, operator] = [[node.left, node.right], node.operator as Comparison | '<=>'];
  if (operator === '<=>') refuseSubqueries(rows);
  const [left, right] = rows.map((row) => bindItems(row, clause, isRequired && operator === '=')) as [Expr[], Expr[]];
  if (rows.some(({ kind }) => kind === 'subquery')) requireLikeTypes(left, right, context);
  return compareRows(operator, left, right, context);
}

/** It leaves the negation to its caller. */
export function bindRowInList({ operand, list, negated }: InList, clause: Clause, isRequired: boolean): Expr {
  refuseSubqueries([operand, ...list]);
  const [row, ...items] = [operand, ...list].map((each) => bindItems(each, clause, isRequired && !negated));
  return or(items.map((item) => compareRows('=', row!, item, clause.scope.statement.context)));
}
