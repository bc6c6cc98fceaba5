import type { TableSchema } from '../../sql/schema.js';
import type { Objects } from '../object-directory.js';
import type { Row } from '../row.js';
import type { Segment, TableVersion } from '../version.js';
import { builderFor, type ColumnBuilder, StringBuilder } from './column-builder.js';
import { writerFor } from './column-writer.js';
import { KeyOrder, SEGMENT_ROWS, segmentEnd } from './key-order.js';
import { type Draft, sortSegments } from './sort-segments.js';

/** Long strings end a segment early, so that memory does not grow with the width of a row. */
export const SEGMENT_STRING_BYTES = 64 << 20;

/** Takes a run of rows, and writes a segment whenever it has enough of them. */
export class RowWriter {
  /** By position in the schema; null for a column that is not held. Add one value to each, then call `endRow`. */
  readonly columns: readonly (ColumnBuilder | null)[];
  private readonly strings: readonly StringBuilder[];
  private readonly segments: Segment[] = [];
  private rows = 0;

  constructor(private readonly draft: Draft) {
    this.columns = draft.schema.columns.map(({ type }) => type && builderFor(type));
    this.strings = this.columns.filter((builder) => builder instanceof StringBuilder);
  }

  addRow(row: Row): void {
    for (let i = 0; i < this.columns.length; i++) {
      const cell = row[i] ?? null;
      if (cell === null) this.columns[i]?.addNull();
      else this.columns[i]?.add(cell);
    }
    this.endRow();
  }

  endRow(): void {
    let stringBytes = 0;
    for (const builder of this.strings) stringBytes += builder.byteLength;
    if (++this.rows < SEGMENT_ROWS && stringBytes < SEGMENT_STRING_BYTES) return;
    const { order } = this.draft;
    const firstKey = order.positions.slice(0, 1).map((position) => this.columns[position]!.view());
    this.writeSegment(segmentEnd(0, this.rows, (row) => order.compare(firstKey, row - 1, firstKey, row) !== 0));
  }

  finish(): readonly Segment[] {
    if (this.rows > 0) this.writeSegment(this.rows);
    return this.segments;
  }

  private writeSegment(rows: number): void {
    const columns = this.columns.map((builder, i) => builder && this.draft.writers[i]!.write(builder.view(rows)));
    this.segments.push({ rows, columns });
    for (const builder of this.columns) builder?.discard(rows);
    this.rows -= rows;
  }
}

/** For adding segments to a table, in its dictionaries. */
export function resumeDraft({ schema, summaries }: TableVersion, objects: Objects): Draft {
  const writers = schema.columns.map(({ type }, i) => type && writerFor(type, objects, summaries[i]));
  return { schema, order: new KeyOrder(schema), writers };
}

/** Writes a whole table. Several runs of rows may be open at once; they share its dictionaries and statistics. */
export class TableWriter {
  private readonly draft: Draft;

  constructor(schema: TableSchema, objects: Objects) {
    const writers = schema.columns.map(({ type }) => type && writerFor(type, objects));
    this.draft = { schema, order: new KeyOrder(schema), writers };
  }

  startRun(): RowWriter {
    return new RowWriter(this.draft);
  }

  /** Takes the segments of all runs. It is quickest if their rows are then in key order. */
  finish(written: readonly Segment[]): TableVersion {
    const segments = sortSegments(this.draft, written);
    const tableRows = segments.reduce((sum, { rows }) => sum + rows, 0);
    const finished = this.draft.writers.map((writer, position) => {
      const chunks = segments.map(({ columns }) => columns[position]!);
      const { chunks: kept, ...summary } = writer?.finish(chunks, tableRows) ?? { chunks: [] };
      return { chunks: kept, summary: { distinct: Math.min(tableRows, writer?.distinct() ?? tableRows), ...summary } };
    });
    return {
      schema: this.draft.schema,
      summaries: finished.map((column) => column.summary),
      segments: segments.map(({ rows }, i) => ({ rows, columns: finished.map((column) => column.chunks[i] ?? null) })),
    };
  }
}
