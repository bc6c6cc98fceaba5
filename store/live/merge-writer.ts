import { decodeColumn } from '../column-codec.js';
import type { ColumnData, NumberData, StringData } from '../column-data.js';
import type { ColumnChunk, ObjectName, Segment } from '../version.js';
import type { Values } from '../write/column-builder.js';
import { SEGMENT_ROWS, segmentEnd } from '../write/key-order.js';
import { SEGMENT_STRING_BYTES } from '../write/table-writer.js';
import type { ColumnWriter } from '../write/column-writer.js';
import { gather, isUnchanged, type Picks } from './gather.js';
import type { LiveTable } from './live-table.js';
import type { Part } from './part.js';

/** A segment's sources are held until it is written, so it ends early where nearly all their rows are deleted. */
const MOST_SKIPPED_ROWS = 4 * SEGMENT_ROWS;

interface Source {
  readonly part: Part;
  /** As they are stored, by position in the schema. */
  readonly columns: readonly (ColumnData | null)[];
  /** For each row, the bytes of all its strings. */
  readonly stringBytes: Float64Array;
  isExhausted: boolean;
}

/** Notes which rows of which parts make up a segment, and then writes it a column at a time. */
export class MergeWriter {
  /** Taken, and not yet written. */
  rows = 0;
  /** By position: the rows of the chunks that are new. */
  readonly writtenRows: number[];
  private readonly picks = { sources: new Int32Array(SEGMENT_ROWS), rows: new Int32Array(SEGMENT_ROWS) };
  private sources: Source[] = [];
  private readonly dictionaries: readonly (StringData | undefined)[];
  private stringBytes = 0;
  private skippedRows = 0;

  constructor(
    private readonly table: LiveTable,
    private readonly onSegment: (segment: Segment) => void,
  ) {
    this.writtenRows = table.summaries.map(() => 0);
    this.dictionaries = table.summaries.map(({ dictionary }) => dictionary && (this.read(dictionary) as StringData));
  }

  /** Takes the live rows of a stretch of a part. A part's stretches come in order, up to its end. */
  add(part: Part, from: number, to: number): void {
    const source = this.sources.find((each) => each.part === part) ?? this.open(part);
    let index = this.sources.indexOf(source);
    for (let row = from; row < to; row++) {
      if (this.isFull) {
        this.write(segmentEnd(0, this.rows, (at) => this.beginsGroup(at)));
        index = this.sources.indexOf(source);
      }
      this.stringBytes += source.stringBytes[row]!;
      if (part.isDeleted(row)) this.skippedRows++;
      else {
        this.picks.sources[this.rows] = index;
        this.picks.rows[this.rows++] = row;
      }
    }
    source.isExhausted = to === part.size;
  }

  endSegment(): void {
    this.write(this.rows);
  }

  private get isFull(): boolean {
    return (
      this.rows === SEGMENT_ROWS || this.stringBytes >= SEGMENT_STRING_BYTES || this.skippedRows >= MOST_SKIPPED_ROWS
    );
  }

  private read({ object }: { readonly object: ObjectName }): ColumnData {
    return decodeColumn(this.table.context.objects.readSync(object));
  }

  private open(part: Part): Source {
    const columns = part.segment.columns.map((chunk) => chunk && this.read(chunk));
    const stringBytes = new Float64Array(part.size);
    for (const [position, column] of columns.entries()) {
      const dictionary = this.dictionaries[position];
      if (column?.kind === 'strings') addLengths(stringBytes, column.offsets);
      else if (dictionary) addLengths(stringBytes, dictionary.offsets, (column as NumberData).values);
    }
    const source = { part, columns, stringBytes, isExhausted: false };
    this.sources.push(source);
    return source;
  }

  private beginsGroup(at: number): boolean {
    const { order } = this.table.context;
    const { sources, rows } = this.picks;
    const firstKey = (pick: number): Values[] =>
      order.positions.slice(0, 1).map((position) => this.sources[sources[pick]!]!.part.column(position));
    return order.compare(firstKey(at - 1), rows[at - 1]!, firstKey(at), rows[at]!) !== 0;
  }

  /** Where updates have only replaced some of a segment's rows, most of its columns can stay as they are. */
  private segmentOf(picks: Picks): Segment {
    const rows = picks.rows.length;
    const original = this.sources.findIndex(({ part }) => part.size === rows);
    const replaced: number[] = [];
    if (original >= 0)
      for (let at = 0; at < rows; at++) if (picks.sources[at] !== original || picks.rows[at] !== at) replaced.push(at);
    const chunkOf = (writer: ColumnWriter, position: number): ColumnChunk => {
      const columns = this.sources.map((source) => source.columns[position]!);
      if (original >= 0 && isUnchanged(columns, picks, original, replaced))
        return this.sources[original]!.part.segment.columns[position]!;
      this.writtenRows[position]! += rows;
      return writer.rewrite(gather(columns, picks));
    };
    return { rows, columns: this.table.context.writers.map((writer, position) => writer && chunkOf(writer, position)) };
  }

  /** Writes the first rows, and keeps the others for the next segment. */
  private write(rows: number): void {
    if (rows > 0)
      this.onSegment(
        this.segmentOf({ sources: this.picks.sources.subarray(0, rows), rows: this.picks.rows.subarray(0, rows) }),
      );
    const left = Array.from(this.picks.sources.subarray(rows, this.rows), (index) => this.sources[index]!);
    const kept = new Set([...left, ...this.sources.filter(({ isExhausted }) => !isExhausted)]);
    for (const source of this.sources) if (!kept.has(source)) source.part.unload();
    this.sources = [...kept];
    this.picks.sources.set(left.map((source) => this.sources.indexOf(source)));
    this.picks.rows.copyWithin(0, rows, this.rows);
    this.rows = left.length;
    this.stringBytes = left.reduce((sum, { stringBytes }, i) => sum + stringBytes[this.picks.rows[i]!]!, 0);
    this.skippedRows = 0;
  }
}

function addLengths(sums: Float64Array, offsets: Int32Array, codes?: NumberData['values']): void {
  for (let row = 0; row < sums.length; row++) {
    const entry = codes ? codes[row]! : row;
    sums[row]! += offsets[entry + 1]! - offsets[entry]!;
  }
}
