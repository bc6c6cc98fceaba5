import { firstAtLeast } from '../binary-search.js';
import { decodeDeletes, encodeDeletes, hasValue } from '../column-codec.js';
import type { Objects } from '../object-directory.js';
import type { Cell, Row } from '../row.js';
import type { Segment } from '../version.js';
import type { Values } from '../write/column-builder.js';
import type { Draft } from '../write/sort-segments.js';
import type { Matcher } from './matcher.js';
import type { ReadCache } from './read-cache.js';

/** What the parts of one table share. */
export interface PartContext extends Draft {
  readonly objects: Objects;
  readonly cache: ReadCache;
}

/** Chains of rows with the same hash. Entries are row numbers plus one. */
interface HashIndex {
  readonly heads: Int32Array;
  readonly next: Int32Array;
}

const BYTES_PER_WIDE_VALUE = 40;

/** A segment in which rows can be found and deleted. It reads columns only when they are needed. */
export class Part {
  readonly size: number;
  deletedCount: number;
  /** The bitmap is a view of the object that holds it, so that sealing need only copy that. */
  private deleted: { readonly encoded: Uint8Array; readonly bitmap: Uint8Array } | undefined;
  private readonly columns: (Values | undefined)[] = [];
  private readonly indexes = new Map<Matcher, HashIndex>();
  private readonly evictions = new Set<() => void>();
  /** By position. Rounding to doubles keeps order, so they can rule a value out. */
  private readonly lows: Float64Array;
  private readonly highs: Float64Array;
  private ends: readonly [Row, Row] | undefined;

  constructor(
    public segment: Segment,
    private readonly context: PartContext,
  ) {
    this.size = segment.rows;
    this.deletedCount = segment.deletes?.count ?? 0;
    this.lows = Float64Array.from(segment.columns, (chunk) => Number(chunk?.min ?? -Infinity));
    this.highs = Float64Array.from(segment.columns, (chunk) => Number(chunk?.max ?? Infinity));
  }

  get liveRows(): number {
    return this.size - this.deletedCount;
  }

  /** The keys of the first and the last row. */
  get keyRange(): readonly [Row, Row] {
    const keyAt = (at: number): Row => this.row(at, this.context.order.positions).map(copied);
    return (this.ends ??= [keyAt(0), keyAt(this.size - 1)]);
  }

  isDeleted(at: number): boolean {
    return this.deletedCount > 0 && hasValue(this.bitmap(), at);
  }

  delete(at: number): void {
    this.bitmap()[at >> 3]! |= 1 << (at & 7);
    this.deletedCount++;
  }

  /** The rows that are deleted here, but not in another state of the same segment. */
  *deletedSince(earlier: Part): Iterable<number> {
    if (this.deletedCount === earlier.deletedCount) return;
    const [now, before] = [this.bitmap(), earlier.bitmap()];
    for (let byte = 0; byte < now.length; byte++) {
      if (now[byte] === before[byte]) continue;
      for (let at = 8 * byte; at < 8 * byte + 8; at++) if (hasValue(now, at) && !hasValue(before, at)) yield at;
    }
  }

  /** Brings `segment` up to date with the deletes. */
  seal(): Segment {
    if (this.deletedCount === (this.segment.deletes?.count ?? 0)) return this.segment;
    const object = this.context.objects.put(this.deleted!.encoded.slice());
    return (this.segment = { ...this.segment, deletes: { object, count: this.deletedCount } });
  }

  column(position: number): Values {
    return this.columns[position] ?? this.load(position);
  }

  /** Only the cells at `positions` are filled in. */
  row(at: number, positions: readonly number[]): Cell[] {
    const row = this.segment.columns.map((): Cell => null);
    for (const position of positions) row[position] = cellAt(this.column(position), at);
    return row;
  }

  compareRow(at: number, matcher: Matcher, probe: Row): number {
    const { positions } = matcher;
    for (let i = 0; i < positions.length; i++) {
      const position = positions[i]!;
      const order = matcher.compareCells(i, cellAt(this.column(position), at), probe[position] as Cell);
      if (order !== 0) return order;
    }
    return 0;
  }

