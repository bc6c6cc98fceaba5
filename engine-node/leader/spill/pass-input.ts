/** A slice's source, of which a pass opens a range of rows. */
import type { ColumnId } from '../../../sql/expression.js';
import type { TableVersion } from '../../../store/version.js';
import type { TableScan } from '../../plan/physical.js';
import { packSplits, type Piece, type Splits } from '../../runtime/batches.js';
import type { Execution } from '../execution.js';
import { ONE_ROW, type OpenSource } from '../open-source.js';
import { columnSizes } from '../paging.js';
import { SPLIT_ROWS, SPLITS_PER_TASK } from '../splits.js';
import { openTable, segmentsToRead } from '../table-input.js';
import type { Divisible } from './passes.js';
import { RowOrder } from './row-order.js';
import type { SpilledRows } from './spilled-rows.js';

export interface PassInput extends Divisible {
  open(from: number, to: number, pass: Execution): Promise<OpenSource>;
}

const LEAST_SPLIT_ROWS = 256;

export const ONE_ROW_INPUT: PassInput = { rows: 1, bytes: 0, endOf: () => 1, open: async () => ONE_ROW };

function splitRange(
  { endOf }: Pick<Divisible, 'endOf'>,
  [from, to]: [number, number],
  { degree }: Execution,
  piecesOf: (from: number, to: number) => Piece[],
): Splits {
  const rows = Math.min(SPLIT_ROWS, Math.max(LEAST_SPLIT_ROWS, Math.ceil((to - from) / degree / SPLITS_PER_TASK)));
  const splits: Piece[][] = [];
  for (let at = from; at < to;) splits.push(piecesOf(at, (at = Math.min(to, endOf(at, rows)))));
  return packSplits(splits);
}

export const endWithin =
  (total: number): Divisible['endOf'] =>
  (from, rows) =>
    Math.min(total, from + rows);

/** Spilled codes outlive their passes, so `query` keeps the table's dictionaries where they are. */
export async function tableInput(scan: TableScan, table: TableVersion, query: Execution): Promise<PassInput> {
  const formats = (await openTable(scan, table, query, [])).columns.map(({ format }) => format);
  const segments = segmentsToRead(scan, table);
  const order = new RowOrder(segments.map(({ rows }) => [0, rows]));
  const endOf = endWithin(order.rows);
  return {
    rows: order.rows,
    bytes: [...columnSizes(scan, table, segments, formats).values()].reduce((sum, bytes) => sum + bytes, 0),
    endOf,
    async open(from, to, pass) {
      const opened = order.piecesBetween(from, to).map(([segment]) => segment);
      const source = await openTable(
        scan,
        table,
        pass,
        opened.map((segment) => segments[segment]!),
      );
      const piecesOf = (start: number, end: number): Piece[] =>
        order.piecesBetween(start, end).map(([segment, first, last]) => [opened.indexOf(segment), first, last]);
      return { ...source, splits: splitRange({ endOf }, [from, to], pass, piecesOf) };
    },
  };
}

/** With `keepsPartitions`, each partition is within one split. */
export function spilledInput(spilled: SpilledRows, ids: readonly ColumnId[], keepsPartitions = false): PassInput {
  const { order, rows, bytes, formats } = spilled;
  const endOf: Divisible['endOf'] = keepsPartitions
    ? (from, most) => order.endOfPartitions(from, most)
    : endWithin(rows);
  return {
    rows,
    bytes,
    endOf,
    async open(from, to, pass) {
      // From a row's place in its run to its place in the batch.
      const shifts = new Map<number, number>();
      let at = 0;
      for (const [run, first, end] of order.piecesBetween(from, to)) {
        shifts.set(run, at - first);
        at += end - first;
      }
      const piecesOf = (start: number, end: number): Piece[] =>
        order
          .piecesBetween(start, end)
          .map(([run, first, last]) => [0, first + shifts.get(run)!, last + shifts.get(run)!]);
      return {
        columns: ids.map((id, i) => ({ id, format: formats[i]! })),
        conditions: [],
        batches: [await spilled.between(from, to).load(pass)],
        splits: splitRange({ endOf }, [from, to], pass, piecesOf),
      };
    },
  };
}
