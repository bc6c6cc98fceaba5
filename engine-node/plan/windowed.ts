import { type Column, type Expr, identityOf } from '../../sql/expression.js';
import { predicate } from '../../sql/functions/logic.js';
import { integer } from '../../sql/functions/scaled-integers.js';
import { BIGINT } from '../../sql/types.js';
import { filter, type Limit, outputIdsOf, type Plan, sortUnder, type Window } from './logical.js';
import type { Statement } from './statement.js';
import { UP_TO_ROW, type WindowCall } from './window-calls.js';

export interface OrderKey {
  readonly expr: Expr;
  readonly descending: boolean;
}

export interface WindowSpec {
  readonly partition: readonly Expr[];
  readonly order: readonly OrderKey[];
  readonly serial?: boolean;
}

export const identityOfWindow = ({ partition, order, serial = false }: WindowSpec): string =>
  JSON.stringify([
    partition.map(identityOf),
    order.map(({ expr, descending }) => [identityOf(expr), descending]),
    serial,
  ]);

/** Adds the results of calls over one window to a plan's rows. */
export function windowed(
  rows: Plan,
  { partition, order, serial }: WindowSpec,
  calls: readonly WindowCall<Expr>[],
  statement: Statement,
): Window {
  const exprs = [...partition, ...order.map(({ expr }) => expr), ...calls.flatMap(({ args }) => args)];
  const { plan: input, columns } = statement.name(rows, exprs, ({ id }) => outputIdsOf(rows).has(id));
  const pending = [...columns];
  const take = (list: readonly unknown[]): Column[] => pending.splice(0, list.length);
  return {
    kind: 'window',
    input,
    partition: take(partition),
    order: take(order).map((column, i) => ({ column, descending: order[i]!.descending })),
    calls: calls.map((call) => ({ ...call, args: take(call.args) })),
    serial,
  };
}

export function numbered(rows: Plan, spec: WindowSpec, statement: Statement): { plan: Plan; number: Column } {
  const number = statement.newColumn(BIGINT, false);
  const call = { column: number, args: [], function: { kind: 'span', frame: UP_TO_ROW } } as const;
  return { plan: windowed(rows, spec, [call], statement), number };
}

/** Applies a LIMIT, with the order below it, to each set of `rows` that agree on `partition`. */
export function limitEach(
  rows: Plan,
  partition: readonly Expr[],
  { input, offset, count }: Limit,
  statement: Statement,
): Plan {
  const order = sortUnder(input)?.keys.map(({ column, descending }) => ({ expr: column, descending })) ?? [];
  const { plan, number } = numbered(rows, { partition, order }, statement);
  const last = Math.min(offset + count, Number.MAX_SAFE_INTEGER);
  return filter(plan, [predicate('>', [number, integer(offset)]), predicate('<=', [number, integer(last)])]);
}
