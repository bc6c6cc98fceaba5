import { decline, MyriadError } from '../../../sql/errors.js';
import { columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import type { Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { OrderKey } from '../windowed.js';
import { attachAll, computing, type SubqueryJoin } from './clause.js';
import { group, type GroupOptions } from './group.js';
import type { Scope, ScopeColumn } from './scope.js';
import { UNSETTLED } from './uniform.js';
import type { WindowList } from './window-list.js';

/** A block part-way through its clauses: its rows so far, and what is still to be computed from them. */
export interface Stage {
  readonly plan: Plan;
  readonly outputs: readonly Expr[];
  readonly having: readonly Expr[];
  readonly order: readonly OrderKey[];
}

export interface Regrouping extends GroupOptions {
  readonly keys: readonly Expr[];
  readonly from?: Scope['from'];
  readonly subqueries?: readonly SubqueryJoin[];
  /** Those that come after the grouping, which are rewritten in place. */
  readonly windows?: WindowList;
}

/** ROLLUP blanks its keys, but not a view's or a virtual column that is computed from them. */
function refuseComputedColumns(exprs: readonly Expr[], keys: readonly Expr[], columns: readonly ScopeColumn[]): void {
  const values = columns.flatMap(({ value }) => (value instanceof MyriadError ? [] : [value]));
  const computed = new Set(
    values.filter((value) => value.kind === 'call' && columnsOf(value).length > 0).map(identityOf),
  );
  const grouped = new Set(keys.map(identityOf));
  const check = (expr: Expr): void => {
    if (expr.kind !== 'call' || grouped.has(identityOf(expr))) return;
    if (computed.has(identityOf(expr))) decline(UNSETTLED);
    expr.args.forEach(check);
  };
  exprs.forEach(check);
}

/** Subqueries that keys or aggregates read are joined before the grouping, and the others after it. */
export function regroup(
  stage: Stage,
  { keys, from, subqueries = [], windows, ...options }: Regrouping,
  statement: Statement,
): Stage {
  const { calls, rollup } = options;
  if (rollup && from) {
    const later = [...stage.outputs, ...stage.having, ...stage.order.map(({ expr }) => expr)];
    refuseComputedColumns([...later, ...(windows?.expressions ?? [])], keys, from.columns);
  }
  const early = new Set(columnsOf(...keys, ...(calls?.expressions ?? [])).map(({ id }) => id));
  const before = new Set<SubqueryJoin>();
  for (const subquery of subqueries.toReversed()) {
    if (!subquery.adds.some(({ id }) => early.has(id))) continue;
    before.add(subquery);
    for (const { id } of subquery.reads) early.add(id);
  }
  const grouping = group(attachAll(stage.plan, [...before].toReversed()), keys, options, statement);
  const rewritten = {
    outputs: stage.outputs.map(grouping.over),
    having: stage.having.map(grouping.over),
    order: stage.order.map((key) => ({ ...key, expr: grouping.over(key.expr) })),
  };
  windows?.rewrite(grouping.over);
  const after = subqueries
    .filter((subquery) => !before.has(subquery))
    .map((each) => (each.computes ? computing(each.adds[0]!, grouping.over(each.computes)) : each));
  for (const { reads } of after) reads.forEach(grouping.keep);
  return { ...rewritten, plan: attachAll(grouping.plan(), after) };
}
