/**
 * The source sorts text by its first `max_sort_length` bytes, so longer values that begin alike tie. A later key then
 * orders them, and a grouping or window that relies on the sort mixes them up.
 */
import type { Column, Expr } from '../../../sql/expression.js';
import { requiring } from '../../../sql/functions/agreement.js';
import { collationOf } from '../../../sql/functions/collations.js';
import { predicate } from '../../../sql/functions/logic.js';
import { type Context, isMysql } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { firstNotNull } from '../../../sql/functions/conditionals.js';
import { filter, type Plan } from '../logical.js';

export const MOST_BYTES_IN_CHARACTER = 4;
const SORTED_CHARACTERS = 1024 / MOST_BYTES_IN_CHARACTER;

/** A condition that declines text of more than `most` characters. */
export function shortEnough(key: Expr, most: number, context: Context): Expr[] {
  if (key.type.kind !== 'string' || key.type.length <= most || context.standalone) return [];
  const length = firstNotNull([callFunction('char_length', [key], context), integer(0)]);
  return [requiring(predicate('<=', [length, integer(most)]), 'the source sorts long text by its beginning alone')];
}

export function withShortKeys(rows: Plan, keys: readonly Column[], context: Context): Plan {
  const isSortedWhole = ({ type }: Column): boolean =>
    type.kind !== 'string' || (isMysql(context) && (type.isJson === true || collationOf(type).name.includes('_0900_')));
  return filter(
    rows,
    keys.flatMap((key) => (isSortedWhole(key) ? [] : shortEnough(key, SORTED_CHARACTERS, context))),
  );
}
