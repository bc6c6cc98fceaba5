/** Builds a join table from the chunks that its slice wrote. Rows are numbered from 1, so that 0 means no row. */
import type { Batch } from './batches.js';
import { type ArrayKind, bytesOf } from './formats.js';
import type { Address, MemoryPool } from './memory-pool.js';

/** A bit for each value from `min` to `max`. */
export interface KeySet {
  readonly bits: Address;
  readonly words: number;
  readonly min: number;
  readonly max: number;
}

/** `heads` leads from a slot to its first row, and `next` from there to the others. */
export type Index =
  /** A key's slot is its place in the set. `heads` is written only where the set has a key, so it is never cleared. */
  | { readonly kind: 'direct'; readonly keys: KeySet; readonly heads: Address; readonly next: Address }
  | { readonly kind: 'hash'; readonly bits: number; readonly heads: Address; readonly next: Address };

export const SLOT_MULTIPLIER = 0x9e3779b1 | 0;

export interface JoinBuild {
  readonly chunks: readonly Batch[];
  readonly rows: number;
  readonly arrays: readonly ArrayKind[];
  /** Where the chunks' columns go, end to end. */
  readonly columns: readonly Address[];
  readonly index?: Index;
  /** The chunks' column that gives a row's slot: its only key, or a hash of its keys. */
  readonly lead: number;
  readonly keySets: readonly { readonly column: number; readonly keys: KeySet }[];
}

/**
 * Does one of several equal shares of the work. Each reads all keys but writes only its own slots, which needs no
 * atomic operations. Returns whether it met a slot twice.
 */
export function buildJoinShare(pool: MemoryPool, build: JoinBuild, share: number, shares: number): boolean {
  const { chunks, rows, index } = build;
  const part = (size: number): [from: number, to: number] => [
    Math.floor((size * share) / shares),
    Math.floor((size * (share + 1)) / shares),
  ];
  const forEachChunk = (column: number, visit: (values: Int32Array, firstRow: number) => void): void => {
    let firstRow = 1;
    for (const chunk of chunks) {
      visit(pool.view('Int32Array', chunk.columns[column]!, chunk.rows), firstRow);
      firstRow += chunk.rows;
    }
  };
  const ownBits = (keys: KeySet): OwnBits => {
    const [from, to] = part(keys.words);
    const bits = pool.view('Int32Array', keys.bits, keys.words).fill(0, from, to);
    return { bits, min: keys.min, from: from * 32, to: Math.min(to * 32, keys.max - keys.min + 1) };
  };

  copyColumns(pool, build, share, shares);
  for (const { column, keys } of build.keySets) {
    const own = ownBits(keys);
    forEachChunk(column, (values) => addKeys(values, own));
  }
  if (!index) return false;
  const next = pool.view('Int32Array', index.next, rows + 1);
  let repeats = 0;
  if (index.kind === 'direct') {
    const own = ownBits(index.keys);
    const heads = pool.view('Int32Array', index.heads, index.keys.words * 32);
    forEachChunk(build.lead, (values, firstRow) => (repeats |= linkDirect(values, firstRow, own, heads, next)));
    return repeats !== 0;
  }
  const [from, to] = part(2 ** index.bits);
  const heads = pool.view('Int32Array', index.heads, 2 ** index.bits).fill(0, from, to);
  forEachChunk(build.lead, (values, firstRow) => linkHashed(values, firstRow, 32 - index.bits, from, to, heads, next));
  return true;
}

interface OwnBits {
  readonly bits: Int32Array;
  readonly min: number;
  readonly from: number;
  readonly to: number;
}

function copyColumns(pool: MemoryPool, { chunks, arrays, columns }: JoinBuild, share: number, shares: number): void {
  for (const [column, address] of columns.entries()) {
    const size = bytesOf(arrays[column]!, 1);
    if (share === 0) pool.view('Uint8Array', address, size).fill(0);
    let at = address + size;
    for (const [i, chunk] of chunks.entries()) {
      const bytes = size * chunk.rows;
      if ((i + column) % shares === share) {
        pool.view('Uint8Array', at, bytes).set(pool.view('Uint8Array', chunk.columns[column]!, bytes));
      }
      at += bytes;
    }
  }
}

function addKeys(values: Int32Array, { bits, min, from, to }: OwnBits): void {
  for (let i = 0; i < values.length; i++) {
    const slot = values[i]! - min;
    if (slot >= from && slot < to) bits[slot >> 5]! |= 1 << slot;
  }
}

function linkDirect(values: Int32Array, firstRow: number, own: OwnBits, heads: Int32Array, next: Int32Array): number {
  const { bits, min, from, to } = own;
  let repeats = 0;
  for (let i = 0; i < values.length; i++) {
    const slot = values[i]! - min;
    if (slot < from || slot >= to) continue;
    const word = bits[slot >> 5]!;
    const taken = (word >> slot) & 1;
    bits[slot >> 5] = word | (1 << slot);
    next[firstRow + i] = taken === 0 ? 0 : heads[slot]!;
    heads[slot] = firstRow + i;
    repeats |= taken;
  }
  return repeats;
}

function linkHashed(
  values: Int32Array,
  firstRow: number,
  shift: number,
  from: number,
  to: number,
  heads: Int32Array,
  next: Int32Array,
): void {
  for (let i = 0; i < values.length; i++) {
    const slot = Math.imul(values[i]!, SLOT_MULTIPLIER) >>> shift;
    if (slot < from || slot >= to) continue;
    next[firstRow + i] = heads[slot]!;
    heads[slot] = firstRow + i;
  }
}
