import { decline } from '../../../sql/errors.js';
import {
  type Column,
  type ColumnId,
  columnsOf,
  type Expr,
  identityOf,
  readsOnly,
  substitute,
} from '../../../sql/expression.js';
import { isExact } from '../conditions.js';
import { closureIn } from '../dependencies.js';
import { carry, type GroupStrategy, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { AggregateCalls } from './aggregate-calls.js';
import { aggregateWithDistinct } from './distinct-aggregates.js';
import { withShortKeys } from './long-keys.js';
import type { Rollup } from './rollup.js';
import { uniform, UNSETTLED } from './uniform.js';

export interface Grouping {
  /** Rewrites an expression over the rows as one over the groups. */
  readonly over: (expr: Expr) => Expr;
  /** Makes a column of the rows available in the groups. */
  readonly keep: (column: Column) => void;
  /** The groups, with all that was asked for. */
  plan(): Plan;
}

export interface GroupOptions {
  readonly strategy: GroupStrategy | undefined;
  readonly calls?: AggregateCalls;
  readonly rollup?: Rollup;
  /** Whether the source tells the groups apart by their sort keys. */
  readonly sortsRows?: boolean;
}

export function group(
  given: Plan,
  written: readonly Expr[],
  { calls, rollup, strategy, sortsRows }: GroupOptions,
  statement: Statement,
): Grouping {
  const rows = rollup?.expand(given) ?? given;
  const meanings = new Map<string, Expr>();
  for (const [i, expr] of written.entries()) {
    if (!meanings.has(identityOf(expr))) meanings.set(identityOf(expr), rollup?.blanked(expr, i) ?? expr);
  }
  if (rollup) meanings.set(identityOf(rollup.level), rollup.level);
  const distinctKeys = [...meanings.values()];
  const ids = distinctKeys.flatMap((expr) => (expr.kind === 'column' ? [expr.id] : []));
  const appearsOnce = ({ id }: Column): boolean => outputIdsOf(rows).has(id) && ids.indexOf(id) === ids.lastIndexOf(id);
  const { plan: input, columns: allKeys } = statement.name(rows, distinctKeys, appearsOnce);
  const keyFor = new Map([...meanings.keys()].map((identity, i) => [identity, allKeys[i]!]));
  const closure = closureIn(input, statement);

  // A key that the others settle need not be hashed or compared. Strings are the dearest, so they go first.
  let keys = allKeys;
  for (const key of allKeys.toReversed().toSorted((a, b) => Number(isExact(a)) - Number(isExact(b)))) {
    const others = keys.filter((other) => other !== key);
    if (others.length > 0 && closure(others).has(key.id)) keys = others;
  }
  const carried = new Map<ColumnId, Column>(allKeys.filter((key) => !keys.includes(key)).map((key) => [key.id, key]));
  const settled = keys.length > 0 ? closure(keys) : new Set();

  const isSettled = ({ id }: Column): boolean =>
    !outputIdsOf(rows).has(id) || settled.has(id) || carried.has(id) || keys.some((key) => key.id === id);
  const keep = (column: Column): void => {
    if (!isSettled(column)) decline(UNSETTLED);
    if (outputIdsOf(rows).has(column.id) && !carried.has(column.id) && !keys.some(({ id }) => id === column.id))
      carried.set(column.id, column);
  };
  const byKeys = (expr: Expr): Expr =>
    substitute(expr, (part) => (part.kind === 'constant' ? part : keyFor.get(identityOf(part))));

  const uniforms = new Map<string, ReturnType<typeof uniform>>();
  /** ROLLUP's totals show values that no row has. */
  const mayBeUniform = (part: Expr): boolean =>
    !rollup && readsOnly(part, outputIdsOf(rows)) && !columnsOf(byKeys(part)).every(isSettled);
  const checked = (part: Expr): Expr => {
    const identity = identityOf(part);
    if (!uniforms.has(identity)) uniforms.set(identity, uniform(part, statement));
    return uniforms.get(identity)!.value;
  };
  return {
    keep,
    over(expr) {
      let rewritten = byKeys(expr);
      if (!columnsOf(rewritten).every(isSettled)) {
        rewritten = substitute(expr, (part) =>
          mayBeUniform(part) ? checked(part) : part.kind === 'constant' ? part : keyFor.get(identityOf(part)),
        );
      }
      columnsOf(rewritten).forEach(keep);
      return rewritten;
    },
    plan() {
      const checked = sortsRows ? withShortKeys(input, keys, statement.context) : input;
      const prepared = calls?.windows.attach(checked, keys) ?? checked;
      return aggregateWithDistinct(
        prepared,
        { keys, strategy },
        [...[...carried.values()].map(carry), ...[...uniforms.values()].flatMap(({ accumulations }) => accumulations)],
        calls?.all ?? [],
        statement,
      );
    },
  };
}
