/**
 * The source either meets its groups one after another, from an index or a sort, or keeps them all in a temporary table.
 * That is mostly its optimizer's choice, but some queries leave it none.
 */
import { type ColumnId, columnsOf, type Expr, identityOf, readsOnly, visit } from '../../../sql/expression.js';
import { isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { expressionsOf, idsOf, nodesOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { OrderKey } from '../windowed.js';
import type { AggregateCalls } from './aggregate-calls.js';
import type { SourcePlan } from './plan-choices.js';
import type { Stage } from './regroup.js';
import type { Block } from './select.js';
import type { WindowList } from './window-list.js';

const PLAIN_NODES: readonly Plan['kind'][] = ['scan', 'join', 'filter', 'compute'];
const EQUALITIES = ['=', '<=>', 'isNull', 'in'];

/** A block whose clauses are bound, before its rows are grouped. */
export interface BoundBlock extends Block, Stage {
  readonly keys: readonly Expr[];
  readonly calls: AggregateCalls;
  readonly windows: WindowList;
}

export interface GroupOrder {
  readonly isOneByOne: boolean;
  readonly isInTable: boolean;
  /** Those keys of ORDER BY that vary. */
  readonly written: readonly OrderKey[];
  /** Whether they differ from those of GROUP BY. */
  readonly sortsAgain: boolean;
}

export function groupOrderOf(block: BoundBlock, statement: Statement): GroupOrder {
  const { select, orderBy, plan, having, order, keys, calls } = block;
  const isOneByOne = keys.length === 0 || select.rollup || calls.needsOrderedRows;
  const isInTable = !isOneByOne && !select.steersPlan && hasUnorderedKeys(plan, keys, having, statement);
  const written = order.slice(0, orderBy.length).filter(({ expr }) => columnsOf(expr).length > 0);
  const sortsAgain = written.some(({ expr }, i) => !keys[i] || identityOf(expr) !== identityOf(keys[i]));
  return { isOneByOne, isInTable, written, sortsAgain };
}

export function sourcePlanOf(
  { select, reader, keys, calls, windows }: BoundBlock,
  { isOneByOne, isInTable, sortsAgain }: GroupOrder,
): SourcePlan {
  const mayBeCopied = select.distinct || select.rollup || (sortsAgain && !isInTable);
  return {
    aggregates: idsOf(calls.all.map(({ column }) => column)),
    windows: windows.resultsByWindow,
    // The conditions of an enclosing query could make one group of the rows.
    groups: isOneByOne ? 'one by one' : isInTable && reader === 'client' ? 'in a table' : 'either way',
    mayStoreGroups: select.steersPlan || !windows.isEmpty || (keys.length > 0 && mayBeCopied),
  };
}

/** Whether no index can give the rows in the order of their keys, and no condition can make one group of them. */
function hasUnorderedKeys(
  rows: Plan,
  keys: readonly Expr[],
  having: readonly Expr[],
  { version, indexedColumns }: Statement,
): boolean {
  const nodes = nodesOf(rows);
  if (keys.length === 0 || !nodes.every(({ kind }) => PLAIN_NODES.includes(kind))) return false;
  const equalities: (readonly Expr[])[] = [];
  for (const expr of [...having, ...nodes.flatMap(expressionsOf)])
    visit(expr, (part) => part.kind === 'call' && EQUALITIES.includes(part.name) && equalities.push(part.args));

  const tables = nodes
    .filter((node) => node.kind === 'scan')
    .map(({ table, columns }) => {
      const { primaryKey, indexes, indexedExpressions } = version.tables[table]!.schema;
      const all = [{ columns: primaryKey, unique: primaryKey.length > 0 }, ...indexes].map((index) => ({
        unique: index.unique,
        ids: index.columns.flatMap((position) => columns[position]?.id ?? []),
      }));
      return { ids: columns.flatMap((column) => column?.id ?? []), indexes: all, indexedExpressions };
    });
  if (tables.some(({ indexedExpressions }) => indexedExpressions)) return false;

  // It errs towards too many: any equality counts, wherever it stands.
  const pinned = new Set<ColumnId>();
  for (let known = -1; known < pinned.size;) {
    known = pinned.size;
    for (const sides of equalities)
      if (sides.length === 1 || sides.some((side) => readsOnly(side, pinned)))
        for (const { id } of columnsOf(...sides)) pinned.add(id);
    for (const { ids, indexes } of tables)
      if (indexes.some((index) => index.unique && index.ids.every((id) => pinned.has(id))))
        for (const id of ids) pinned.add(id);
  }
  const equated = idsOf(columnsOf(...equalities.flat()));
  const scanned = new Set(tables.flatMap(({ ids }) => ids));
  // The source drops later keys that earlier ones settle, so only the first is sure to stay.
  const first = keys[0]!;
  const mayBeOrdered =
    isColumnInAnyZone(first) && columnsOf(first).some(({ id }) => indexedColumns.has(id) || equated.has(id));
  return readsOnly(first, scanned) && !readsOnly(first, pinned) && !mayBeOrdered;
}
