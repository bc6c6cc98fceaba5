import type { Range } from '../../sql/values/exact.js';
import type { CellRows } from './cell-rows.js';
import type { QueryMemory } from './query-memory.js';
import { boundsAround } from './sort-sample.js';
import type { TextPrefixes } from './text-prefixes.js';

/** Compares the rows that start at two cells, given the position of the first cell in its slab. */
export type Comparator = (base: number, a: number, b: number) => number;

/** Rows go by the prefix in their first cell, and then by `compare`. */
export interface Ordering {
  readonly compare: Comparator;
  /** Whether the prefix is all that there is to compare. */
  readonly isWhole?: boolean;
  /** Set when the first key that `compare` looks at is a string. */
  readonly text?: TextPrefixes;
}

/** Places in the order. */
export interface Wanted {
  readonly from: number;
  readonly to: number;
}

/** With no more runs than this, as in the sorted outputs of several tasks, merging them is all there is to do. */
const FEW_RUNS = 64;
const MOST_BUCKETS = 2 ** 11;
/** Prefixes that still crowd one bucket after this many rounds are left to merging. */
const MOST_ROUNDS = 24;
const FEW_ROWS = 12;

/** Returns the first cell of the row in each place up to `wanted.to`. Places before `wanted.from` get any row. */
export function sortRows(rows: CellRows, ordering: Ordering, wanted: Wanted, memory: QueryMemory): Int32Array {
  const room = memory.array('Float64Array', 2 * rows.count + 2);
  let { before, count } = collectPairs(rows, room, boundsAround(rows, wanted));
  if (before > wanted.from || before + count < wanted.to)
    ({ before, count } = collectPairs(rows, room, { min: -Infinity, max: Infinity }));
  memory.throwIfStopped();
  const spare = memory.array('Float64Array', 2 * count);
  const order = memory.array('Int32Array', Math.max(count, wanted.to));
  const within = { from: 2 * (wanted.from - before), to: 2 * (wanted.to - before) };
  const sorter = new PairSorter(room, spare, order, rows.cells, ordering, within, memory);
  if (!sorter.mergeRuns(0, 2 * count, FEW_RUNS)) sorter.distribute(0, 2 * count, 0);
  order.fill(0, 0, wanted.from);
  for (let at = within.from, place = wanted.from; at < within.to; at += 2) order[place++] = room[at + 1]!;
  memory.freeArray(room);
  memory.freeArray(spare);
  return order;
}

/** Takes the rows whose prefix is within bounds, and counts those before them. */
function collectPairs({ cells, count, width }: CellRows, pairs: Float64Array, { min, max }: Range) {
  let [before, at] = [0, 0];
  for (let first = 0, end = count * width; first < end; first += width) {
    const prefix = cells[first]!;
    pairs[at] = prefix;
    pairs[at + 1] = first;
    before += +(prefix < min);
    at += (+(prefix >= min) & +(prefix <= max)) << 1;
  }
  return { before, count: at >> 1 };
}

/** Sorts pairs of a row's prefix and its first cell, which are read and written in sequence, unlike the rows. */
class PairSorter {
  private readonly bucketEnds: Int32Array[] = [];
  private readonly base: number;
  private readonly compare: Comparator;

  constructor(
    private readonly pairs: Float64Array,
    private readonly spare: Float64Array,
    private readonly runEnds: Int32Array,
    private readonly cells: Float64Array,
    private readonly ordering: Ordering,
    private readonly wanted: Wanted,
    private readonly memory: QueryMemory,
  ) {
    this.base = cells.byteOffset >> 3;
    this.compare = ordering.compare;
  }

  /** Deals the pairs into buckets of equal width between the least and the greatest prefix, and sorts each. */
  distribute(start: number, end: number, round: number, isRenewed = false): void {
    const { pairs, spare, wanted } = this;
    if (end <= wanted.from || start >= wanted.to) return;
    if (end - start <= 2 * FEW_ROWS) return this.insert(start, end);
    if (round > 0 && this.ascends(start, end)) return;
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = start; at < end; at += 2) {
      // A NULL's prefix may be infinite. It then falls into the first or the last bucket.
      const prefix = pairs[at]!;
      if (prefix < least && prefix > -Infinity) least = prefix;
      if (prefix > greatest && prefix < Infinity) greatest = prefix;
    }
    const buckets = Math.min(MOST_BUCKETS, (end - start) >> 2);
    const scale = buckets / (greatest - least);
    if (round === MOST_ROUNDS || !(scale > 0 && scale < Infinity)) {
      const { text, isWhole } = this.ordering;
      if (isWhole && this.havePrefix(start, end, least)) return;
      if (!text || isRenewed || !this.havePrefix(start, end, least)) return void this.mergeRuns(start, end, Infinity);
      text.renew(this.cells, pairs, start, end);
      return this.distribute(start, end, round, true);
    }

