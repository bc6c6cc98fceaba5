import { isMysql } from '../../../sql/functions/operation.js';
import type { Query } from '../../../sql/syntax/tree.js';
import { attachAll, type Clause } from './clause.js';
import { commonTableReader, requireUnshadowed } from './common-table.js';
import { requireUncorrelated } from './decorrelate.js';
import { limited, orderMatters, sorted } from './ordered-rows.js';
import { limitedInWindowOrder } from './row-order.js';
import { type BoundQuery, type Scope, valueOf } from './scope.js';
import { bindKey, columnsFirst } from './select-list.js';
import { type Block, bindSelect } from './select.js';
import { bindSetOperation } from './set-operation.js';
import { type OrderedView, requireSureOrder } from './view.js';

/** Who reads a query: the client, a FROM clause, one that takes on a view's order, an expression that takes its values, or EXISTS. */
export type Reader = 'client' | 'table' | 'ordered view' | 'value' | 'exists';

/** `scope` holds what the query inherits: common tables, and the enclosing query if it may refer to one. */
export function bindQuery(query: Query, inherited: Scope, reader: Reader): BoundQuery {
  const { statement, outer, hints } = inherited;
  statement.queryBlocks++;
  let { commonTables } = inherited;
  for (const table of query.ctes) {
    requireUnshadowed(table, table.recursive && !isMysql(statement.context) ? commonTables : inherited.commonTables);
    commonTables = [...commonTables, commonTableReader(table, { statement, commonTables, outer, hints })];
  }
  const scope = { statement, commonTables, outer, hints };
  const { body, orderBy } = query;
  const { selectLimit } = statement.context;
  const limit = query.limit ?? (reader === 'client' && selectLimit !== null ? { count: selectLimit, offset: 0 } : null);
  if (body.kind === 'select') return bindBlock({ select: body, orderBy, limit, reader }, scope);

  const keepsOrder = orderBy.length === 0 && (limit !== null || reader === 'client');
  const rows =
    body.kind === 'query'
      ? bindQuery(body, scope, keepsOrder ? 'ordered view' : 'table')
      : bindSetOperation(body, scope);
  rows.unusable?.forEach(valueOf);
  const clause: Clause = { scope, subqueries: [], resolve: columnsFirst(scope, rows.outputs) };
  const order = orderBy.map(({ expression, descending }) => ({
    expr: bindKey(expression, rows.outputs, clause, true),
    descending,
  }));
  const plan = sorted(
    attachAll(rows.plan, clause.subqueries),
    orderMatters(reader, limit, statement) ? order : [],
    statement,
  );
  return { ...rows, plan: limited(plan, limit), materialized: true };
}

function bindBlock(block: Block, scope: Scope): BoundQuery {
  const orderedViews: OrderedView[] = [];
  const bound = bindSelect(block, { ...scope, select: block.select, orderedViews });
  for (const view of orderedViews) requireSureOrder(view, block, bound.plan);
  if (!scope.outer) requireUncorrelated(bound.plan);
  return { ...bound, plan: limitedInWindowOrder(bound.plan, scope.statement) };
}