  /** The first row from `low` on that does not sort before `probe`. The matcher must be a sorted one. */
  lowerBound(matcher: Matcher, probe: Row, low = 0, high = this.size): number {
    const first = this.column(matcher.positions[0]!);
    const value = probe[matcher.positions[0]!];
    if (first.kind === 'numbers' && typeof value === 'number') {
      low = firstAtLeast(first.values, value, low, high);
      if (matcher.positions.length === 1 || first.values[low] !== value) return low;
      if (Number.isSafeInteger(value)) high = firstAtLeast(first.values, value + 1, low, high);
    }
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compareRow(middle, matcher, probe) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The same, and quicker when that row is close to `low`. */
  nearLowerBound(matcher: Matcher, probe: Row, low: number): number {
    let high = low;
    for (let step = 1; high < this.size && this.compareRow(high, matcher, probe) < 0; step *= 2) {
      low = high + 1;
      high += step;
    }
    return this.lowerBound(matcher, probe, low, Math.min(high, this.size));
  }

  /** Calls `visit` with each live row that matches, for as long as it returns true. False if it ended the search. */
  find(matcher: Matcher, probe: Row, visit: (part: Part, at: number) => boolean): boolean {
    if (!this.mayHave(matcher, probe)) return true;
    if (matcher.sorted) {
      for (let at = this.lowerBound(matcher, probe); at < this.size; at++) {
        if (this.compareRow(at, matcher, probe) !== 0) break;
        if (!this.isDeleted(at) && !visit(this, at)) return false;
      }
      return true;
    }
    const { heads, next } = this.indexes.get(matcher) ?? this.buildIndex(matcher);
    const slot = matcher.hash(probe) & (heads.length - 1);
    // Deleted rows leave the front of the chain, or deleting many equal rows one by one would take quadratic time.
    while (heads[slot]! > 0 && this.isDeleted(heads[slot]! - 1)) heads[slot] = next[heads[slot]! - 1]!;
    for (let at = heads[slot]! - 1; at >= 0; at = next[at]! - 1) {
      if (!this.isDeleted(at) && this.compareRow(at, matcher, probe) === 0 && !visit(this, at)) return false;
    }
    return true;
  }

  /** Whether its bounds show that no value of a column is between those that the two rows have. */
  liesOutside(position: number, from: Row | undefined, to: Row | undefined): boolean {
    const [low, high] = [from?.[position], to?.[position]];
    return (
      (typeof low === 'number' && low > this.highs[position]!) ||
      (typeof high === 'number' && high < this.lows[position]!)
    );
  }

  /** Frees what it has read. */
  unload(): void {
    for (const evict of this.evictions) evict();
  }

  private mayHave(matcher: Matcher, probe: Row): boolean {
    for (const position of matcher.positions) {
      const cell = probe[position];
      if (typeof cell === 'number' && (cell < this.lows[position]! || cell > this.highs[position]!)) return false;
    }
    if (!matcher.sorted || typeof probe[matcher.positions[0]!] === 'number') return true;
    const [first, last] = this.keyRange;
    return matcher.compare(first, probe) <= 0 && matcher.compare(probe, last) <= 0;
  }

  private bitmap(): Uint8Array {
    if (this.deleted) return this.deleted.bitmap;
    const { deletes } = this.segment;
    const encoded = deletes
      ? new Uint8Array(this.context.objects.readSync(deletes.object))
      : encodeDeletes(new Uint8Array((this.size + 7) >> 3), this.size);
    return (this.deleted = { encoded, bitmap: decodeDeletes(encoded) }).bitmap;
  }

  private load(position: number): Values {
    const values = this.context.writers[position]!.readBack(this.segment.columns[position]!);
    this.keep(bytesOf(values), () => (this.columns[position] = undefined));
    return (this.columns[position] = values);
  }

  private buildIndex(matcher: Matcher): HashIndex {
    const heads = new Int32Array(2 ** Math.ceil(Math.log2(this.size)));
    const next = new Int32Array(this.size);
    const columns = matcher.positions.map((position) => this.column(position));
    const row = this.row(0, []);
    for (let at = 0; at < this.size; at++) {
      for (let i = 0; i < columns.length; i++) row[matcher.positions[i]!] = cellAt(columns[i]!, at);
      const slot = matcher.hash(row) & (heads.length - 1);
      next[at] = heads[slot]!;
      heads[slot] = at + 1;
    }
    this.keep(heads.byteLength + next.byteLength, () => this.indexes.delete(matcher));
    this.indexes.set(matcher, { heads, next });
    return { heads, next };
  }

  private keep(bytes: number, drop: () => unknown): void {
    const evict = this.context.cache.admit(bytes, () => {
      this.evictions.delete(evict);
      drop();
    });
    this.evictions.add(evict);
  }
}

function cellAt(column: Values, at: number): Cell {
  if (!hasValue(column.validity, at)) return null;
  return column.kind === 'strings'
    ? column.bytes.subarray(column.offsets[at], column.offsets[at + 1])
    : column.values[at]!;
}

/** A view would keep its whole column in memory. */
function copied(cell: Cell): Cell {
  return cell !== null && typeof cell === 'object' ? cell.slice() : cell;
}

function bytesOf(column: Values): number {
  if (column.kind === 'strings') return column.bytes.byteLength + column.offsets.byteLength;
  return column.kind === 'wide' ? column.values.length * BYTES_PER_WIDE_VALUE : column.values.byteLength;
}
