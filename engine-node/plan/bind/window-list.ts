import { decline } from '../../../sql/errors.js';
import { type Column, type ColumnId, columnsOf, constant, type Expr, identityOf } from '../../../sql/expression.js';
import { stored } from '../../../sql/functions/decimals.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { unroundedKey } from '../../../sql/functions/fixed-doubles.js';
import { asKey, asSortKey } from '../../../sql/functions/results.js';
import type { Expression, FunctionCall, Ordering, Select } from '../../../sql/syntax/tree.js';
import type { NamedWindow, Window } from '../../../sql/syntax/window-tree.js';
import { BIGINT, DOUBLE, type SqlType } from '../../../sql/types.js';
import type { Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { WindowCall, WindowFunction } from '../window-calls.js';
import { identityOfWindow, type OrderKey, windowed, type WindowSpec } from '../windowed.js';
import type { BlockHints } from './block-hints.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';
import { withShortKeys } from './long-keys.js';
import { isPercentile, percentile } from './percentiles.js';
import { sameColumnName } from './scope.js';
import { aliasesOf, meansItem, selectedBy } from './select-list.js';
import { bindFrame } from './window-frames.js';
import { callOverWindow } from './window-functions.js';

interface Entry {
  readonly spec: WindowSpec;
  readonly calls: Map<string, WindowCall<Expr>>;
}

/** Calls over windows, waiting for their rows. Those with the same partitions and order share one sort. */
export class WindowList {
  private entries = new Map<string, Entry>();

  constructor(private readonly statement: Statement) {}

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get specs(): WindowSpec[] {
    return [...this.entries.values()].map(({ spec }) => spec);
  }

  get results(): Column[] {
    return [...this.entries.values()].flatMap(({ calls }) => [...calls.values()].map(({ column }) => column));
  }

  get resultsByWindow(): Set<ColumnId>[] {
    return [...this.entries.values()].map(({ calls }) => new Set([...calls.values()].map(({ column }) => column.id)));
  }

  get arguments(): Expr[] {
    return [...this.entries.values()].flatMap(({ calls }) => [...calls.values()].flatMap(({ args }) => args));
  }

  get keys(): Expr[] {
    return this.specs.flatMap(({ partition, order }) => [...partition, ...order.map(({ expr }) => expr)]);
  }

  /** All that the calls read. */
  get expressions(): Expr[] {
    return [...this.keys, ...this.arguments];
  }

  /** Whether each window sorts its rows by these keys first. */
  areAllInOrder(keys: readonly OrderKey[]): boolean {
    return this.specs.every(({ partition, order }) => {
      const own = [...partition.map((expr) => ({ expr, descending: false })), ...order];
      return keys.every(
        ({ expr, descending }, i) => own[i]?.descending === descending && identityOf(own[i].expr) === identityOf(expr),
      );
    });
  }

  isReadBy(exprs: readonly Expr[]): boolean {
    const { results } = this;
    return columnsOf(...exprs).some(({ id }) => results.some((result) => result.id === id));
  }

  add(spec: WindowSpec, computed: WindowFunction, type: SqlType, args: readonly Expr[]): Column {
    // A call that reads other calls' results must come after them, even if an earlier one has the same window.
    const read = columnsOf(...args, ...spec.partition, ...spec.order.map(({ expr }) => expr));
    const after = [...this.entries.values()].findLastIndex(({ calls }) =>
      [...calls.values()].some(({ column }) => read.some(({ id }) => id === column.id)),
    );
    const key = `${after} ${identityOfWindow(spec)}`;
    const entry: Entry = this.entries.get(key) ?? { spec, calls: new Map() };
    this.entries.set(key, entry);
    const identity = JSON.stringify([computed, args.map(identityOf), type]);
    const nullable = computed.kind !== 'span' && computed.kind !== 'rank';
    const call = entry.calls.get(identity) ?? {
      column: this.statement.newColumn(type, nullable),
      args,
      function: computed,
    };
    entry.calls.set(identity, call);
    return call.column;
  }

  /** Rewrites all that the calls read. */
  rewrite(map: (expr: Expr) => Expr): void {
    for (const [key, { spec, calls }] of this.entries) {
      const order = spec.order.map((each) => ({ ...each, expr: map(each.expr) }));
      for (const [identity, call] of calls) calls.set(identity, { ...call, args: call.args.map(map) });
      this.entries.set(key, { spec: { ...spec, partition: spec.partition.map(map), order }, calls });
    }
  }

  /** A window may read the results of those that were added before it. */
  attach(rows: Plan, partition: readonly Expr[] = []): Plan {
    const { statement } = this;
    return [...this.entries.values()].reduce((plan, { spec, calls }) => {
      const node = windowed(
        plan,
        { ...spec, partition: [...partition, ...spec.partition] },
        [...calls.values()],
        statement,
      );
      const keys = [...node.partition.slice(partition.length), ...node.order.map(({ column }) => column)];
      return { ...node, input: withShortKeys(node.input, keys, statement.context) };
    }, rows);
  }
}

function resolve(window: Window, named: readonly NamedWindow[]): Window {
  const { base } = window;
  if (base === null) return window;
  const found = named.find(({ name }) => sameColumnName(name, base)) ?? decline(`the window ${base} is not defined`);
  const inherited = resolve(
    found.window,
    named.filter((other) => other !== found),
  );
  const orderBy = window.orderBy.length > 0 ? window.orderBy : inherited.orderBy;
  return { base: null, partitionBy: inherited.partitionBy, orderBy, frame: window.frame ?? inherited.frame };
}

/** `clause` is for what is inside the call, where aggregates may be but no other window. */
export function bindWindowCall(
  call: FunctionCall,
  { windows, items }: Select,
  list: WindowList,
  hints: BlockHints,
  clause: Clause,
): Expr {
  if (call.distinct || (call.orderBy && !isPercentile(call.name)))
    decline(`${call.name.toUpperCase()} in this form over a window is not supported`);
  const { context } = clause.scope.statement;
  const { partitionBy, orderBy, frame } = resolve(call.over!, windows);
  const isAlias = ({ expression: key }: Ordering): boolean =>
    key.kind === 'column' && key.table === null && aliasesOf(items).some((alias) => sameColumnName(alias, key.name));
  if (!isMysql(context) && orderBy.some(isAlias)) decline("MariaDB takes a name in a window's ORDER BY for an alias");
  const meansOther = (key: Expression): boolean =>
    key.kind === 'column' &&
    meansItem(key, items, clause.scope) &&
    identityOf(bindExpression(selectedBy(key, items, clause.scope) ?? key, clause)) !==
      identityOf(bindExpression(key, clause));
  if ([...partitionBy, ...orderBy.map(({ expression }) => expression)].some(meansOther))
    decline("a window's key names both a selected item and a column of USING");
  const bindKey = (node: (typeof partitionBy)[number]): Expr =>
    node.kind === 'number'
      ? decline("a window's key is a bare number")
      : unroundedKey(stored(asSortKey(asKey(bindExpression(node, clause), context), context)), context);
  const spec: WindowSpec = {
    partition: partitionBy.map(bindKey),
    order: orderBy.map(({ expression, descending }) => ({ expr: bindKey(expression), descending })),
    serial: hints.isWindowSerial(call.over!.base),
  };
  if (isPercentile(call.name) && call.args.length === 1) {
    const isMedian = call.name === 'median';
    const keys = isMedian ? [{ expression: call.args[0]!, descending: false }] : (call.orderBy ?? []);
    const order = keys.map(({ expression, descending }) => ({ expr: bindKey(expression), descending }));
    const share = isMedian ? constant(0.5, DOUBLE) : bindExpression(call.args[0]!, clause);
    return percentile(call.name, share, { ...spec, order }, list, context);
  }
  const args = call.args.map((arg) => bindExpression(arg, clause));
  return callOverWindow(call.name, args, {
    context,
    planChoices: clause.planChoices!,
    compute: (computed, type, value) => list.add(spec, computed, type, value ? [value] : []),
    inFrame(computed, type, value) {
      const all = [value ?? constant(0, BIGINT)];
      return list.add(spec, computed(bindFrame(frame, spec.order, all, clause)), type, all);
    },
  });
}
