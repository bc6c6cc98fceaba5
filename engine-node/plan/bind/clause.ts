import { aggregateFunctions } from '../../../sql/functions/aggregates.js';
import { type Column, columnsOf, type Expr } from '../../../sql/expression.js';
import type { ColumnReference, FunctionCall, SelectExpression } from '../../../sql/syntax/tree.js';
import type { Plan } from '../logical.js';
import type { PlanChoices } from './plan-choices.js';
import { findInFrom, resolveOuter, type Scope } from './scope.js';

/** A subquery that has become a join, waiting for the rows that it joins to. */
export interface SubqueryJoin {
  /** The columns that it needs of those rows, or of an enclosing query. */
  readonly reads: readonly Column[];
  readonly adds: readonly Column[];
  attach(outer: Plan): Plan;
  /** Set if it is no join, but names this value for a subquery to read. */
  readonly computes?: Expr;
}

/** Where an expression stands, which decides what its names mean and what it may contain. */
export interface Clause {
  readonly scope: Scope;
  readonly subqueries: SubqueryJoin[];
  readonly resolve: (reference: ColumnReference) => Expr;
  /** Absent where aggregates are not allowed. */
  readonly aggregate?: (call: FunctionCall) => Expr;
  /** In the select list: the items before this one. */
  readonly earlier?: ReadonlyMap<SelectExpression, Expr>;
  /** Set in WHERE and ON. */
  readonly filters?: boolean;
  /** Set wherever aggregates are allowed, and within them. */
  readonly planChoices?: PlanChoices;
}

export const joinsTexts = (name: string): boolean => ['group_concat', 'json_arrayagg', 'json_objectagg'].includes(name);

export const readsManyRows = ({ name, over }: FunctionCall): boolean =>
  over !== undefined || aggregateFunctions.has(name) || joinsTexts(name) || name === 'grouping';

export function plainClause(scope: Scope): Clause {
  return {
    scope,
    subqueries: [],
    filters: true,
    resolve: (reference) => findInFrom(scope, reference) ?? resolveOuter(scope, reference),
  };
}

export function computing(column: Column, expr: Expr): SubqueryJoin {
  return {
    reads: columnsOf(expr),
    adds: [column],
    computes: expr,
    attach: (input) => ({ kind: 'compute', input, definitions: [{ column, expr }] }),
  };
}

export function attachAll(plan: Plan, subqueries: readonly SubqueryJoin[]): Plan {
  return subqueries.reduce((outer, subquery) => subquery.attach(outer), plan);
}
