import { MyriadError } from '../../../sql/errors.js';
import { type Column, constant, type Expr, readsOnly, substitute, TRUE } from '../../../sql/expression.js';
import { choose, firstNotNull } from '../../../sql/functions/conditionals.js';
import { hasHiddenDigits } from '../../../sql/functions/decimals.js';
import { and, isTrue, not, toCondition } from '../../../sql/functions/logic.js';
import { type Context, declineIfSource } from '../../../sql/functions/operation.js';
import { handedOn } from '../../../sql/functions/results.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { onlyRow } from '../../../sql/functions/subqueries.js';
import type { Expression, Query, QueryBody } from '../../../sql/syntax/tree.js';
import { BIGINT, INT } from '../../../sql/types.js';
import {
  type Accumulation,
  type Aggregate,
  idsOf,
  type Join,
  type JoinType,
  outerColumnsOf,
  outputIdsOf,
  type Plan,
} from '../logical.js';
import type { Clause } from './clause.js';
import { decorrelateOrDefer } from './decorrelate.js';
import { bindQuery, type Reader } from './query.js';

interface Rows {
  readonly plan: Plan;
  readonly values: readonly Expr[];
  readonly site: Site;
}

/** The clause that a subquery stands in, with what hints ask for that subquery. */
export type Site = Clause & { readonly policy?: 'pushdown' | 'shared' };

export function bindRows(query: Query, clause: Clause, reader: Reader, width?: number): Rows {
  const { scope } = clause;
  const { plan, outputs, hints } = bindQuery(
    query,
    {
      statement: scope.statement,
      commonTables: scope.commonTables,
      outer: { ...scope, site: clause },
      hints: scope.hints,
    },
    reader,
  );
  if (width !== undefined && outputs.length !== width)
    throw new MyriadError('operandColumns', `Operand should contain ${width} column(s)`);
  return { plan, values: outputs.map(({ expr }) => expr), site: { ...clause, policy: hints?.subqueryPolicy() } };
}

function addJoin(clause: Site, type: JoinType, plan: Plan, adds: readonly Column[]): void {
  const attach = (rows: Plan): Join => {
    const { outer, inner, conditions } = decorrelateOrDefer(rows, plan, clause.scope.statement);
    return {
      kind: 'join',
      type,
      left: outer,
      right: inner,
      conditions,
      mark: type === 'mark' ? adds[0] : undefined,
      subquery: clause.policy ?? 'pushdown',
    };
  };
  clause.subqueries.push({ reads: outerColumnsOf(plan), adds, attach });
}

/** The aggregate of a plan that has exactly one row unless its HAVING drops it. */
export function loneAggregate(plan: Plan): { aggregate: Aggregate; having: readonly Expr[] } | undefined {
  if (plan.kind === 'aggregate') return plan.keys.length === 0 ? { aggregate: plan, having: [] } : undefined;
  const below = plan.kind === 'filter' ? loneAggregate(plan.input) : undefined;
  return below && plan.kind === 'filter' ? { ...below, having: [...below.having, ...plan.conditions] } : undefined;
}

/** An expression over an aggregate's one row, as an expression of the enclosing query. */
function overAggregate(aggregate: Aggregate, expr: Expr, clause: Site): Expr {
  const { statement } = clause.scope;
  if (
    clause.policy !== 'pushdown' &&
    outerColumnsOf(aggregate).length === 0 &&
    readsOnly(expr, outputIdsOf(aggregate))
  ) {
    return {
      kind: 'shared',
      subquery: statement.subplans.push(statement.name(aggregate, [expr])) - 1,
      type: expr.type,
      nullable: expr.nullable,
    };
  }
  return joinAggregate(aggregate, clause)(expr);
}

/** Returns what rewrites an expression over the aggregate's row. */
export function joinAggregate(aggregate: Aggregate, clause: Site): (expr: Expr) => Expr {
  const results = aggregate.accumulations.map(({ column }) => column);
  addJoin(clause, 'left', aggregate, results);
  // An outer row with no match stands for an empty input, whose COUNT is 0 and whose other aggregates are NULL.
  // A sum that cannot be NULL here is one of partial counts.
  const counts = idsOf(
    aggregate.accumulations.flatMap(({ accumulator, column }) =>
      accumulator === 'count' || (accumulator === 'sum' && !column.nullable) ? [column] : [],
    ),
  );
  return (expr) =>
    substitute(expr, (part) =>
      part.kind === 'column' && counts.has(part.id)
        ? { ...firstNotNull([{ ...part, nullable: true }, integer(0)]), type: part.type }
        : undefined,
    );
}

