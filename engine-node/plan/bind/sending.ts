/** Whether the source puts a block's results into a temporary table before it sends them, which rounds and pads them. */
import { unpadded } from '../../../sql/functions/branch-scales.js';
import { stored, withFullScale } from '../../../sql/functions/decimals.js';
import { columnsOf, type Expr } from '../../../sql/expression.js';
import { nodesOf, type Plan } from '../logical.js';
import type { SourcePlan } from './plan-choices.js';

import type { Block } from './select.js';

export type Sending = 'directly' | 'from a table' | 'either way';

/** The source sorts one table's rows as they are, but may have to put a join's aside first. */
function mayStoreToSort(rows: Plan, isOrdered: boolean, hasSubqueries: boolean): boolean {
  if (!isOrdered && nodesOf(rows).every(({ kind }) => kind !== 'sort')) return false;
  let table = rows;
  while (table.kind === 'filter' || table.kind === 'compute') table = table.input;
  return hasSubqueries || ['join', 'reuse', 'sort'].includes(table.kind);
}

/** `rows` are those of the block's FROM and WHERE. */
export function sendingOf(
  output: Expr,
  { select, orderBy }: Block,
  { aggregates, windows, groups, mayStoreGroups }: SourcePlan,
  rows: Plan,
  hasSubqueries: boolean,
): Sending {
  if (select.distinct || select.rollup || select.steersPlan || windows.length > 0) return 'either way';
  if (select.groupBy.length === 0)
    return aggregates.size === 0 && mayStoreToSort(rows, orderBy.length > 0, hasSubqueries) ? 'either way' : 'directly';
  const read = columnsOf(output);
  if (read.some(({ id }) => aggregates.has(id))) return mayStoreGroups || hasSubqueries ? 'either way' : 'directly';
  return groups === 'in a table' && read.length > 0 && !hasSubqueries ? 'from a table' : 'either way';
}

/** An output as its reader gets it. */
export function sent(output: Expr, sending: Sending, { reader, select }: Block): Expr {
  const { type } = output;
  if (type.kind !== 'decimal') return output;
  if (reader === 'client')
    return sending === 'directly' ? unpadded(output) : sending === 'from a table' ? stored(output) : output;
  // A subquery without a table is replaced by its expression.
  if (reader !== 'value' || select.from === null) return output;
  const isInDoubt = sending !== 'directly' && type.hiddenDigits !== undefined;
  return { ...output, type: { ...withFullScale(type), ...(isInDoubt && { unsureHiddenDigits: true }) } };
}
