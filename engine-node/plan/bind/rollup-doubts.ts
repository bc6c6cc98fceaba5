/** The uses of WITH ROLLUP that the source gets wrong, or answers by its plan. */
import { decline } from '../../../sql/errors.js';
import { type Expr, identityOf, isCall, readsOnly, someCall } from '../../../sql/expression.js';
import { isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { closureIn } from '../dependencies.js';
import type { Statement } from '../statement.js';
import type { AggregateCall } from './aggregate-calls.js';
import type { Stage } from './regroup.js';
import type { Block } from './select.js';
import type { WindowList } from './window-list.js';

const PLAINER = 'the source may give an ENUM, YEAR or ZEROFILL key of ROLLUP a plainer type';

interface Totals {
  readonly block: Block;
  readonly isSubquery: boolean;
  /** Before the grouping. */
  readonly stage: Stage;
  readonly keys: readonly Expr[];
  readonly calls: readonly AggregateCall[];
  readonly windows: WindowList;
}

export function requireSureTotals(totals: Totals, statement: Statement): void {
  const { block, stage, keys, windows } = totals;
  if (statement.context.standalone) return;
  if (new Set(keys.map(identityOf)).size < keys.length) decline('a key of ROLLUP is repeated');
  if (keys.some(({ type }) => type.kind === 'bit')) decline('a key of ROLLUP is a BIT');
  const readLater = [
    ...stage.order.slice(0, block.orderBy.length).map(({ expr }) => expr),
    ...windows.expressions,
    ...(block.reader === 'client' ? [] : stage.outputs),
  ];
  if (readLater.some(({ type }) => type.kind === 'enum')) decline(PLAINER);
  (isMysql(statement.context) ? requireSureOnMysql : requireSureOnMariadb)(totals, statement);
}

/** It loses totals to DISTINCT over windows, and where it knows that there is only one group. */
function requireSureOnMysql({ block, stage, keys, windows }: Totals, statement: Statement): void {
  const constants = closureIn(stage.plan, statement)([]);
  if ((block.select.distinct && !windows.isEmpty) || keys.every((key) => readsOnly(key, constants)))
    decline('MySQL may lose the totals of this ROLLUP');
  if (keys.some(({ type }) => 'zerofill' in type)) decline(PLAINER);
}

/** Whether MariaDB settles a condition beforehand, since it takes a key that is NOT NULL to stay so. */
function isTakenForSettled(condition: Expr): boolean {
  if (condition.kind !== 'call') return false;
  const [first, second] = condition.args;
  if (isCall(condition, 'and') || isCall(condition, 'or')) return condition.args.some(isTakenForSettled);
  return condition.name === 'isNull'
    ? !first!.nullable
    : second !== undefined && identityOf(first!) === identityOf(second);
}

/** It loses rows to DISTINCT, and drops that of an aggregate when the finest groups have one row each. */
function requireSureOnMariadb({ block, isSubquery, stage, keys, calls, windows }: Totals, statement: Statement): void {
  const settled = closureIn(stage.plan, statement)(keys.filter((key) => key.kind === 'column'));
  const isDropped = ({ distinct, args }: AggregateCall): boolean => distinct && readsOnly(args[0]!, settled);
  if (block.select.distinct || calls.some(isDropped)) decline('MariaDB gets this DISTINCT wrong under ROLLUP');
  if (stage.having.some(isTakenForSettled) || (block.reader === 'value' && isSubquery))
    decline('MariaDB may overlook the NULL of a ROLLUP in HAVING or a subquery');

  const computed = new Set(keys.filter((key) => !isColumnInAnyZone(key)).map(identityOf));
  const isKey = (expr: Expr): boolean => computed.has(identityOf(expr));
  const selected = stage.outputs.map(identityOf).filter((output) => keys.some((key) => identityOf(key) === output));
  const isNested = stage.outputs.some((output) => !isKey(output) && someCall(output, ({ args }) => args.some(isKey)));
  if (isNested || new Set(selected).size < selected.length || !windows.isEmpty)
    decline('MariaDB blanks a key of ROLLUP only where it is first selected, and none for a window');
}
