/** A LATERAL table is a correlated subquery that may have many rows and columns. */
import { decline } from '../../../sql/errors.js';
import { declineIfSource } from '../../../sql/functions/operation.js';
import type { DerivedTable, TableExpression } from '../../../sql/syntax/tree.js';
import { inputsOf, type Join, outerColumnsOf, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { attachAll, plainClause } from './clause.js';
import { decorrelate } from './decorrelate.js';
import { bindQuery } from './query.js';
import { asTableColumn, type Relation, type Scope } from './scope.js';
import { joinAggregate, loneAggregate } from './subquery.js';
import { asTable, relationOf } from './table.js';

export const isLateral = (node: TableExpression): node is DerivedTable => node.kind === 'derived' && node.lateral;

export const hasLateral = (node: TableExpression): boolean =>
  node.kind === 'join' ? hasLateral(node.left) || hasLateral(node.right) : isLateral(node);

/** Leaves out those of subqueries. */
function ownAggregatesIn(plan: Plan): number {
  const inputs = plan.kind === 'join' && plan.subquery ? [plan.left] : inputsOf(plan);
  return inputs.reduce((sum, input) => sum + ownAggregatesIn(input), Number(plan.kind === 'aggregate'));
}

/** The two sides of the join. An aggregate has a row even where it finds none, so it becomes part of the left side. */
export function bindLateral(node: DerivedTable, left: Relation, scope: Scope): [Relation, Relation] {
  const outer = { ...scope, from: left };
  const bound = bindQuery(node.query, { ...scope, outer }, 'table');
  const lone = loneAggregate(bound.plan);
  if (!lone) return [left, relationOf(asTable(bound, node.columns, scope), node.alias)];
  if (lone.having.length > 0) decline('a LATERAL aggregate has HAVING');
  if (ownAggregatesIn(bound.plan) > 1)
    declineIfSource(scope.statement.context, "MySQL may keep an earlier row's DISTINCT aggregate in a LATERAL table");
  const clause = plainClause(outer);
  const over = joinAggregate(lone.aggregate, clause);
  const outputs = bound.outputs.map(({ name, expr }) => ({
    name,
    expr: asTableColumn(over(expr), true, scope.statement.context),
  }));
  const row = asTable({ plan: { kind: 'one-row' }, outputs, materialized: false }, node.columns, scope);
  return [{ ...left, plan: attachAll(left.plan, clause.subqueries) }, relationOf(row, node.alias)];
}

/** Turns what the right side reads of the left into conditions. */
export function uncorrelated(join: Join, statement: Statement): Join {
  if (!outerColumnsOf(join.right).some(({ id }) => outputIdsOf(join.left).has(id))) return join;
  const { outer, inner, conditions } = decorrelate(join.left, join.right, statement);
  return { ...join, left: outer, right: inner, conditions: [...conditions, ...join.conditions] };
}
