import { decline } from '../../../sql/errors.js';
import type { Query } from '../../../sql/syntax/tree.js';
import type { BoundQuery, Scope } from './scope.js';
import { bindSelect } from './select.js';
import { commonTableReader } from './table.js';

/** Who reads a query: the client, a FROM clause, an expression that takes its values, or EXISTS. */
export type Reader = 'client' | 'table' | 'value' | 'exists';

/** `scope` holds what the query inherits: common tables, and the enclosing query if it may refer to one. */
export function bindQuery(query: Query, scope: Scope, reader: Reader): BoundQuery {
  const { statement, outer } = scope;
  let { commonTables } = scope;
  for (const table of query.ctes)
    commonTables = [...commonTables, commonTableReader(table, { statement, commonTables, outer })];
  if (query.body.kind === 'setOperation') decline(`${query.body.operator.toUpperCase()} is not supported`);
  if (query.body.kind === 'query') decline('a parenthesised query with its own ORDER BY or LIMIT is not supported');

  const { selectLimit } = statement.context;
  const limit = query.limit ?? (reader === 'client' && selectLimit !== null ? { count: selectLimit, offset: 0 } : null);
  return bindSelect({ select: query.body, orderBy: query.orderBy, limit, reader }, { statement, commonTables, outer });
}
