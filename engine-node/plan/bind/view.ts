import { decline } from '../../../sql/errors.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { parseQuery } from '../../../sql/syntax/parse.js';
import type { ViewDefinition } from '../../../store/version.js';
import { nodesOf, type Plan, sortUnder } from '../logical.js';
import { asMergedOrStored } from './merging.js';
import { bindQuery } from './query.js';
import type { BoundQuery, Scope } from './scope.js';
import type { Block } from './select.js';
import { loneAggregate } from './subquery.js';
import { asTable } from './table.js';

export interface OrderedView {
  readonly name: string;
  readonly materialized: boolean;
}

/** The source stores a view in its default syntax, and reads the literals in the collation of the view's maker. */
export function bindView(view: ViewDefinition, { statement, hints, isOrdered, orderedViews }: Scope): BoundQuery {
  const { context } = statement;
  if (statement.openViews.has(view)) decline(`the view ${view.name} reads itself`);
  const query = parseQuery(view.definition, { dialect: context.dialect, sqlMode: '' });
  const scope = { statement, commonTables: [], hints };
  statement.views.add(view);
  statement.openViews.add(view);
  statement.context = { ...context, database: view.database, literalCollation: view.collation };
  // MariaDB hands a view's ORDER BY to a reader that has none, though it ignores a derived table's.
  const lendsOrder = query.orderBy.length > 0 && !query.limit && !isOrdered && !isMysql(context);
  const bound = asMergedOrStored(bindQuery(query, scope, lendsOrder ? 'ordered view' : 'table'), statement, view);
  statement.context = context;
  statement.openViews.delete(view);
  if (lendsOrder) orderedViews!.push({ name: view.name, materialized: bound.materialized });
  return asTable(bound, view.columns, scope);
}

/** Declines a block, which has no ORDER BY, unless it plainly shows the view's order or cannot show it. */
export function requireSureOrder(view: OrderedView, { select, limit, reader }: Block, plan: Plan): void {
  const isGrouped = select.groupBy.length > 0;
  // A condition could make the source index the sorted rows, and lose their order.
  const isPlainRead = reader === 'client' && !isGrouped && sortUnder(plan, limit === null) !== undefined;
  // The order of a materialized view does not outlast a grouping, and a join keeps it or not by its plan.
  const isOpen = reader === 'exists' || reader === 'value' || (view.materialized && (isGrouped || reader === 'client'));
  const isUnseen = loneAggregate(plan) !== undefined || (limit === null && isOpen);
  const hasUnorderedWindow = nodesOf(plan).some((node) => node.kind === 'window' && node.order.length === 0);
  if (!isPlainRead && (!isUnseen || hasUnorderedWindow)) decline(`the view ${view.name} has an order of its own`);
}
