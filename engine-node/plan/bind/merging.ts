/**
 * The source merges a plain derived table into its reader unless told otherwise. That shows in the answer, since only a
 * stored table rounds its quotients and pads its decimals.
 */
import { decline } from '../../../sql/errors.js';
import type { Expr } from '../../../sql/expression.js';
import { hasHiddenDigits } from '../../../sql/functions/decimals.js';
import { isMysql } from '../../../sql/functions/operation.js';
import type { ViewDefinition } from '../../../store/version.js';
import type { Statement } from '../statement.js';
import type { BoundQuery } from './scope.js';

const changesInTable = (expr: Expr): boolean =>
  hasHiddenDigits(expr) || ['showsOwnScale', 'ragged', 'decimals'].some((trait) => trait in expr.type);

export function asMergedOrStored(query: BoundQuery, { context, hints }: Statement, view?: ViewDefinition): BoundQuery {
  if (query.materialized || context.standalone) return query;
  if (hints.steerMerging && query.outputs.some(({ expr }) => changesInTable(expr)))
    decline("a MERGE or NO_MERGE hint may change a derived table's digits");
  if (view?.algorithm) return { ...query, materialized: view.algorithm === 'TEMPTABLE' };
  const isStored = isMysql(context)
    ? context.storesDerivedTables || query.selectsSubquery
    : context.storesDerivedTables && !view;
  return { ...query, materialized: isStored === true };
}
