import { isDeepStrictEqual } from 'node:util';
import { decline, MyriadError } from '../../../sql/errors.js';
import { type Column, constant, type Expr } from '../../../sql/expression.js';

import { predicate } from '../../../sql/functions/logic.js';
import { declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { asKey } from '../../../sql/functions/results.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { hasSeveralTypes, unifyColumn } from '../../../sql/functions/union-columns.js';
import type { QueryBody, SetOperation } from '../../../sql/syntax/tree.js';
import { INT } from '../../../sql/types.js';
import { filter, outputIdsOf, type Plan, type Subplan, type Union } from '../logical.js';
import type { Statement } from '../statement.js';
import { numbered } from '../windowed.js';
import { noteTerms } from './pushed-conditions.js';
import { bindQuery } from './query.js';
import { asTableColumn, type BoundQuery, type Scope } from './scope.js';

export function termsOf(body: QueryBody): QueryBody[] {
  return body.kind === 'setOperation' ? [...termsOf(body.left), ...termsOf(body.right)] : [body];
}

/** Whether its terms are joined from left to right by one kind of UNION. */
export function isUnionOf(body: QueryBody, all: boolean): boolean {
  return (
    body.kind !== 'setOperation' ||
    (body.operator === 'union' && body.all === all && isUnionOf(body.left, all) && body.right.kind !== 'setOperation')
  );
}

export function bindTerm(body: QueryBody, scope: Scope, width?: number): BoundQuery {
  const bound = bindQuery(
    body.kind === 'query' ? body : { kind: 'query', ctes: [], body, orderBy: [], limit: null },
    scope,
    'value',
  );
  if (width === undefined || bound.outputs.length === width) return bound;
  throw new MyriadError('setWidth', 'The used SELECT statements have a different number of columns');
}

/** Makes each expression a column of its own, even where two are the same. */
export function asRows(plan: Plan, exprs: readonly Expr[], statement: Statement): Subplan {
  const free = new Set(outputIdsOf(plan));
  return statement.name(plan, exprs, ({ id }) => free.delete(id));
}

export function appended(inputs: readonly Subplan[], statement: Statement): Union {
  const columns = inputs[0]!.columns.map(({ type }, i) => {
    const all = inputs.map((input) => input.columns[i]!);
    const distinct = all.reduce((sum, { id }) => sum + statement.statisticsOf(id).distinct, 0);
    return statement.newColumn(
      type,
      all.some(({ nullable }) => nullable),
      { distinct },
    );
  });
  return { kind: 'union', inputs, columns };
}

export function withoutRepeats({ plan, columns }: Subplan): Subplan {
  return { plan: { kind: 'aggregate', input: plan, keys: columns, accumulations: [] }, columns };
}

/** A column that stays itself can be traced to its table, for statistics and key numbers. */
const unlabelled = (expr: Expr): Expr =>
  expr.kind === 'call' && expr.name === 'relabel' && isDeepStrictEqual(expr.type, expr.args[0]!.type)
    ? expr.args[0]!
    : expr;

/** All the terms take one type for each column, as they do in the source's one temporary table. */
export function bindSetOperation(operation: SetOperation, scope: Scope): BoundQuery {
  const { statement } = scope;
  const [first, ...rest] = termsOf(operation);
  const leading = bindTerm(first!, scope);
  const terms = [leading, ...rest.map((term) => bindTerm(term, scope, leading.outputs.length))];
  const isUnion = unionTerms(operation, false).length === terms.length;
  const mayBeNull = terms.some(({ outputs }) => outputs.some(({ expr }) => expr.nullable));
  // MySQL keeps rows from one run of such a subquery to the next, and MariaDB's NOT IN sees NULLs that it has dropped.
  if (!isUnion && scope.outer && (isMysql(statement.context) || mayBeNull))
    declineIfSource(statement.context, 'the source gets INTERSECT and EXCEPT wrong in a subquery');
  const isNested = terms.length > 2 && !isUnionOf(operation, operation.all) && !isMysql(statement.context);
  const comparesRows = unionTerms(operation, true).length < terms.length;
  const written = leading.outputs.map((_, i) => terms.map(({ outputs }) => outputs[i]!.expr));
  const byColumn = written.map((values) => {
    if (isNested && hasSeveralTypes(values)) decline('MariaDB gives a nested set operation types of its own');
    if (comparesRows) for (const value of values) asKey(value, statement.context);
    return unifyColumn(values, isUnion || terms.length === 2, statement.context);
  });
  const pending = terms.map(({ plan }, term) =>
    asRows(
      plan,
      byColumn.map((values) => unlabelled(asTableColumn(values[term]!, true, statement.context))),
      statement,
    ),
  );

  const combine = (body: QueryBody): Subplan => {
    if (body.kind !== 'setOperation') return pending.shift()!;
    if (body.operator !== 'union') return compared(body, combine(body.left), combine(body.right), statement);
    const plan = appended(unionTerms(body, body.all).map(combine), statement);
    return body.all ? { plan, columns: plan.columns } : withoutRepeats({ plan, columns: plan.columns });
  };
  const { plan, columns } = combine(operation);
  for (const [i, column] of columns.entries()) noteTerms(column, written[i]!, statement);
  return { plan, outputs: leading.outputs.map(({ name }, i) => ({ name, expr: columns[i]! })), materialized: true };
}

/** A UNION that drops repeats takes in any union below it, and UNION ALL only others of its kind. */
function unionTerms(body: QueryBody, all: boolean): QueryBody[] {
  const merges = body.kind === 'setOperation' && body.operator === 'union' && (body.all || !all);
  return merges ? [...unionTerms(body.left, all), ...unionTerms(body.right, all)] : [body];
}

/** Groups both sides together, and looks at which of them each group came from. With ALL, repeats are numbered first. */
function compared({ operator, all }: SetOperation, left: Subplan, right: Subplan, statement: Statement): Subplan {
  const sides = [left, right].map(({ plan, columns }, side) => {
    const repeats = all ? numbered(plan, { partition: columns, order: [] }, statement) : undefined;
    return asRows(
      repeats?.plan ?? plan,
      [constant(side, INT), ...columns, ...(repeats ? [repeats.number] : [])],
      statement,
    );
  });
  const union = appended(sides, statement);
  const [side, ...keys] = union.columns as [Column, ...Column[]];
  const accumulations = (['min', 'max'] as const).map((accumulator) => ({
    column: statement.newColumn(INT, false),
    accumulator,
    args: [side],
  }));
  const wanted = [0, operator === 'intersect' ? 1 : 0];
  const conditions = accumulations.map(({ column }, i) => predicate('=', [column, integer(wanted[i]!)]));
  return {
    plan: filter({ kind: 'aggregate', input: union, keys, accumulations }, conditions),
    columns: keys.slice(0, left.columns.length),
  };
}
