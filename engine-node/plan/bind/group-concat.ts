/** GROUP_CONCAT is a window over each group, whose one result the group then keeps. */
import { decline } from '../../../sql/errors.js';
import { constant, type Expr } from '../../../sql/expression.js';
import { collationOf, withCollation } from '../../../sql/functions/collations.js';
import { choose } from '../../../sql/functions/conditionals.js';
import { COERCIBILITY } from '../../../sql/functions/conversions.js';
import { declineIfSource, stored } from '../../../sql/functions/decimals.js';
import { asKey } from '../../../sql/functions/results.js';
import { predicate } from '../../../sql/functions/logic.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import type { FunctionCall } from '../../../sql/syntax/tree.js';
import { BIGINT, type StringType } from '../../../sql/types.js';
import { nodesOf, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { UP_TO_ROW } from '../window-calls.js';
import type { OrderKey } from '../windowed.js';
import type { WindowList } from './window-list.js';

/** Without ORDER BY any order is right. That of the primary keys is the likeliest to be the source's. */
function keyOrder(rows: Plan, statement: Statement): OrderKey[] {
  const nodes = nodesOf(rows);
  if (nodes.some(({ kind }) => kind === 'sort'))
    declineIfSource(statement.context, "GROUP_CONCAT may follow a subquery's order");
  return nodes
    .flatMap((node) =>
      node.kind === 'scan'
        ? statement.version.tables[node.table]!.schema.primaryKey.map((position) => node.columns[position])
        : [],
    )
    .flatMap((column) => (column && outputIdsOf(rows).has(column.id) ? [{ expr: column, descending: false }] : []));
}

/** Returns the joined text as a value of each of the group's rows. */
export function concatOverGroup(
  call: FunctionCall,
  args: readonly Expr[],
  written: readonly OrderKey[],
  rows: Plan,
  windows: WindowList,
  statement: Statement,
): Expr {
  const { context } = statement;
  if (args.some(({ type }) => type.kind === 'bit')) decline('GROUP_CONCAT of a BIT');
  const values = args.map(stored);
  let text = callFunction('concat', values, context);
  const type: StringType = {
    ...(text.type as StringType),
    length: context.groupConcatMaxLength,
    coercibility: COERCIBILITY.column,
  };
  const byValue = values.map((expr) => ({ expr, descending: false }));
  if (call.distinct) {
    if (written.some(({ expr }) => !args.includes(expr)))
      decline('GROUP_CONCAT(DISTINCT) is ordered by something other than its arguments');
    const number = windows.add({ partition: values, order: [] }, { kind: 'span', frame: UP_TO_ROW }, BIGINT, []);
    text = choose([predicate('=', [number, integer(1)])], [text, constant(null, text.type)]);
  }
  const asked = written.map((key) => ({ ...key, expr: stored(asKey(key.expr, statement.context)) }));
  const order = asked.length > 0 ? asked : call.distinct ? byValue : keyOrder(rows, statement);
  const separator = new TextEncoder().encode(call.separator);
  withCollation(constant(separator, { ...type, collation: 'utf8mb4_bin' }), type);
  const { charset } = collationOf(type);
  // A latin1 character is one byte on the source, however many it takes here.
  const unit = charset === 'latin1' ? 'character' : charset === 'binary' ? 'raw byte' : 'byte';
  return windows.add({ partition: [], order }, { kind: 'concat', separator, longest: type.length, unit }, type, [text]);
}
