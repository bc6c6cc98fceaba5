/** Declines a scan that passes on a date which the source might make zero. See `plan/odd-dates.ts`. */
import { type Column, columnsOf, type Expr, TRUE } from '../../sql/expression.js';
import { choose } from '../../sql/functions/conditionals.js';
import { declineOddDate, isOddDate, refusingOddDate } from '../../sql/functions/dates/zero-dates.js';
import { and } from '../../sql/functions/logic.js';
import type { ColumnRange } from '../plan/conditions.js';
import type { Slice, TableScan } from '../plan/physical.js';
import type { LoadedColumn } from '../runtime/load-column.js';
import type { OpenSource } from './open-source.js';

/** The columns that hold such a date in one segment. */
export function oddColumnsIn({ oddDates, columns }: TableScan, loaded: readonly LoadedColumn[]): Column[] {
  const oddnessOf = ({ id }: Column): number => loaded[columns.findIndex(({ column }) => column === id)]!.oddness ?? 0;
  return oddDates?.columns.filter((column) => oddnessOf(column) >= oddDates.oddness) ?? [];
}

/** Such a range rules out no segment, since any may hold an odd date that the source makes zero first. */
export const admitsZeroedDates = ({ column, min }: ColumnRange, { oddDates }: TableScan): boolean =>
  min <= 0 && oddDates?.filtersFirst === false && oddDates.columns.some(({ id }) => id === column.id);

/** Conditions that keep every row, but decline at an odd date in a row that the scan's own conditions keep. */
export function oddDateGuards(scan: Slice['source'], { oddColumns = [], conditions: isLive }: OpenSource): Expr[] {
  if (scan.kind !== 'table-scan' || oddColumns.length === 0) return [];
  const { oddDates, conditions, keyFilters, bestFirst } = scan;
  // These could drop a row for its date before a guard sees it, where the source would keep it for its zero.
  const droppedBy = columnsOf(
    ...(oddDates?.filtersFirst ? [] : conditions),
    ...keyFilters.map(({ column }) => column),
    ...(bestFirst ? [bestFirst.column] : []),
  );
  return oddColumns.map((column) => {
    if (droppedBy.some(({ id }) => id === column.id)) declineOddDate();
    const survives = and([isOddDate(column, oddDates!.oddness), ...isLive, ...conditions]);
    return choose([survives], [refusingOddDate(column), TRUE]);
  });
}
