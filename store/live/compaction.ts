import type { ColumnSummary, Segment, TableVersion } from '../version.js';
import { SEGMENT_ROWS } from '../write/key-order.js';
import type { LiveTable } from './live-table.js';
import type { Merged, Sample } from './merge.js';
import { Part } from './part.js';

/** A merge may have to hold all its tail segments in memory at once. */
const MOST_TAIL_ROWS = 4 * SEGMENT_ROWS;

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

  /** Puts the result in place of the input, unless a column has given up its dictionary meanwhile. */
  finish({ segments, samples }: Merged): void {
    const { table, parts, input } = this;
    if (input.summaries.some(({ dictionary }, i) => dictionary && !table.summaries[i]!.dictionary)) return;
    const tail = this.tailOnly || undefined;
    const written: Part[] = [];
    const merged = segments.map((segment) => {
      if (typeof segment === 'number') return parts[segment]!;
      return written[written.push(new Part({ ...segment, tail }, table.context)) - 1]!;
    });
    for (const [i, part] of parts.entries()) if (!merged.includes(part)) this.repeatDeletes(i, written);

    for (const part of merged) part.segment = { ...part.segment, tail };
    const others = table.parts.filter((part) => !parts.includes(part));
    const [settled, recent] = [
      others.filter(({ segment }) => !segment.tail),
      others.filter(({ segment }) => segment.tail),
    ];
    table.keepParts([...settled, ...merged, ...recent]);
    table.summaries = table.summaries.map((summary, i) => this.restate(summary, i, samples[i]!));
  }

  /** Deletes from the new parts what has been deleted from an input since the merge began. */
  private repeatDeletes(index: number, written: readonly Part[]): void {
    const { identity, context } = this.table;
    const part = this.parts[index]!;
    const before = new Part(this.input.segments[index]!, context);
    const deleteOne = (holder: Part, at: number): boolean => {
      holder.delete(at);
      return false;
    };
    for (let at = 0, left = part.deletedCount - before.deletedCount; left > 0; at++) {
      if (!part.isDeleted(at) || before.isDeleted(at)) continue;
      const row = part.row(at, identity.positions);
      written.every((target) => target.find(identity, row, deleteOne));
      left--;
    }
    part.unload();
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
