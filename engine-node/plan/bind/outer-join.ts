/** A subquery in an outer join's condition is joined beforehand to the one side that it reads. */
import { isDeepStrictEqual } from 'node:util';
import { decline, MyriadError } from '../../../sql/errors.js';
import { type Column, type Expr, isCall, readsOnly } from '../../../sql/expression.js';
import { type Context, declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import type { Expression, Join as WrittenJoin, TableExpression } from '../../../sql/syntax/tree.js';
import { equatedColumns } from '../conditions.js';
import { type Join, nodesOf, outputIdsOf, type Plan } from '../logical.js';
import { attachAll, plainClause, type SubqueryJoin } from './clause.js';
import type { Scope, ScopeColumn } from './scope.js';
import { bindOuterJoinConditions, conjunctNodes } from './where.js';

type Sides = Pick<Join, 'left' | 'right' | 'conditions'>;

interface Equality {
  readonly condition: Expr;
  readonly left: Column;
  readonly right: Column;
}

/** Those of the conditions by which a column of the right side has the very value of one of the left. */
function equalitiesIn({ left, right, conditions }: Sides): Equality[] {
  return conditions.flatMap((condition) => {
    const columns: Column[] = equatedColumns(condition) ?? [];
    const [a, b] = [left, right].map((side) => columns.find((column) => readsOnly(column, outputIdsOf(side))));
    return a && b && isDeepStrictEqual(a.type, b.type) ? [{ condition, left: a, right: b }] : [];
  });
}

function readingRight(scope: Scope, equalities: readonly Equality[]): Scope {
  const moved = (column: ScopeColumn): ScopeColumn => {
    const { value } = column;
    if (value instanceof MyriadError || value.kind !== 'column') return column;
    return { ...column, value: equalities.find(({ left }) => left.id === value.id)?.right ?? value };
  };
  const tables = scope.from!.tables.map((table) => ({ ...table, columns: table.columns.map(moved) }));
  return { ...scope, from: { tables, columns: scope.from!.columns.map(moved) } };
}

function withSubqueries({ left, right, conditions }: Sides, subqueries: readonly SubqueryJoin[]): Sides | undefined {
  const reads = (plan: Plan) => (subquery: SubqueryJoin) => subquery.reads.every(({ id }) => outputIdsOf(plan).has(id));
  const onLeft = subqueries.filter(reads(left));
  const onRight = subqueries.filter((subquery) => !onLeft.includes(subquery));
  if (!onRight.every(reads(right))) return undefined;
  return { left: attachAll(left, onLeft), right: attachAll(right, onRight), conditions };
}

function bindSides(on: Expression, left: Plan, right: Plan, scope: Scope): Sides {
  const bind = (names: Scope, added: readonly Expr[]): [Sides, SubqueryJoin[]] => {
    const clause = plainClause(names);
    const conditions = [...added, ...bindOuterJoinConditions(on, clause)];
    return [{ left, right, conditions }, clause.subqueries];
  };
  const [written, subqueries] = bind(scope, []);
  const attached = withSubqueries(written, subqueries);
  if (attached) return attached;
  // In `ON b.k = a.k AND b.at = (SELECT … a.k … b.kind …)`, rows match only where `b.k` would do for `a.k`.
  const equalities = equalitiesIn(written);
  const required = equalities.map(({ condition }) => condition);
  return (
    withSubqueries(...bind(readingRight(scope, equalities), required)) ??
    decline("a subquery in an outer join's condition reads both sides")
  );
}

const searchesRange = (node: Plan): boolean =>
  node.kind === 'join' && node.type === 'mark' && !node.conditions.some((condition) => isCall(condition, '='));

export function bindOuterCondition(on: Expression, left: Plan, right: Plan, scope: Scope): Sides {
  const { context } = scope.statement;
  const sides = bindSides(on, left, right, scope);
  const rangesIn = (...plans: Plan[]): number => plans.flatMap(nodesOf).filter(searchesRange).length;
  if (isMysql(context) && rangesIn(sides.left, sides.right) > rangesIn(left, right))
    declineIfSource(
      context,
      "MySQL may repeat a row for each that a subquery in an outer join's condition finds in a range",
    );
  return sides;
}

const isSemiJoin = (node: Expression): boolean =>
  node.kind === 'exists' ||
  (node.kind === 'inSubquery' && !node.negated) ||
  (node.kind === 'quantified' && node.quantifier !== 'all');

const conditionsIn = (node: TableExpression): Expression[] =>
  node.kind === 'join' ? [...conditionsIn(node.left), ...conditionsIn(node.right), ...(node.on ? [node.on] : [])] : [];

/** When MySQL materializes such a subquery within an outer join, it loses the subquery's own conditions. */
export function requireNoSemiJoinInside({ type, left, right, on }: WrittenJoin, context: Context): void {
  if (type === 'inner' || !isMysql(context)) return;
  if ([...conditionsIn(type === 'right' ? left : right), ...(on ? [on] : [])].flatMap(conjunctNodes).some(isSemiJoin))
    declineIfSource(context, "MySQL may lose the conditions of an IN or EXISTS in an outer join's ON");
}
