import { columnsOf } from '../../../sql/expression.js';
import { asStored } from '../../../sql/functions/dates/timestamps.js';
import { stored } from '../../../sql/functions/decimals.js';
import { unroundedKey } from '../../../sql/functions/fixed-doubles.js';
import { asSortKey } from '../../../sql/functions/results.js';
import type { Limit } from '../../../sql/syntax/tree.js';
import { nodesOf, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { OrderKey } from '../windowed.js';
import { withShortKeys } from './long-keys.js';
import type { Reader } from './query.js';

/** Whether the reader can tell the order of a query's rows. MariaDB ignores that of a derived table. */
export function orderMatters(reader: Reader, limit: Limit | null, { context }: Statement): boolean {
  if (reader === 'client' || reader === 'ordered view' || (limit !== null && reader !== 'exists')) return true;
  return reader === 'table' && context.dialect.flavor === 'mysql';
}

export function sorted(plan: Plan, order: readonly OrderKey[], statement: Statement, isSerial = () => false): Plan {
  const varying = order.filter(({ expr }) => columnsOf(expr).length > 0);
  if (varying.length === 0) return plan;
  const { context } = statement;
  // Rounding only makes ties, which show where a later key decides them. One table's rows are sorted as they are.
  const mayStore = nodesOf(plan).some(({ kind }) => kind === 'join' || kind === 'aggregate' || kind === 'window');
  const exprs = varying.map(({ expr }, i) => (mayStore && i < varying.length - 1 ? unroundedKey(expr, context) : expr));
  const { plan: input, columns } = statement.name(
    plan,
    exprs.map((expr) => asStored(stored(asSortKey(expr, context)))),
    ({ id }) => outputIdsOf(plan).has(id),
  );
  const keys = columns.map((column, i) => ({ column, descending: varying[i]!.descending }));
  return { kind: 'sort', input: withShortKeys(input, columns.slice(0, -1), context), keys, serial: isSerial() };
}

export function limited(input: Plan, limit: Limit | null): Plan {
  return limit ? { kind: 'limit', input, ...limit } : input;
}
