import type { TableSchema } from '../../sql/schema.js';
import type { Objects } from '../object-directory.js';
import type { Row } from '../row.js';
import type { ColumnSummary, Segment, TableVersion } from '../version.js';
import { resumeDraft, RowWriter } from '../write/table-writer.js';
import { FreshRows } from './fresh-rows.js';
import { Matcher } from './matcher.js';
import { Part, type PartContext } from './part.js';
import type { ReadCache } from './read-cache.js';

/** Parts this small are written again with the next fresh rows, which keeps the tail to a few segments. */
const MOST_THAWED_ROWS = 512;
const MOST_THAWED_BYTES = 1 << 20;

/** A table that takes changes. Its versions are immutable, and share whatever has not changed. */
export class LiveTable {
  readonly schema: TableSchema;
  parts: readonly Part[] = [];
  summaries: readonly ColumnSummary[];
  /** Undefined once it has changed since. */
  sealed: TableVersion | undefined;
  /** Counts changes to rows. */
  edits = 0;
  private fresh = new FreshRows();
  /** The newest parts, while they are small enough to thaw, and the memory that their rows would take. */
  private readonly smallParts = new WeakMap<Part, number>();
  private readonly matchers = new Map<string, Matcher>();
  readonly context: PartContext;
  readonly wholeRows: Matcher;
  /** Tells one row from the others, as far as any query can. */
  readonly identity: Matcher;
  readonly keyOrder: Matcher;

  constructor(
    version: TableVersion,
    objects: Objects,
    cache: ReadCache,
    /** Hears how much more memory the fresh rows take, and may seal the table. */
    private readonly onGrowth: (table: LiveTable, bytes: number) => void = () => undefined,
  ) {
    this.schema = version.schema;
    this.summaries = version.summaries;
    this.sealed = version;
    this.context = { ...resumeDraft(version, objects), objects, cache };
    this.parts = version.segments.map((segment) => new Part(segment, this.context));
    this.wholeRows = Matcher.ofWholeRows(this.schema);
    this.keyOrder = this.matcherOn(this.context.order.positions);
    this.identity = this.context.order.unique ? this.keyOrder : this.wholeRows;
  }

  get rows(): number {
    return this.parts.reduce((sum, { liveRows }) => sum + liveRows, this.fresh.count);
  }

  /** False, with nothing changed, if the table has a row with that primary key. */
  insert(row: Row): boolean {
    if (this.context.order.unique && !this.find(this.identity, row, () => false)) return false;
    this.add(row);
    return true;
  }

  /** As `insert`, right after `replaced` was deleted. That spares the search for its key. */
  insertInPlaceOf(replaced: Row, row: Row): boolean {
    if (this.keyOrder.compare(replaced, row) !== 0) return this.insert(row);
    this.add(row);
    return true;
  }

  /** Deletes one row with the same identity. False if there is none. */
  delete(row: Row): boolean {
    return !this.find(this.identity, row, (holder, at) => {
      holder.delete(at);
      this.touch();
      return false;
    });
  }

  /**
   * Deletes the rows that have the probe's values at `positions`. `onRow` then gets each of them, with at least the
   * cells at `wanted`, and may change the table.
   */
  deleteWhere(positions: readonly number[], probe: Row, wanted: readonly number[], onRow: (row: Row) => void): void {
    const found: (readonly [Part | FreshRows, number[]])[] = [];
    const freshRows: Row[] = [];
    this.find(this.matcherOn(positions), probe, (holder, at) => {
      if (holder === this.fresh) freshRows.push(holder.row(at));
      else if (found.at(-1)?.[0] === holder) found.at(-1)![1].push(at);
      else found.push([holder, [at]]);
      holder.delete(at);
      this.touch();
      return true;
    });
    for (const row of freshRows) onRow(row);
    for (const [part, rows] of found) for (const at of rows) onRow(part.row(at, wanted));
  }

