import { decline } from '../../../sql/errors.js';
import { type Column, type ColumnId, columnsOf, type Expr, identityOf, substitute } from '../../../sql/expression.js';
import { isExact } from '../conditions.js';
import { closureIn } from '../dependencies.js';
import { carry, type GroupStrategy, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { AggregateCalls } from './aggregate-calls.js';
import { aggregateWithDistinct } from './distinct-aggregates.js';
import type { Rollup } from './rollup.js';

export interface Grouping {
  /** Rewrites an expression over the rows as one over the groups. */
  readonly over: (expr: Expr) => Expr;
  /** Makes a column of the rows available in the groups. */
  readonly keep: (column: Column) => void;
  /** The groups, with all that was asked for. */
  plan(): Plan;
}

export function group(
  given: Plan,
  written: readonly Expr[],
  { calls, rollup, strategy }: { calls?: AggregateCalls; rollup?: Rollup; strategy?: GroupStrategy },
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

  const keep = (column: Column): void => {
    const { id } = column;
    if (!outputIdsOf(rows).has(id) || carried.has(id) || keys.some((key) => key.id === id)) return;
    if (!settled.has(id))
      decline('a column is neither aggregated nor settled by the grouping, so the source picks its value');
    carried.set(id, column);
  };
  return {
    keep,
    over(expr) {
      const rewritten = substitute(expr, (part) => (part.kind === 'constant' ? part : keyFor.get(identityOf(part))));
      columnsOf(rewritten).forEach(keep);
      return rewritten;
    },
    plan() {
      const prepared = calls?.windows.attach(input, keys) ?? input;
      return aggregateWithDistinct(
        prepared,
        { keys, strategy },
        [...carried.values()].map(carry),
        calls?.all ?? [],
        statement,
      );
    },
  };
}
