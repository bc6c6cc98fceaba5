import type { LiveTable } from '../../store/live/live-table.js';
import { type Row, valueReader } from '../../store/row.js';
import type { SourceConnection } from '../source.js';
import { misfit, selectRange } from './copy-table.js';

/** The rows whose first key column is from that of `from` up to that of `to`, and the same said in SQL. */
export interface KeyRange {
  readonly from?: Row | undefined;
  readonly to?: Row | undefined;
  readonly condition: string;
}

/** Compares a count and a sum of row hashes. The source's rows are read as a copy would read them. */
export async function compareRange(reader: SourceConnection, table: LiveTable, range: KeyRange): Promise<boolean> {
  const { schema, wholeRows } = table;
  const readers = schema.columns.map(({ type }) => type && valueReader(type));
  let [count, sum] = [0, 0];
  await reader.scan(selectRange(schema, range.condition), (bytes, bounds) => {
    const row = readers.map((read, i) => {
      const start = bounds[2 * i]!;
      return start < 0 ? null : (read!(bytes, start, bounds[2 * i + 1]!) ?? misfit(schema, i));
    });
    count++;
    sum = (sum + wholeRows.hash(row)) | 0;
  });
  await reader.query('COMMIT');
  for (const row of table.scan(range.from, range.to)) {
    count--;
    sum = (sum - wholeRows.hash(row)) | 0;
  }
  return count === 0 && sum === 0;
}
