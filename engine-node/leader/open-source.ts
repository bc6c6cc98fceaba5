import type { Column, ColumnId, Expr } from '../../sql/expression.js';
import type { JoinTable } from '../compile/probe.js';
import type { ScanShape } from '../compile/scan.js';
import type { Receive } from '../plan/physical.js';
import { type Batch, packSplits, type Splits } from '../runtime/batches.js';
import type { Chunk, ChunkShape } from '../runtime/chunk-writer.js';
import {
  cellFormat,
  commonForm,
  type Format,
  measuredForm,
  narrowestFormat,
  spanning,
  TRUTH,
} from '../runtime/formats.js';
import { FIRST_ESCAPE } from '../runtime/wide-cells.js';
import { type MemoryPool, slabOf } from '../runtime/memory-pool.js';
import type { Flow } from './feed.js';
import type { PageIn } from './paging.js';
import { splitPartitions, splitRows } from './splits.js';

/** A slice's source, ready to be read. */
export interface OpenSource {
  readonly columns: ScanShape['columns'];
  /** Beyond those of the plan. */
  readonly conditions: readonly Expr[];
  /** Those of a table that turned out to hold a date which the source might make zero. */
  readonly oddColumns?: readonly Column[];
  readonly batches: readonly Batch[];
  readonly splits: Splits;
  /** The column that each batch is in the order of. */
  readonly sortedOn?: number;
  /** When present, the batches have no columns yet. */
  readonly pageIn?: PageIn;
  /** When present, there are no batches: the rows are still being made. */
  readonly flow?: Flow;
  /** When this is one node's share: the rows and the degree of all nodes together, which the slice is compiled for. */
  readonly whole?: { readonly rows: number; readonly degree: number };
}

export interface Chunks {
  readonly kind: 'chunks';
  readonly columns: readonly Column[];
  /** One more than there are columns if the last is a hash. */
  readonly formats: readonly Format[];
  readonly chunks: readonly Chunk[];
}

/** What a finished slice leaves behind. A join table has several copies only when it is broadcast. */
export type Output = Chunks | { readonly kind: 'join-table'; readonly copies: readonly JoinTable[] };

/** A true range is often far narrower than the proven one, which allows cheaper arithmetic and direct addressing. */
export function measuredFormats({ formats, measured }: ChunkShape, chunks: readonly Pick<Chunk, 'ranges'>[]): Format[] {
  return formats.map((format, column) => {
    const position = measured.indexOf(column);
    if (position < 0) return format;
    const range = spanning(chunks.map(({ ranges }) => ranges[position]!));
    return range.max >= FIRST_ESCAPE ? format : { ...format, form: measuredForm(range) };
  });
}

export const ONE_ROW: OpenSource = {
  columns: [],
  conditions: [],
  batches: [{ rows: 1, columns: [] }],
  splits: packSplits([[[0, 0, 1]]]),
};

export const positionsIn = (output: Chunks, columns: Receive['columns']): number[] =>
  columns.map(({ from }) => output.columns.findIndex(({ id }) => id === from));

export function openOutput({ columns, marks }: Receive, output: Output, degree: number): OpenSource {
  if (output.kind === 'join-table') {
    const table = output.copies[0]!;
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
  const positions = positionsIn(output, columns);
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

/** The slices wrote cells, which differ only in what is known of their values. */
export function openAppended(ids: readonly ColumnId[], outputs: readonly Chunks[], degree: number): OpenSource {
  const columns = ids.map((id, i) => {
    const formats = outputs.map((output) => output.formats[i]!);
    const nullable = formats.some(({ nullAs }) => nullAs !== undefined);
    return { id, format: cellFormat(commonForm(formats.map(({ form }) => form)), nullable) };
  });
  const batches = outputs.flatMap(({ chunks }) =>
    chunks.map((chunk) => ({ rows: chunk.rows, columns: chunk.columns })),
  );
  return { columns, conditions: [], batches, splits: splitRows(batches, degree) };
}

/** The slabs that a column is in, or may come to be in. */
export function slabsOf({ batches, pageIn, flow }: OpenSource, column: number, pool: MemoryPool): number[] {
  return pageIn || flow
    ? [...pool.buffers.keys()]
    : [...new Set(batches.map(({ columns }) => slabOf(columns[column]!)))];
}
