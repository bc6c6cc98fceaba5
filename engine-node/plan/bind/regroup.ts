import { columnsOf, type Expr } from '../../../sql/expression.js';
import type { GroupStrategy, Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { OrderKey } from '../windowed.js';
import type { AggregateCalls } from './aggregate-calls.js';
import { attachAll, type SubqueryJoin } from './clause.js';
import { group } from './group.js';
import type { Rollup } from './rollup.js';
import type { WindowList } from './window-list.js';

/** A block part-way through its clauses: its rows so far, and what is still to be computed from them. */
export interface Stage {
  readonly plan: Plan;
  readonly outputs: readonly Expr[];
  readonly having: readonly Expr[];
  readonly order: readonly OrderKey[];
}

export interface Regrouping {
  readonly keys: readonly Expr[];
  readonly strategy: GroupStrategy | undefined;
  readonly calls?: AggregateCalls;
  readonly rollup?: Rollup;
  readonly subqueries?: readonly SubqueryJoin[];
  /** Those that come after the grouping, which are rewritten in place. */
  readonly windows?: WindowList;
}

/** Subqueries that keys or aggregates read are joined before the grouping, and the others after it. */
export function regroup(
  stage: Stage,
  { keys, strategy, calls, rollup, subqueries = [], windows }: Regrouping,
  statement: Statement,
): Stage {
  const early = new Set(columnsOf(...keys, ...(calls?.expressions ?? [])).map(({ id }) => id));
  const before = new Set<SubqueryJoin>();
  for (const subquery of subqueries.toReversed()) {
    if (!subquery.adds.some(({ id }) => early.has(id))) continue;
    before.add(subquery);
    for (const { id } of subquery.reads) early.add(id);
  }
  const after = subqueries.filter((subquery) => !before.has(subquery));
  const grouping = group(attachAll(stage.plan, [...before].toReversed()), keys, { calls, rollup, strategy }, statement);
  const rewritten = {
    outputs: stage.outputs.map(grouping.over),
    having: stage.having.map(grouping.over),
    order: stage.order.map((key) => ({ ...key, expr: grouping.over(key.expr) })),
  };
  windows?.rewrite(grouping.over);
  for (const { reads } of after) reads.forEach(grouping.keep);
  return { ...rewritten, plan: attachAll(grouping.plan(), after) };
}
