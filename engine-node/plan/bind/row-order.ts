/** SQL gives a table no order, but a source that merely reads one through keeps the order in which it was made. */
import { isMysql } from '../../../sql/functions/operation.js';
import { nodesOf, type Plan, type Reuse, type SortKey, type Window } from '../logical.js';
import type { Statement } from '../statement.js';

/** The input whose rows a node only adds columns to. */
function extendedBy(plan: Plan): Plan | undefined {
  if (plan.kind === 'compute') return plan.input;
  return plan.kind === 'join' && plan.type === 'left' && plan.subquery ? plan.left : undefined;
}

function orderOfShared({ subplan, columns }: Reuse, statement: Statement): readonly SortKey[] | undefined {
  const shared = statement.subplans[subplan]!;
  const keys = sureOrderOf(shared.plan, statement)?.map(({ column: { id, type }, descending }) => {
    const own = columns[shared.columns.findIndex((column) => column.id === id)];
    return own && { column: { ...own, type }, descending };
  });
  return keys?.every((key) => key !== undefined) ? keys : undefined;
}

export function hasSort(rows: Plan, statement: Statement): boolean {
  const seen = new Set([rows]);
  for (const plan of seen) {
    for (const node of nodesOf(plan)) {
      if (node.kind === 'sort') return true;
      if (node.kind === 'reuse') seen.add(statement.subplans[node.subplan]!.plan);
    }
  }
  return false;
}

/** The order of rows that are those of one table, sorted for a LIMIT or a window. The source may skip any other sort. */
export function sureOrderOf(rows: Plan, statement: Statement): readonly SortKey[] | undefined {
  if (rows.kind === 'window') return orderOfWindow(rows, statement);
  if (rows.kind === 'reuse') return orderOfShared(rows, statement);
  if (rows.kind === 'limit') return rows.input.kind === 'sort' ? rows.input.keys : undefined;
  const below = extendedBy(rows);
  return below && sureOrderOf(below, statement);
}

/** Drizzle sorts a relation for its LIMIT with nothing but a window. */
export function limitedInWindowOrder(plan: Plan, statement: Statement): Plan {
  if (plan.kind !== 'limit' || plan.input.kind !== 'window') return plan;
  const keys = orderOfWindow(plan.input, statement);
  return keys ? { ...plan, input: { kind: 'sort', input: plan.input, keys } } : plan;
}

/** MySQL leaves rows in the order of their only window. */
function orderOfWindow(rows: Window, { context }: Statement): readonly SortKey[] | undefined {
  if (!isMysql(context) || rows.partition.length > 0 || rows.order.length === 0) return undefined;
  return nodesOf(rows.input).some(({ kind }) => kind === 'window') ? undefined : rows.order;
}
