import type { LiveTable } from '../../store/live/live-table.js';
import type { Cell, Row } from '../../store/row.js';
import { Inexact } from '../binlog/events.js';
import type { Action } from '../foreign-keys.js';
import type { Link } from './links.js';

/** A logged change to one row, or a foreign key's action on the rows that have the probe's values in `columns`. */
export type RowChange =
  | { readonly kind: 'row'; readonly before: Row | undefined; readonly after: Row | undefined }
  | { readonly kind: Action; readonly columns: readonly number[]; readonly probe: Row };

/** Hears of each row that an action has deleted or changed, as the binlog would have told of it. */
type OnAction = (before: Row, after: Row | undefined) => void;

/** `links` are those that lead on from the table. */
export function applyRowChange(table: LiveTable, change: RowChange, links: readonly Link[], onAction: OnAction): void {
  if (change.kind === 'row') {
    const { before, after } = change;
    if (before && !table.delete(before)) throw new Inexact('the source changed a row that the mirror lacks');
    if (after && !(before ? table.insertInPlaceOf(before, after) : table.insert(after)))
      throw new Inexact('the source added a key that the mirror has');
    return;
  }
  const { columns, probe } = change;
  if (change.kind === 'cascade') {
    const referenced = links.flatMap((link) => (link.canFollow ? link.parentColumns : []));
    return table.deleteWhere(columns, probe, referenced, (row) => onAction(row, undefined));
  }
  // All are changed before any is followed, since an action that leads back here must find them.
  const changed: [Row, Row][] = [];
  table.deleteWhere(columns, probe, table.wholeRows.positions, (before) => {
    const after = before.map((cell, position) => (columns.includes(position) ? null : cell));
    table.insert(after);
    if (links.length > 0) changed.push([before, after]);
  });
  for (const [before, after] of changed) onAction(before, after);
}

/** What a link does to its child when a parent row is deleted or updated. `reload` where the mirror cannot do the same. */
export function actionOf(link: Link, before: Row, after: Row | undefined): RowChange | 'reload' | undefined {
  const { columns, parentColumns, onDelete, onUpdate, canFollow } = link;
  if (after) {
    const changesKey = onUpdate && parentColumns.some((position) => !same(before[position], after[position]));
    return changesKey ? 'reload' : undefined;
  }
  if (!onDelete) return undefined;
  if (!canFollow) return 'reload';
  const probe: Cell[] = [];
  for (const [i, position] of columns.entries()) {
    if ((probe[position] = before[parentColumns[i]!] as Cell) === null) return undefined;
  }
  return { kind: onDelete, columns, probe: Array.from(probe, (cell) => cell ?? null) };
}

/** Whether an action on a table, whose rows are not known, could go on through a link. */
export function mayGoOn(action: Exclude<RowChange, { kind: 'row' }>, link: Link): boolean {
  if (action.kind === 'cascade') return link.onDelete !== undefined;
  return link.onUpdate !== undefined && link.parentColumns.some((position) => action.columns.includes(position));
}

function same(a: Cell | undefined, b: Cell | undefined): boolean {
  return a === b || (ArrayBuffer.isView(a) && ArrayBuffer.isView(b) && Buffer.compare(a, b) === 0);
}
