/**
 * The source takes two expressions for one if they differ only in the unit of TIMESTAMPDIFF, the digits of a CAST or the
 * character set of a CONVERT. It then sorts, groups or filters by one in place of the other.
 */
import { decline } from '../../../sql/errors.js';
import { type Expr, identityOf, visit } from '../../../sql/expression.js';
import type { Expression } from '../../../sql/syntax/tree.js';
import type { Accumulation } from '../logical.js';
import type { Statement } from '../statement.js';
import type { BoundBlock } from './source-plan.js';

const REASON = 'the source may confuse two expressions that look nearly alike';

/** Returns `result`, which the source knows by no more than `name` and `args`. */
export function withLook(result: Expr, name: string, args: readonly Expr[], { lookalikes }: Statement): Expr {
  const look = [name, ...args.map(identityOf)].join();
  if (result.kind === 'call') lookalikes.set(look, (lookalikes.get(look) ?? new Set()).add(identityOf(result)));
  return result;
}

function membersIn(exprs: readonly Expr[], family: ReadonlySet<string>, calls: readonly Accumulation[]): string[] {
  const found: string[] = [];
  const see = (part: Expr): void => {
    if (family.has(identityOf(part))) found.push(identityOf(part));
    const call = calls.find(({ column }) => part.kind === 'column' && column.id === part.id);
    if (call) found.push(...membersIn(call.args, family, calls));
  };
  for (const expr of exprs) visit(expr, see);
  return found;
}

type Replacer = (this: Record<string, unknown>, field: string, value: unknown) => unknown;

/** Where it seeks a key among the selected items, it also overlooks the case of literals, and how a list is joined. */
const overlooking: Replacer = function (field, value) {
  if (this.name === 'group_concat' && ['distinct', 'orderBy', 'separator'].includes(field)) return undefined;
  if (this.name === 'date_format' && field === 'args') return JSON.stringify(value);
  return this.kind === 'string' && field === 'value' ? (value as string).toLowerCase() : value;
};

function hasMisleadingItem(keys: readonly Expression[], items: readonly Expression[]): boolean {
  if (keys.length === 0) return false;
  const spellings = new Map<string, string>();
  for (const item of items.toReversed()) spellings.set(JSON.stringify(item, overlooking), JSON.stringify(item));
  return keys.some(
    (key) => ![undefined, JSON.stringify(key)].includes(spellings.get(JSON.stringify(key, overlooking))),
  );
}

export function requireNoLookalikes(
  { select, orderBy, keys, order, outputs, windows, calls }: BoundBlock,
  items: readonly Expression[],
  conditions: readonly Expr[],
  { lookalikes }: Statement,
): void {
  const writtenOut = [...select.groupBy, ...orderBy.map(({ expression }) => expression)].filter(
    ({ kind }) => kind !== 'column' && kind !== 'number',
  );
  const areItemsKeys = select.distinct || select.groupBy.length > 1 || orderBy.length > 1;
  const sought = [...writtenOut, ...(areItemsKeys ? items.filter(({ kind }) => kind !== 'column') : [])];
  if (hasMisleadingItem(sought, [...items, ...writtenOut])) decline(REASON);
  for (const family of lookalikes.values()) {
    if (family.size < 2) continue;
    const [sorted, selected, tested] = [
      [...keys, ...order.map(({ expr }) => expr), ...windows.keys],
      outputs,
      conditions,
    ].map((exprs) => membersIn(exprs, family, calls.all)) as [string[], string[], string[]];
    const isSought = sorted.length > 0 && (writtenOut.length > 0 || !windows.isEmpty);
    const compared = select.distinct || isSought ? [...sorted, ...selected] : sorted;
    if (new Set(compared).size > 1 || new Set(tested).size > 1) decline(REASON);
  }
}
