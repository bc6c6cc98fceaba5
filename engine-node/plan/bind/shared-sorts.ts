/**
 * MariaDB lines up a block's windows, and sorts once for each run in which one neighbour's keys begin the other's. A
 * window with few keys can stand between two that need different orders, and one of those then gets the wrong one.
 */
import { columnsOf, identityOf } from '../../../sql/expression.js';
import type { WindowSpec } from '../windowed.js';

interface Sort {
  readonly keys: readonly string[];
  readonly partitionKeys: number;
}

function sortOf({ partition, order }: WindowSpec): Sort {
  const keys = [...partition.map((expr) => ({ expr, descending: false })), ...order]
    .filter(({ expr }) => columnsOf(expr).length > 0)
    .map(({ expr, descending }) => `${descending} ${identityOf(expr)}`);
  return { keys, partitionKeys: partition.length };
}

const begins = (short: Sort, long: Sort): boolean => short.keys.every((key, i) => key === long.keys[i]);

/** Of the windows that extend one, those with more partition keys go to one side of it, and the rest to the other. */
export function mayShareWrongSort(windows: readonly WindowSpec[]): boolean {
  const sorts = windows.map(sortOf);
  return sorts.some((middle) => {
    const longer = sorts.filter((sort) => sort !== middle && begins(middle, sort));
    const sides = new Set(longer.map(({ partitionKeys }) => partitionKeys > middle.partitionKeys));
    return sides.size > 1 && longer.some((a) => longer.some((b) => !begins(a, b) && !begins(b, a)));
  });
}
