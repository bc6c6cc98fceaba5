import { decline } from '../../../sql/errors.js';
import { isMysql } from '../../../sql/functions/operation.js';
import type { CommonTable, TableReference } from '../../../sql/syntax/tree.js';
import { outerColumnsOf } from '../logical.js';
import { asMergedOrStored } from './merging.js';
import { copyOrigins, unroundedOf } from './pushed-conditions.js';
import { bindQuery } from './query.js';
import { bindRecursion } from './recursion.js';
import { type BoundQuery, type CommonTableReader, sameColumnName, type Scope } from './scope.js';
import { asRows } from './set-operation.js';
import { asTable } from './table.js';

function namesTable(part: unknown, name: string): boolean {
  if (typeof part !== 'object' || part === null) return false;
  if ('kind' in part && part.kind === 'table') return sameColumnName((part as TableReference).name, name);
  return Object.values(part).some((inner) => namesTable(inner, name));
}

/** The source may let a common table read one that is defined after it, in place of the table that it meant. */
export function requireUnshadowed({ name }: CommonTable, earlier: readonly CommonTableReader[]): void {
  if (earlier.some(({ query }) => namesTable(query, name)))
    decline(`a common table reads ${name}, which a later one redefines`);
}

/** A plain query is bound anew for each reader. One that groups or limits is computed once for them all. */
export function commonTableReader(table: CommonTable, scope: Scope): CommonTableReader {
  const { name, query, columns, recursive } = table;
  const sortsUnion =
    query.body.kind !== 'select' && query.orderBy.some(({ expression }) => expression.kind !== 'number');
  if (columns && sortsUnion && !isMysql(scope.statement.context))
    decline("MariaDB orders a common table's UNION by the names of its column list");
  let readShared: (() => BoundQuery) | undefined;
  const read = (): BoundQuery => {
    if (readShared) return readShared();
    const bound = asTable(
      (recursive && bindRecursion(table, scope)) || asMergedOrStored(bindQuery(query, scope, 'table'), scope.statement),
      columns,
      scope,
    );
    if (!bound.materialized) return bound;
    const { statement } = scope;
    const outputs = bound.outputs.map(({ expr }) => expr);
    const values = [...outputs, ...unroundedOf(outputs, statement)];
    const subplan = asRows(bound.plan, values, statement);
    if (outerColumnsOf(subplan.plan).length > 0) return bound;
    const share = statement.share(subplan);
    readShared = () => {
      const plan = share();
      copyOrigins(values, plan.columns, statement);
      return { ...bound, plan, outputs: bound.outputs.map((output, i) => ({ ...output, expr: plan.columns[i]! })) };
    };
    return readShared();
  };
  return { name, query, read };
}
