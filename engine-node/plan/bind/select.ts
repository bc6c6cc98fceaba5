import { decline } from '../../../sql/errors.js';
import { columnsOf, type Expr } from '../../../sql/expression.js';
import { declineIfSource, hasHiddenDigits, stored } from '../../../sql/functions/decimals.js';
import { conjunctsOf, toCondition } from '../../../sql/functions/logic.js';
import type { Limit, Ordering, Select } from '../../../sql/syntax/tree.js';
import { filter, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { AggregateCalls } from './aggregate-calls.js';
import { attachAll, type Clause, plainClause, type SubqueryJoin } from './clause.js';
import { bindExpression } from './expression.js';
import { bindFrom } from './from.js';
import { group } from './group.js';
import type { Reader } from './query.js';
import type { BoundQuery, Scope } from './scope.js';
import { aliasesOf, bindKey, bindSelectList, columnsFirst, havingNames } from './select-list.js';
import { bindWhere } from './where.js';

export interface Block {
  readonly select: Select;
  readonly orderBy: readonly Ordering[];
  readonly limit: Limit | null;
  readonly reader: Reader;
}

/** A block part-way through its clauses: its rows so far, and what is still to be computed from them. */
interface Stage {
  readonly plan: Plan;
  readonly outputs: readonly Expr[];
  readonly having: readonly Expr[];
  readonly order: readonly { readonly expr: Expr; readonly descending: boolean }[];
}

export function bindSelect({ select, orderBy, limit, reader }: Block, inherited: Scope): BoundQuery {
  const { statement } = inherited;
  const { context } = statement;
  if (select.rollup) decline('WITH ROLLUP is not supported');
  const from = bindFrom(select.from, inherited);
  const rows = bindWhere(from.plan, select.where, plainClause({ ...inherited, from }));

  const scope: Scope = { ...inherited, from, aliases: aliasesOf(select.items) };
  const calls = new AggregateCalls(outputIdsOf(from.plan), select.groupBy.length > 0);
  const subqueries: SubqueryJoin[] = [];
  const clauseOf = (inside: Clause['resolve'], resolve = inside): Clause => ({
    scope,
    subqueries,
    resolve,
    aggregate: (call) => calls.bind(call, { scope, subqueries, resolve: inside }),
  });
  const onlyStar =
    reader === 'exists' && !select.having && !limit && select.groupBy.length === 0 && orderBy.length === 0;
  const items = onlyStar ? select.items.filter(({ kind }) => kind !== 'allColumns') : select.items;
  const outputs = bindSelectList(items, {
    ...clauseOf(plainClause(scope).resolve),
    scope: { ...scope, aliases: select.groupBy.length > 0 ? scope.aliases : [] },
  });
  const names = columnsFirst(scope, outputs);
  const keys = select.groupBy.map((node) => bindKey(node, outputs, { scope, subqueries, resolve: names }, false));
  const having =
    select.having && bindExpression(select.having, clauseOf(names, havingNames(scope, outputs, select.groupBy, keys)));
  const order = orderBy.map(({ expression, descending }) => ({
    expr: bindKey(expression, outputs, clauseOf(names), true),
    descending,
  }));
  // MariaDB sorts by the groups when no order is asked for.
  if (order.length === 0 && context.dialect.flavor === 'mariadb')
    order.push(...keys.map((expr) => ({ expr, descending: false })));

  const grouped = keys.length > 0 || calls.all.length > 0;
  let stage: Stage = {
    plan: rows,
    outputs: outputs.map(({ expr }) => expr),
    having: having ? conjunctsOf(toCondition(having)) : [],
    order,
  };
  if (grouped) {
    if (keys.some(hasHiddenDigits)) declineIfSource(context, "groups of quotients depend on the source's plan");
    stage = regroup(stage, keys, calls, subqueries, statement);
  } else stage = { ...stage, plan: attachAll(rows, subqueries) };
  stage = { ...stage, plan: filter(stage.plan, stage.having), having: [] };

  const oneRow = grouped && keys.length === 0;
  const ordered =
    !oneRow &&
    (reader === 'client' ||
      (limit !== null && reader !== 'exists') ||
      (reader === 'table' && context.dialect.flavor === 'mysql'));
  // An order that DISTINCT leaves undefined is only refused if it was asked for.
  if (!ordered || (select.distinct && orderBy.length === 0 && !limit)) stage = { ...stage, order: [] };
  if (select.distinct && !oneRow && (reader !== 'exists' || limit)) {
    const values = stage.outputs.map(stored);
    stage = regroup({ ...stage, outputs: values }, values, undefined, [], statement);
  }

  const trivialLimit = limit && limit.offset === 0 && limit.count > 0 && (oneRow || reader === 'exists');
  const sorted = sort(stage, statement);
  return {
    plan: limit && !trivialLimit ? { kind: 'limit', input: sorted, ...limit } : sorted,
    outputs: outputs.map(({ name }, i) => ({ name, expr: stage.outputs[i]! })),
    materialized: grouped || select.distinct || limit !== null || having !== null || select.from === null,
  };
}

/** Subqueries that keys or aggregates read are joined before the grouping, and the others after it. */
function regroup(
  stage: Stage,
  keys: readonly Expr[],
  calls: AggregateCalls | undefined,
  subqueries: readonly SubqueryJoin[],
  statement: Statement,
): Stage {
  const early = new Set(columnsOf(...keys, ...(calls?.all ?? []).flatMap(({ args }) => args)).map(({ id }) => id));
  const before = new Set<SubqueryJoin>();
  for (const subquery of subqueries.toReversed()) {
    if (!subquery.adds.some(({ id }) => early.has(id))) continue;
    before.add(subquery);
    for (const { id } of subquery.reads) early.add(id);
  }
  const after = subqueries.filter((subquery) => !before.has(subquery));
  const grouping = group(attachAll(stage.plan, [...before].toReversed()), keys, calls?.all ?? [], statement);
  const rewritten = {
    outputs: stage.outputs.map(grouping.over),
    having: stage.having.map(grouping.over),
    order: stage.order.map((key) => ({ ...key, expr: grouping.over(key.expr) })),
  };
  for (const { reads } of after) reads.forEach(grouping.keep);
  return { ...rewritten, plan: attachAll(grouping.plan(), after) };
}

function sort({ plan, order }: Stage, statement: Statement): Plan {
  const varying = order.filter(({ expr }) => columnsOf(expr).length > 0);
  if (varying.length === 0) return plan;
  const { plan: input, columns } = statement.name(
    plan,
    varying.map(({ expr }) => stored(expr)),
  );
  return { kind: 'sort', input, keys: columns.map((column, i) => ({ column, descending: varying[i]!.descending })) };
}