  /** All rows, or those whose first key column is from that of `from` up to but excluding that of `to`. */
  *scan(from?: Row, to?: Row): Iterable<Row> {
    this.seal();
    const firstKey = this.matcherOn(this.keyOrder.positions.slice(0, 1));
    for (const part of this.parts) {
      if (part.liesOutside(firstKey.positions[0]!, from, to)) continue;
      const end = to ? part.lowerBound(firstKey, to) : part.size;
      for (let at = from ? part.lowerBound(firstKey, from) : 0; at < end; at++) {
        if (!part.isDeleted(at)) yield part.row(at, this.wholeRows.positions);
      }
      part.unload();
    }
  }

  /** Puts the fresh rows in a segment. */
  seal(): TableVersion {
    if (this.sealed) return this.sealed;
    this.keepParts(this.parts.filter(({ liveRows }) => liveRows > 0));
    if (this.fresh.count > 0) this.writeFresh();
    else this.fresh = new FreshRows();
    this.finishDictionaries();
    return (this.sealed = {
      schema: this.schema,
      summaries: this.summaries,
      segments: this.parts.map((part) => part.seal()),
    });
  }

  /** Takes a new list of parts with the same live rows. */
  keepParts(parts: readonly Part[]): void {
    const kept = new Set(parts);
    for (const part of this.parts) if (!kept.has(part)) part.unload();
    this.parts = parts;
    this.sealed = undefined;
  }

  matcherOn(positions: readonly number[]): Matcher {
    let matcher = this.matchers.get(positions.join());
    if (!matcher) this.matchers.set(positions.join(), (matcher = new Matcher(this.schema, positions)));
    return matcher;
  }

  private add(row: Row): void {
    const before = this.fresh.bytes;
    this.fresh.add(row);
    this.touch();
    this.onGrowth(this, this.fresh.bytes - before);
  }

  private touch(): void {
    this.sealed = undefined;
    this.edits++;
  }

  private find(matcher: Matcher, probe: Row, visit: (holder: Part | FreshRows, at: number) => boolean): boolean {
    if (!this.fresh.find(matcher, probe, visit)) return false;
    const { parts } = this;
    let settled = 0;
    for (; settled < parts.length && !parts[settled]!.segment.tail; settled++)
      if (!parts[settled]!.find(matcher, probe, visit)) return false;
    // A row that has changed once is likely to have changed lately.
    for (let i = parts.length - 1; i >= settled; i--) if (!parts[i]!.find(matcher, probe, visit)) return false;
    return true;
  }

  private writeFresh(): void {
    this.thawSmallParts();
    const run = new RowWriter(this.context);
    for (const row of this.fresh.all().sort((a, b) => this.keyOrder.compare(a, b))) run.addRow(row);
    const written = run.finish().map((segment): Segment => ({ ...segment, tail: true }));
    this.parts = [...this.parts, ...written.map((segment) => new Part(segment, this.context))];
    if (this.fresh.bytes <= MOST_THAWED_BYTES) this.smallParts.set(this.parts.at(-1)!, this.fresh.bytes);
    this.fresh = new FreshRows();
  }

  /** Sizes at least double toward the older parts, so a row is written again only a few times. */
  private thawSmallParts(): void {
    for (let part = this.parts.at(-1); part && this.smallParts.has(part); part = this.parts.at(-1)) {
      if (part.liveRows > Math.min(MOST_THAWED_ROWS, 2 * this.fresh.count + 32)) return;
      for (let at = 0; at < part.size; at++) {
        if (!part.isDeleted(at)) this.fresh.add(part.row(at, this.wholeRows.positions));
      }
      this.keepParts(this.parts.slice(0, -1));
    }
  }

  /** The parts so far will not be thawed. */
  freeze(): void {
    for (const part of this.parts) this.smallParts.delete(part);
  }

  /** A dictionary that has grown becomes a new object. One that has outgrown its use gives way to plain strings. */
  private finishDictionaries(): void {
    const rows = this.rows;
    this.summaries = this.summaries.map((summary, position) => {
      if (!summary.dictionary) return summary;
      const before = this.parts.map(({ segment }) => segment.columns[position]!);
      const { chunks, dictionary } = this.context.writers[position]!.finish(before, rows);
      if (dictionary) return { distinct: Math.max(summary.distinct, dictionary.size - 1), dictionary };
      this.parts.forEach((part, i) => {
        part.segment = { ...part.segment, columns: part.segment.columns.with(position, chunks[i]!) };
      });
      return { distinct: summary.distinct };
    });
  }
}
