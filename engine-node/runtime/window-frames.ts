/** Finds each row's frame in rows that are sorted by partition and order. Positions count rows in that order. */
import type { QueryMemory } from './query-memory.js';
import type { Comparator } from './sort-rows.js';

/** As a plan's `Edge`, but with a comparator of one row's key with another's bound. */
export type EdgeRule =
  | { readonly kind: 'partition' | 'peers' }
  | { readonly kind: 'rows'; readonly offset: number }
  | { readonly kind: 'value'; readonly compare: Comparator };

export interface SortedRows {
  /** The first cell of each row. */
  readonly order: Int32Array;
  readonly base: number;
  readonly count: number;
  readonly memory: QueryMemory;
}

/** For each row, the position after the last that compares as equal to it. */
export function findRunEnds({ order, base, count, memory }: SortedRows, compare: Comparator, ends: Int32Array): void {
  for (let at = count - 1, end = count; at >= 0; at--) {
    memory.sometimesThrowIfStopped(at);
    ends[at] = end;
    if (at > 0 && compare(base, order[at - 1]!, order[at]!) !== 0) end = at;
  }
}

/** Writes where each row's frame starts, or the position after its end. Within a partition neither ever moves back. */
export function findEdges(
  rows: SortedRows,
  rule: EdgeRule,
  isEnd: boolean,
  partitionEnds: Int32Array,
  peerEnds: Int32Array,
  edges: Int32Array,
): void {
  const { order, base, count, memory } = rows;
  if (rule.kind === 'partition' || rule.kind === 'peers') {
    const ends = rule.kind === 'peers' ? peerEnds : partitionEnds;
    for (let at = 0, start = 0; at < count; at++) {
      memory.sometimesThrowIfStopped(at);
      if (at === ends[start]) start = at;
      edges[at] = isEnd ? ends[at]! : start;
    }
    return;
  }
  for (let from = 0; from < count; from = partitionEnds[from]!) {
    const to = partitionEnds[from]!;
    if (rule.kind === 'rows') {
      const shift = rule.offset + Number(isEnd);
      for (let at = from; at < to; at++) edges[at] = Math.min(Math.max(at + shift, from), to);
    } else if (rule.kind === 'value') {
      for (let at = from, edge = from; at < to; at++) {
        memory.sometimesThrowIfStopped(at);
        while (edge < to && rule.compare(base, order[edge]!, order[at]!) < (isEnd ? 1 : 0)) edge++;
        edges[at] = edge;
      }
    }
  }
}
