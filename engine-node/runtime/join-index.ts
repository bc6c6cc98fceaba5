/** Builds a join table from the chunks that its slice wrote. Rows are numbered from 1, so that 0 means no row. */
import type { Batch } from './batches.js';
import { type ArrayKind, type ArrayOf, bytesOf, type Vector } from './formats.js';
import type { Address, MemoryPool } from './memory-pool.js';
import type { QueryHandle, QueryMemory } from './query-memory.js';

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
  | {
      readonly kind: 'hash';
      readonly bits: number;
      readonly multiplier: number;
      readonly heads: Address;
      readonly next: Address;
    }
  /** For keys that do not repeat: a row's number is its key's place in the set, plus 1. The key itself is not stored. */
  | { readonly kind: 'placed'; readonly keys: KeySet; readonly arrays: readonly ArrayKind[] };

export const SLOT_MULTIPLIER = 0x9e3779b1 | 0;

export interface JoinBuild {
  readonly query: QueryHandle;
  /** Partitioned ones are in the order of their slots' top bits. */
  readonly chunks: readonly (Batch & { readonly partitionEnds?: Int32Array })[];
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
export function buildJoinShare(memory: QueryMemory, build: JoinBuild, share: number, shares: number): boolean {
  const { pool } = memory;
  const { rows, index } = build;
  const pieces = piecesOf(build);
  const part = (size: number): [from: number, to: number] => [
    Math.floor((size * share) / shares),
    Math.floor((size * (share + 1)) / shares),
  ];
  const forEachChunk = (
    column: number,
    visit: (values: Int32Array, firstRow: number, piece: Piece) => void,
    among = pieces,
  ): void => {
    for (const piece of among) {
      memory.throwIfStopped();
      visit(valuesOf(piece, column, 'Int32Array', pool), piece.firstRow, piece);
    }
  };
  const ownBits = (keys: KeySet): OwnBits => {
    const [from, to] = part(keys.words);
    const bits = pool.view('Int32Array', keys.bits, keys.words).fill(0, from, to);
    return { bits, min: keys.min, from: from * 32, to: Math.min(to * 32, keys.max - keys.min + 1) };
  };

  let repeats = 0;
  if (index?.kind === 'placed') {
    const own = ownBits(index.keys);
    forEachChunk(build.lead, (keys, _, piece) => {
      repeats |= addKeys(keys, own);
      for (const [column, array] of index.arrays.entries()) {
        if (column === build.lead) continue;
        const placed = pool.view(array, build.columns[column]!, index.keys.words * 32 + 1);
        place(keys, own, valuesOf(piece, column, build.arrays[column]!, pool), placed);
      }
    });
    return repeats !== 0;
  }
  copyColumns(memory, build, pieces, share, shares);
  for (const { column, keys } of build.keySets) {
    const own = ownBits(keys);
    forEachChunk(column, (values) => addKeys(values, own));
  }
  if (!index) return false;
  const next = pool.view('Int32Array', index.next, rows + 1);
  if (index.kind === 'direct') {
    const own = ownBits(index.keys);
    const heads = pool.view('Int32Array', index.heads, index.keys.words * 32);
    forEachChunk(build.lead, (values, firstRow) => (repeats |= linkDirect(values, firstRow, own, heads, next)));
    return repeats !== 0;
  }
  const [from, to] = part(2 ** index.bits);
  const heads = pool.view('Int32Array', index.heads, 2 ** index.bits).fill(0, from, to);
  const slotsEach = 2 ** index.bits / (build.chunks[0]?.partitionEnds?.length ?? 1);
  const own = pieces.filter(({ partition }) => partition * slotsEach < to && (partition + 1) * slotsEach > from);
  forEachChunk(
    build.lead,
    (values, firstRow) => linkHashed(values, firstRow, index.multiplier, 32 - index.bits, from, to, heads, next),
    own,
  );
  return true;
}

interface OwnBits {
  readonly bits: Int32Array;
  readonly min: number;
  readonly from: number;
  readonly to: number;
}

/** Some rows of a chunk, and their place in the table. */
interface Piece {
  readonly columns: readonly Address[];
  readonly from: number;
  readonly to: number;
  readonly partition: number;
  readonly firstRow: number;
}

/** Partition by partition, so that a task that probes one finds its rows and slots close together. */
function piecesOf({ chunks }: JoinBuild): Piece[] {
  const pieces: Piece[] = [];
  for (let partition = 0, firstRow = 1; partition < (chunks[0]?.partitionEnds?.length ?? 1); partition++) {
    for (const { columns, rows, partitionEnds: ends } of chunks) {
      const [from, to] = ends ? [ends[partition - 1] ?? 0, ends[partition]!] : [0, rows];
      if (from < to) pieces.push({ columns, from, to, partition, firstRow });
      firstRow += to - from;
    }
  }
  return pieces;
}

function valuesOf<Kind extends ArrayKind>(
  { columns, from, to }: Piece,
  column: number,
  array: Kind,
  pool: MemoryPool,
): ArrayOf<Kind> {
  return pool.view(array, columns[column]! + bytesOf(array, from), to - from);
}

function copyColumns(
  memory: QueryMemory,
  { arrays, columns }: JoinBuild,
  pieces: readonly Piece[],
  share: number,
  shares: number,
): void {
  const { pool } = memory;
  for (const [column, address] of columns.entries()) {
    const size = bytesOf(arrays[column]!, 1);
    if (share === 0) pool.view('Uint8Array', address, size).fill(0);
    for (const [i, piece] of pieces.entries()) {
      if ((i + column) % shares !== share) continue;
      memory.throwIfStopped();
      const values = valuesOf(piece, column, arrays[column]!, pool);
      pool.view(arrays[column]!, address + size * piece.firstRow, values.length).set(values);
    }
  }
}

/** Returns 1 if some key was there already. */
function addKeys(values: Int32Array, { bits, min, from, to }: OwnBits): number {
  let repeats = 0;
  for (let i = 0; i < values.length; i++) {
    const slot = values[i]! - min;
    if (slot < from || slot >= to) continue;
    const word = bits[slot >> 5]!;
    bits[slot >> 5] = word | (1 << slot);
    repeats |= (word >> slot) & 1;
  }
  return repeats;
}

function place(keys: Int32Array, { min, from, to }: OwnBits, values: Vector, placed: Vector): void {
  for (let i = 0; i < keys.length; i++) {
    const slot = keys[i]! - min;
    if (slot >= from && slot < to) placed[slot + 1] = values[i]!;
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
  multiplier: number,
  shift: number,
  from: number,
  to: number,
  heads: Int32Array,
  next: Int32Array,
): void {
  for (let i = 0; i < values.length; i++) {
    const slot = Math.imul(values[i]!, multiplier) >>> shift;
    if (slot < from || slot >= to) continue;
    next[firstRow + i] = heads[slot]!;
    heads[slot] = firstRow + i;
  }
}
