import { decline } from '../../../sql/errors.js';
import type { Column, Expr } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { isMysql } from '../../../sql/functions/operation.js';
import type { CommonTable, QueryBody } from '../../../sql/syntax/tree.js';
import { type Iteration, join, nodesOf, outerColumnsOf, type Subplan } from '../logical.js';
import { anchorItems, likeAnchor, withStorableDates } from './recursive-columns.js';
import { asTableColumn, type BoundQuery, type Scope } from './scope.js';
import { appended, asRows, bindTerm, isUnionOf, termsOf, withoutRepeats } from './set-operation.js';

/** Thrown by a table that is read before its first rows are known. */
class SelfReference extends Error {}

/** Undefined if the table does not read itself after all. */
export function bindRecursion({ name, query, columns: renamed }: CommonTable, scope: Scope): BoundQuery | undefined {
  const { statement } = scope;
  const { body } = query;
  const withSelf = (read: () => BoundQuery): Scope => ({
    ...scope,
    commonTables: [...scope.commonTables, { name, read }],
  });
  const unready = withSelf(() => {
    throw new SelfReference();
  });
  const readsItself = (term: QueryBody): boolean => {
    try {
      bindTerm(term, unready);
      return false;
    } catch (thrown) {
      if (thrown instanceof SelfReference) return true;
      throw thrown;
    }
  };
  if (!readsItself(query)) return undefined;
  const [anchor, ...steps] = termsOf(body);
  const isPlain = query.ctes.length === 0 && query.orderBy.length === 0 && query.limit === null;
  if (
    body.kind !== 'setOperation' ||
    !isPlain ||
    !isUnionOf(body, body.all) ||
    readsItself(anchor!) ||
    !steps.every(readsItself)
  ) {
    return decline('a recursive table is not one SELECT followed by unions that read it');
  }

  const dropsRepeats = (step: QueryBody): boolean =>
    step.kind === 'select' && (step.distinct || step.groupBy.length > 0);
  if (body.all && steps.some(dropsRepeats) && !isMysql(statement.context))
    decline('MariaDB may repeat the rows of a recursive step with DISTINCT or GROUP BY');
  const first = bindTerm(anchor!, scope, renamed?.length);
  const values = first.outputs.map(({ expr }) =>
    asTableColumn(withStorableDates(expr, statement.context), true, statement.context),
  );
  const newColumns = (): Column[] => values.map(({ type }) => statement.newColumn(type, true));
  const columns = newColumns();
  const recursion = columns[0]!.id;
  const iteration = (rows: Iteration['rows']): Iteration => ({
    kind: 'iteration',
    recursion,
    rows,
    columns: newColumns(),
  });
  const asQuery = (plan: BoundQuery['plan'], exprs: readonly Expr[]): BoundQuery => ({
    plan,
    outputs: exprs.map((expr, i) => ({ name: renamed?.[i] ?? first.outputs[i]!.name, expr })),
    materialized: true,
  });
  const ready = withSelf(() => {
    const last = iteration('last');
    return asQuery(last, last.columns);
  });
  const items = anchorItems(anchor!, first, statement);
  const parts = steps.map((term) => {
    const { plan, outputs } = bindTerm(term, ready, values.length);
    if (nodesOf(plan).filter((node) => node.kind === 'iteration' && node.recursion === recursion).length !== 1) {
      decline('a recursive table is read more than once in a step');
    }
    const exprs = outputs.map(({ expr }, i) => likeAnchor(expr, items[i], values[i]!.type, statement.context));
    return asRows(plan, exprs, statement);
  });
  const union = appended(parts, statement);
  let inputs = [
    asRows(first.plan, values, statement),
    parts.length > 1 ? { plan: union, columns: union.columns } : parts[0]!,
  ];
  if (!body.all) inputs = [withoutRepeats(inputs[0]!), unseen(withoutRepeats(inputs[1]!), iteration('all'))];
  const plan = { kind: 'union', inputs, columns, recursion } as const;
  return outerColumnsOf(plan).length > 0
    ? decline('a recursive table reads an enclosing query')
    : asQuery(plan, columns);
}

function unseen({ plan, columns }: Subplan, seen: Iteration): Subplan {
  return {
    plan: join(
      'anti',
      plan,
      seen,
      columns.map((column, i) => predicate('<=>', [column, seen.columns[i]!], false)),
    ),
    columns,
  };
}
