import type { CommonTable } from '../../../sql/syntax/tree.js';
import { outerColumnsOf } from '../logical.js';
import { asMergedOrStored } from './merging.js';
import { copyOrigins, unroundedOf } from './pushed-conditions.js';
import { bindQuery } from './query.js';
import { bindRecursion } from './recursion.js';
import type { BoundQuery, CommonTableReader, Scope } from './scope.js';
import { asRows } from './set-operation.js';
import { asTable } from './table.js';

/** A plain query is bound anew for each reader. One that groups or limits is computed once for them all. */
export function commonTableReader(table: CommonTable, scope: Scope): CommonTableReader {
  const { name, query, columns, recursive } = table;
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
  return { name, read };
}