/** The values of a subquery that may have one row at most, as expressions over an aggregate's row. */
function asOneRow({ plan, values, site }: Rows): { aggregate: Aggregate; results: Expr[] } {
  const lone = loneAggregate(plan);
  if (lone) {
    const { aggregate, having } = lone;
    const ifKept = (value: Expr): Expr => choose([and(having)], [value, constant(null, value.type)]);
    return { aggregate, results: having.length > 0 ? values.map(ifKept) : [...values] };
  }
  const { statement } = site.scope;
  const count = statement.newColumn(BIGINT, false);
  const picks = values.map((value): Accumulation => {
    return { column: statement.newColumn(value.type, true), accumulator: 'any', args: [value] };
  });
  const accumulations: Accumulation[] = [{ column: count, accumulator: 'count', args: [] }, ...picks];
  return {
    aggregate: { kind: 'aggregate', input: plan, keys: [], accumulations },
    results: picks.map(({ column }) => onlyRow(count, column)),
  };
}

export function bindScalarSubquery(query: Query, clause: Clause): Expr {
  const rows = bindRows(query, clause, 'value', 1);
  const { aggregate, results } = asOneRow(rows);
  return overAggregate(aggregate, results[0]!, rows.site);
}

/** Whether it is written with several values. */
export function isRow(node: Expression): boolean {
  const isWide = (body: QueryBody): boolean =>
    body.kind === 'select' ? body.items.length > 1 : isWide(body.kind === 'query' ? body.body : body.left);
  return node.kind === 'row' || (node.kind === 'subquery' && isWide(node.query));
}

export function bindRowSubquery(query: Query, clause: Clause): Expr[] {
  const { context } = clause.scope.statement;
  const rows = bindRows(query, clause, 'value');
  requireShownDigits(rows.values, context);
  const { aggregate, results } = asOneRow(rows);
  return results.map(joinAggregate(aggregate, rows.site)).map((value) => handedOn(value, context));
}

/** MariaDB does not convert the values of a subquery's row as it would others. */
export function requireLikeTypes(left: readonly Expr[], right: readonly Expr[], context: Context): void {
  const classOf = ({ type }: Expr): string =>
    'collation' in type ? type.collation : 'isTimestamp' in type ? 'timestamp' : type.kind;
  if (left.some((value, i) => right[i] && classOf(value) !== classOf(right[i])))
    declineIfSource(context, "a subquery's row is compared with values of other types");
}

export function requireShownDigits(compared: readonly Expr[], context: Context): void {
  if (compared.some(hasHiddenDigits))
    declineIfSource(context, "how a subquery compares quotients depends on the source's plan");
}

/** With `type` semi or anti, rows that fail are dropped by the join, and what is returned is left to check. */
export function exists(plan: Plan, clause: Site, type: 'mark' | 'semi' | 'anti' = 'mark'): Expr {
  const { statement } = clause.scope;
  const test = (condition: Expr): Expr => (type === 'anti' ? not(condition) : condition);
  const lone = loneAggregate(plan);
  if (lone) return test(overAggregate(lone.aggregate, isTrue(and(lone.having)), clause));
  if (outerColumnsOf(plan).length === 0) {
    const count = statement.newColumn(BIGINT, false);
    const input: Plan = { kind: 'limit', input: plan, offset: 0, count: 1 };
    return test(
      overAggregate(
        { kind: 'aggregate', input, keys: [], accumulations: [{ column: count, accumulator: 'count', args: [] }] },
        toCondition(count),
        clause,
      ),
    );
  }
  const mark = type === 'mark' ? [statement.newColumn(INT, false)] : [];
  addJoin(clause, type, plan, mark);
  return mark[0] ? toCondition(mark[0]) : TRUE;
}

export function bindExists(query: Query, clause: Clause, type?: 'semi' | 'anti'): Expr {
  const { plan, site } = bindRows(query, clause, 'exists');
  return exists(plan, site, type);
}
