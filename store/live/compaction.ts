import type { ColumnSummary, Segment, TableVersion } from '../version.js';
import { SEGMENT_ROWS } from '../write/key-order.js';
import type { LiveTable } from './live-table.js';
import type { Merged, Sample } from './merge.js';
import { Part } from './part.js';

/** A merge may have to hold all its tail segments in memory at once. */
const MOST_TAIL_ROWS = 4 * SEGMENT_ROWS;
/** Each pass over the deletes finds fewer new ones, so the last, which cannot pause, is short. */
const PAUSING_PASSES = 2;
const DELETES_PER_TURN = 256;

/** One merge of a table's parts, during which the table goes on changing. */
export class Compaction {
  readonly input: TableVersion;
  private readonly parts: readonly Part[];

  /** With `tailOnly`, the result is still a tail, but of fewer segments. */
  constructor(
    private readonly table: LiveTable,
    private readonly tailOnly: boolean,
  ) {
    const version = table.seal();
    table.freeze();
    let tailRows = 0;
    this.parts = table.parts.filter(({ segment, size }) =>
      segment.tail ? (!tailOnly || isSmallTail(segment)) && (tailRows += size) <= MOST_TAIL_ROWS : !tailOnly,
    );
    this.input = { ...version, segments: this.parts.map(({ segment }) => segment) };
  }

  /**
   * Puts the result in place of the input, unless a column has given up its dictionary meanwhile. It pauses now and then
   * for changes and queries, and must not be resumed once the table is dropped.
   */
  *finish({ segments, samples }: Merged): Iterable<void> {
    const { table, parts, input } = this;
    const isOutdated = (): boolean =>
      input.summaries.some(({ dictionary }, i) => dictionary && !table.summaries[i]!.dictionary);
    const tail = this.tailOnly || undefined;
    const merged = segments.map((segment) =>
      typeof segment === 'number' ? parts[segment]! : new Part({ ...segment, tail }, table.context),
    );
    const written = merged.filter((part) => !parts.includes(part));
    const replaced = parts.flatMap((part, i) =>
      merged.includes(part) ? [] : [{ part, repeated: new Part(input.segments[i]!, table.context) }],
    );
    for (let pass = 0; pass <= PAUSING_PASSES; pass++) {
      if (isOutdated()) return;
      for (const { part, repeated } of replaced) {
        for (const at of part.deletedSince(repeated)) {
          this.repeatDelete(part, at, written);
          repeated.delete(at);
          if (pass < PAUSING_PASSES && repeated.deletedCount % DELETES_PER_TURN === 0) yield;
        }
      }
    }
    for (const { part } of replaced) part.unload();

    for (const part of merged) part.segment = { ...part.segment, tail };
    const others = table.parts.filter((part) => !parts.includes(part));
    const [settled, recent] = [
      others.filter(({ segment }) => !segment.tail),
      others.filter(({ segment }) => segment.tail),
    ];
    table.keepParts([...settled, ...merged, ...recent]);
    table.summaries = table.summaries.map((summary, i) => this.restate(summary, i, samples[i]!));
  }

  /** Deletes from the new parts a row that has been deleted from an input since the merge began. */
  private repeatDelete(part: Part, at: number, written: readonly Part[]): void {
    const { identity } = this.table;
    const row = part.row(at, identity.positions);
    written.every((target) => target.find(identity, row, deleteOne));
  }

  /** A sample's count scales to the table where values do not recur between segments. */
  private restate(
    summary: ColumnSummary,
    position: number,
    { distinct: seen, rows: sampleRows }: Sample,
  ): ColumnSummary {
    const { rows, schema } = this.table;
    if (sampleRows === 0) return summary;
    const scales = position === schema.primaryKey[0] || seen > 0.95 * sampleRows;
    const estimate = scales ? Math.round((seen * rows) / sampleRows) : Math.max(seen, summary.distinct);
    return { ...summary, distinct: Math.min(rows, summary.dictionary?.size ?? rows, estimate) };
  }
}

export function isSmallTail({ tail, rows }: Segment): boolean {
  return tail === true && rows < SEGMENT_ROWS / 4;
}

function deleteOne(part: Part, at: number): boolean {
  part.delete(at);
  return false;
}