    const ends = (this.bucketEnds[round] ??= new Int32Array(MOST_BUCKETS)).fill(0, 0, buckets);
    for (let at = start; at < end; at += 2) ends[bucketOf(pairs[at]!, least, scale, buckets)]! += 2;
    for (let bucket = 0, next = start; bucket < buckets; bucket++) next += swap(ends, bucket, next);
    for (let at = start; at < end; at += 2) {
      this.memory.sometimesThrowIfStopped(at);
      const place = (ends[bucketOf(pairs[at]!, least, scale, buckets)]! += 2) - 2;
      spare[place] = pairs[at]!;
      spare[place + 1] = pairs[at + 1]!;
    }
    for (let at = start; at < end; at++) pairs[at] = spare[at]!;
    for (let bucket = 0, from = start; bucket < buckets; from = ends[bucket++]!) {
      if (end - start > MOST_BUCKETS * FEW_ROWS) this.memory.throwIfStopped();
      this.distribute(from, ends[bucket]!, round + 1);
    }
  }

  /** Starts from the runs that are in order already. If there are too many, it does nothing and says so. */
  mergeRuns(start: number, end: number, mostRuns: number): boolean {
    const { pairs, runEnds } = this;
    let runs = 0;
    for (let at = start + 2; at <= end; at += 2) {
      if (at === end || this.follows(pairs[at - 2]!, pairs[at - 1]!, pairs[at]!, pairs[at + 1]!)) runEnds[runs++] = at;
      if (runs > mostRuns) return false;
    }
    let [from, to] = [pairs, this.spare];
    for (; runs > 1; runs = (runs + 1) >> 1) {
      if (end - start > MOST_BUCKETS) this.memory.throwIfStopped();
      for (let run = 0, first = start; run < runs; run += 2) {
        const last = runEnds[Math.min(run + 1, runs - 1)]!;
        this.merge(from, to, first, runEnds[run]!, last);
        first = runEnds[run >> 1] = last;
      }
      [from, to] = [to, from];
    }
    if (from !== pairs) for (let at = start; at < end; at++) pairs[at] = from[at]!;
    return true;
  }

  /** Dealing keeps the order in which rows came, and that is often the order of a later key. */
  private ascends(start: number, end: number): boolean {
    for (let at = start + 2; at < end; at += 2) if (this.pairs[at - 2]! >= this.pairs[at]!) return false;
    return true;
  }

  private havePrefix(start: number, end: number, prefix: number): boolean {
    for (let at = start; at < end; at += 2) if (this.pairs[at] !== prefix) return false;
    return true;
  }

  /** 1 or 0. */
  private follows(prefix: number, row: number, otherPrefix: number, otherRow: number): number {
    return prefix === otherPrefix ? +(this.compare(this.base, row | 0, otherRow | 0) > 0) : +(prefix > otherPrefix);
  }

  private insert(start: number, end: number): void {
    const { pairs } = this;
    for (let next = start + 2; next < end; next += 2) {
      const prefix = pairs[next]!;
      const row = pairs[next + 1]!;
      let at = next;
      for (; at > start && this.follows(pairs[at - 2]!, pairs[at - 1]!, prefix, row); at -= 2) {
        pairs[at] = pairs[at - 2]!;
        pairs[at + 1] = pairs[at - 1]!;
      }
      pairs[at] = prefix;
      pairs[at + 1] = row;
    }
  }

  private merge(from: Float64Array, to: Float64Array, start: number, middle: number, end: number): void {
    let left = start;
    let right = middle;
    let at = start;
    for (; left < middle && right < end; at += 2) {
      // Arithmetic picks the side, since a branch on it would be mispredicted every other time.
      const takesRight = this.follows(from[left]!, from[left + 1]!, from[right]!, from[right + 1]!);
      const taken = left + ((right - left) & -takesRight);
      to[at] = from[taken]!;
      to[at + 1] = from[taken + 1]!;
      right += takesRight << 1;
      left += (takesRight ^ 1) << 1;
    }
    while (left < middle) to[at++] = from[left++]!;
    while (right < end) to[at++] = from[right++]!;
  }
}

function bucketOf(prefix: number, least: number, scale: number, buckets: number): number {
  const place = (prefix - least) * scale;
  return place >= buckets ? buckets - 1 : place > 0 ? place | 0 : 0;
}

/** Returns what was there. */
function swap(words: Int32Array, index: number, value: number): number {
  const old = words[index]!;
  words[index] = value;
  return old;
}
