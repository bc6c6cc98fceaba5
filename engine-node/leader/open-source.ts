import type { Column, Expr } from '../../sql/expression.js';
import type { JoinTable } from '../compile/probe.js';
import type { ScanShape } from '../compile/scan.js';
import type { Receive } from '../plan/physical.js';
import { type Batch, packSplits, type Splits } from '../runtime/batches.js';
import type { Chunk } from '../runtime/chunk-writer.js';
import { type Format, narrowestFormat, TRUTH } from '../runtime/formats.js';
import { splitPartitions, splitRows } from './splits.js';

/** A slice's source, ready to be read. */
export interface OpenSource {
  readonly columns: ScanShape['columns'];
  /** Beyond those of the plan. */
  readonly conditions: readonly Expr[];
  readonly batches: readonly Batch[];
  readonly splits: Splits;
  /** The column that each batch is in the order of. */
  readonly sortedOn?: number;
}

/** What a finished slice leaves behind. */
export type Output =
  | {
      readonly kind: 'chunks';
      readonly columns: readonly Column[];
      readonly formats: readonly Format[];
      readonly chunks: readonly Chunk[];
    }
  | { readonly kind: 'join-table'; readonly table: JoinTable };

export const ONE_ROW: OpenSource = {
  columns: [],
  conditions: [],
  batches: [{ rows: 1, columns: [] }],
  splits: packSplits([[[0, 0, 1]]]),
};

export function openOutput({ columns, marks }: Receive, output: Output, degree: number): OpenSource {
  if (output.kind === 'join-table') {
    const { table } = output;
    const read = columns.map(({ column: id, from }) => ({
      ...table.columns.find(({ column }) => column.id === from)!,
      id,
    }));
    const all = marks
      ? [...read, { id: marks.column, format: narrowestFormat(TRUTH, false), address: table.marks! }]
      : read;
    const batches = [{ rows: table.rows + 1, columns: all.map(({ address }) => address) }];
    return { columns: all, conditions: [], batches, splits: splitRows(batches, degree, 1) };
  }
  const positions = columns.map(({ from }) => output.columns.findIndex(({ id }) => id === from));
  const { chunks } = output;
  return {
    columns: columns.map(({ column }, i) => ({ id: column, format: output.formats[positions[i]!]! })),
    conditions: [],
    batches: chunks.map((chunk) => ({
      rows: chunk.rows,
      columns: positions.map((position) => chunk.columns[position]!),
    })),
    splits: chunks[0]?.partitionEnds ? splitPartitions(chunks) : splitRows(chunks, degree),
  };
}
