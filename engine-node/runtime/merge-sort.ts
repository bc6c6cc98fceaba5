import type { CellRows } from './cell-rows.js';
import type { QueryMemory } from './query-memory.js';

/** Compares the rows that start at two cells, given the position of the first cell in its slab. */
export type Comparator = (base: number, a: number, b: number) => number;

/**
 * Returns the first cell of each row, in order. It starts from the runs that are in order already, so the sorted
 * outputs of several tasks are only merged.
 */
export function sortRows({ cells, count, width }: CellRows, compare: Comparator, memory: QueryMemory): Int32Array {
  const base = cells.byteOffset >> 3;
  // Two numbers for each row, its prefix and its first cell, so that merging reads and writes in sequence.
  let from = memory.array('Float64Array', 2 * count);
  let to = memory.array('Float64Array', 2 * count);
  const ends = memory.array('Int32Array', count);
  for (let runs = findRuns(cells, width, from, ends, base, compare); runs > 1; runs = (runs + 1) >> 1) {
    memory.throwIfStopped();
    for (let run = 0, start = 0; run < runs; run += 2) {
      const end = ends[Math.min(run + 1, runs - 1)]!;
      merge(from, to, start, ends[run]!, end, base, compare);
      start = ends[run >> 1] = end;
    }
    [from, to] = [to, from];
  }
  const order = ends;
  for (let row = 0; row < count; row++) order[row] = from[2 * row + 1]!;
  memory.freeArray(from);
  memory.freeArray(to);
  return order;
}

function findRuns(
  cells: Float64Array,
  width: number,
  pairs: Float64Array,
  ends: Int32Array,
  base: number,
  compare: Comparator,
): number {
  let runs = 0;
  for (let at = 0, first = 0; at < pairs.length; at += 2, first += width) {
    const prefix = (pairs[at] = cells[first]!);
    pairs[at + 1] = first;
    const before = at === 0 ? NaN : pairs[at - 2]!;
    if (before > prefix || (before === prefix && compare(base, first - width, first) > 0)) ends[runs++] = at;
  }
  if (pairs.length > 0) ends[runs++] = pairs.length;
  return runs;
}

function merge(
  from: Float64Array,
  to: Float64Array,
  start: number,
  middle: number,
  end: number,
  base: number,
  compare: Comparator,
): void {
  let left = start;
  let right = middle;
  let at = start;
  for (; left < middle && right < end; at += 2) {
    const a = from[left]!;
    const b = from[right]!;
    // Arithmetic picks the side, since a branch on it would be mispredicted every other time.
    const takesRight = a === b ? +(compare(base, from[left + 1]! | 0, from[right + 1]! | 0) > 0) : +(b < a);
    const taken = left + ((right - left) & -takesRight);
    to[at] = from[taken]!;
    to[at + 1] = from[taken + 1]!;
    right += takesRight << 1;
    left += (takesRight ^ 1) << 1;
  }
  while (left < middle) to[at++] = from[left++]!;
  while (right < end) to[at++] = from[right++]!;
}
