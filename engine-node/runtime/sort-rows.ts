import type { CellRows } from './cell-rows.js';
import type { QueryMemory } from './query-memory.js';

/** Compares the rows that start at two cells, given the position of the first cell in its slab. */
export type Comparator = (base: number, a: number, b: number) => number;

/** With no more runs than this, as in the sorted outputs of several tasks, merging them is all there is to do. */
const FEW_RUNS = 64;
const MOST_BUCKETS = 2 ** 11;
/** Prefixes that still crowd one bucket after this many rounds are left to merging. */
const MOST_ROUNDS = 6;
const FEW_ROWS = 12;

/** Returns the first cell of each row, in order. */
export function sortRows({ cells, count, width }: CellRows, compare: Comparator, memory: QueryMemory): Int32Array {
  const pairs = memory.array('Float64Array', 2 * count);
  const spare = memory.array('Float64Array', 2 * count);
  const order = memory.array('Int32Array', count);
  let descents = 0;
  for (let at = 0, first = 0; at < pairs.length; at += 2, first += width) {
    pairs[at] = cells[first]!;
    pairs[at + 1] = first;
    if (at > 0) descents += +(pairs[at - 2]! > pairs[at]!);
  }
  const sorter = new PairSorter(pairs, spare, order, cells.byteOffset >> 3, compare, memory);
  if (descents < FEW_RUNS) sorter.mergeRuns(0, pairs.length);
  else sorter.distribute(0, pairs.length, 0);
  for (let row = 0; row < count; row++) order[row] = pairs[2 * row + 1]!;
  memory.freeArray(pairs);
  memory.freeArray(spare);
  return order;
}

/** Sorts pairs of a row's prefix and its first cell, which are read and written in sequence, unlike the rows. */
class PairSorter {
  private readonly bucketEnds: Int32Array[] = [];

  constructor(
    private readonly pairs: Float64Array,
    private readonly spare: Float64Array,
    private readonly runEnds: Int32Array,
    private readonly base: number,
    private readonly compare: Comparator,
    private readonly memory: QueryMemory,
  ) {}

  /** Deals the pairs into buckets of equal width between the least and the greatest prefix, and sorts each. */
  distribute(start: number, end: number, round: number): void {
    const { pairs, spare } = this;
    if (end - start <= 2 * FEW_ROWS) return this.insert(start, end);
    let [least, greatest] = [Infinity, -Infinity];
    for (let at = start; at < end; at += 2) {
      // A NULL's prefix may be infinite. It then falls into the first or the last bucket.
      const prefix = pairs[at]!;
      if (prefix < least && prefix > -Infinity) least = prefix;
      if (prefix > greatest && prefix < Infinity) greatest = prefix;
    }
    const buckets = Math.min(MOST_BUCKETS, (end - start) >> 2);
    const scale = buckets / (greatest - least);
    if (round === MOST_ROUNDS || !(scale > 0 && scale < Infinity)) return this.mergeRuns(start, end);

    const ends = (this.bucketEnds[round] ??= new Int32Array(MOST_BUCKETS)).fill(0, 0, buckets);
    for (let at = start; at < end; at += 2) ends[bucketOf(pairs[at]!, least, scale, buckets)]! += 2;
    for (let bucket = 0, next = start; bucket < buckets; bucket++) next += swap(ends, bucket, next);
    for (let at = start; at < end; at += 2) {
      const place = (ends[bucketOf(pairs[at]!, least, scale, buckets)]! += 2) - 2;
      spare[place] = pairs[at]!;
      spare[place + 1] = pairs[at + 1]!;
    }
    for (let at = start; at < end; at++) pairs[at] = spare[at]!;
    for (let bucket = 0, from = start; bucket < buckets; from = ends[bucket++]!) {
      if (round === 0) this.memory.throwIfStopped();
      this.distribute(from, ends[bucket]!, round + 1);
    }
  }

  /** Starts from the runs that are in order already. */
  mergeRuns(start: number, end: number): void {
    const { pairs, runEnds } = this;
    let runs = 0;
    for (let at = start + 2; at <= end; at += 2) {
      if (at === end || this.follows(pairs[at - 2]!, pairs[at - 1]!, pairs[at]!, pairs[at + 1]!)) runEnds[runs++] = at;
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
