/** Declines a block if one of the plans that the source may take for it gives a wrong answer. */
import { decline } from '../../../sql/errors.js';
import { columnsOf, identityOf } from '../../../sql/expression.js';
import { isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { type Part, partsOf } from '../../../sql/syntax/parts.js';
import type { Expression, FunctionCall, Select } from '../../../sql/syntax/tree.js';
import { closureIn } from '../dependencies.js';
import { expressionsOf, idsOf, nodesOf, outputIdsOf } from '../logical.js';
import type { Statement } from '../statement.js';
import { readsManyRows } from './clause.js';
import { requireSureExtremes } from './index-ends.js';
import { requireUnreplaced } from './indexed-expressions.js';
import { requireNoLookalikes } from './lookalikes.js';
import { requireSurePadding } from './padded-values.js';
import { requireNoPropagation } from './propagated-constants.js';
import { mayShareWrongSort } from './shared-sorts.js';
import type { BoundBlock, GroupOrder } from './source-plan.js';

const selectedIn = ({ items }: Select): Expression[] =>
  items.flatMap((item) => (item.kind === 'expression' ? item.expression : []));
const isAggregate = (part: Part): boolean => part.kind === 'call' && readsManyRows(part);

function outsideAggregates(node: Expression): Part[] {
  const parts = partsOf(node);
  const inside = new Set(parts.filter(isAggregate).flatMap((call) => partsOf(call).slice(1)));
  return parts.filter((part) => !inside.has(part));
}

const soughtIn = (nodes: readonly Expression[]): Expression[] =>
  nodes
    .flatMap(outsideAggregates)
    .flatMap((part) =>
      part.kind === 'inSubquery' || (part.kind === 'quantified' && ['=', '<>'].includes(part.operator))
        ? part.operand
        : [],
    );

function requireSureWindowsOnMysql({ select, plan }: BoundBlock, statement: Statement): void {
  const settled = closureIn(plan, statement)([]);
  if ([...outputIdsOf(plan)].every((id) => settled.has(id)))
    decline('MySQL keeps other digits in a window over what it knows to be one row');
  const mixes = (parts: readonly Part[]): boolean =>
    parts.some(({ kind }) => kind === 'exists') && parts.some((part) => part.kind === 'call' && part.over);
  if (selectedIn(select).map(outsideAggregates).some(mixes))
    decline("MySQL may test an EXISTS beside a window's result on another row");
}

function requireSureWindowsOnMariadb(
  { select, plan, keys, windows }: BoundBlock,
  order: GroupOrder,
  { mergedColumns }: Statement,
): void {
  const tests = nodesOf(plan).flatMap((node) =>
    node.kind === 'join' && node.subquery && node.type !== 'left' ? node.conditions : [],
  );
  const tested = idsOf(columnsOf(...tests));
  if (
    columnsOf(...windows.arguments.filter(isColumnInAnyZone)).some(({ id }) => mergedColumns.has(id) && tested.has(id))
  )
    decline('MariaDB may lose rows if a window and a subquery read the same column of a view or derived table');
  if (mayShareWrongSort(windows.specs)) decline('MariaDB may give one sort to windows that need different ones');
  if (keys.length === 0) return;
  if (select.distinct) decline("MariaDB may mix up groups' values in a SELECT DISTINCT with windows");
  if (!order.sortsAgain && !order.isInTable && !windows.areAllInOrder(order.written))
    decline('MariaDB may lose an order that repeats the grouping when it sorts for a window');
}

/** It takes `COUNT(*) + 1` for a constant, and tells averages apart by their sums and counts. */
function defeatsDistinct(item: Expression): boolean {
  if (item.kind === 'call' && isAggregate(item)) return /^(avg|std|var)/.test(item.name);
  const parts = partsOf(item);
  return parts.some(isAggregate) && parts.every(({ kind }) => kind !== 'column');
}

function requireSureGroupsOnMariadb({ select, orderBy, keys, outputs }: BoundBlock, order: GroupOrder): void {
  const items = selectedIn(select);
  const later = [...items, ...(select.having ? [select.having] : []), ...orderBy.map(({ expression }) => expression)];
  if (soughtIn(later).some(isAggregate)) decline('MariaDB may not find an aggregate in a subquery');
  const mayStream = order.isOneByOne || (!order.isInTable && keys.every(isColumnInAnyZone));
  if (mayStream && soughtIn(items).length > 0) decline("MariaDB may test a selected IN on the next group's row");
  const shown = new Set(outputs.map(identityOf));
  if (select.distinct && !keys.every((key) => shown.has(identityOf(key))) && items.some(defeatsDistinct))
    decline('MariaDB gets this DISTINCT over groups wrong');
}

const WORK_IN_PLACE = ['concat_ws', 'insert', 'repeat', 'replace'];

/** These change a GROUP_CONCAT's own result, which shows if HAVING or NULLIF computes them a second time. */
function requireListsChangedOnce(select: Select): void {
  const calls = selectedIn(select)
    .flatMap(partsOf)
    .filter((part) => part.kind === 'call');
  const changesList = ({ name, args }: FunctionCall): boolean =>
    WORK_IN_PLACE.includes(name) && args.some((arg) => arg.kind === 'call' && arg.name === 'group_concat');
  if (calls.some(changesList) && (select.having || calls.some(({ name }) => name === 'nullif')))
    decline('MariaDB may apply a function to a GROUP_CONCAT twice');
}

export function requireSureBlock(block: BoundBlock, groupOrder: GroupOrder, statement: Statement): void {
  const { plan, having, order, keys, calls, windows } = block;
  const { context } = statement;
  if (context.standalone) return;
  const conditions = nodesOf(plan).flatMap(expressionsOf);
  requireSureExtremes(conditions, calls.all, statement);
  requireNoPropagation(conditions, statement);
  requireUnreplaced([...conditions, ...having, ...keys, ...order.map(({ expr }) => expr)], statement);
  const tests = nodesOf(plan).flatMap((node) => ('conditions' in node ? node.conditions : []));
  requireNoLookalikes(block, selectedIn(block.select), [...tests, ...having], statement);
  const others = [...windows.arguments, ...calls.windows.keys, ...(keys.length === 0 ? having : [])];
  requireSurePadding({ conditions, calls: calls.all, others }, statement);
  if (!windows.isEmpty && isMysql(context)) requireSureWindowsOnMysql(block, statement);
  if (!windows.isEmpty && !isMysql(context)) requireSureWindowsOnMariadb(block, groupOrder, statement);
  if (calls.needsOrderedRows && !isMysql(context)) requireListsChangedOnce(block.select);
  if (keys.length > 0 && !isMysql(context)) requireSureGroupsOnMariadb(block, groupOrder);
}
