import type { Exact } from '../../sql/values/exact.js';
import { copyBytes, Text } from '../../sql/values/text.js';
import type { StringData } from '../../store/column-data.js';
import type { StringRef } from './formats.js';
import { type Address, type MemoryPool, SLAB_BYTES } from './memory-pool.js';

const ENTRY_BYTES = 8;
const SLAB_ENTRIES = SLAB_BYTES / ENTRY_BYTES;
const ARENA_BYTES = 2 ** 16;

/** A cell holds a bigint as a reference to its digits, moved up to where no safe integer is. */
export const FIRST_ESCAPE = 2 ** 60;
const ESCAPE_STEP = 2 ** 8;

export const addressOfEntry = (ref: StringRef): Address => ref * ENTRY_BYTES;

export const bytesForStrings = ({ offsets, bytes }: StringData): number => offsets.length * ENTRY_BYTES + bytes.length;

/**
 * Strings in the pool. A reference is the address of an entry, divided by its size. An entry is two words: where the
 * bytes start in the same slab, and their hash. They end where the next entry's start.
 */
export class StringHeap {
  private readonly bytes: Uint8Array[];
  private readonly words: Int32Array[];
  private readonly digits = new Text();
  private next: Address = 0;
  private end: Address = 0;

  constructor(
    pool: MemoryPool,
    private readonly allocate: (bytes: number) => Address,
  ) {
    this.bytes = pool.buffers.map((buffer) => new Uint8Array(buffer));
    this.words = pool.buffers.map((buffer) => new Int32Array(buffer));
  }

  view(ref: StringRef, text: Text): Text {
    const slab = (ref / SLAB_ENTRIES) | 0;
    const word = (ref & (SLAB_ENTRIES - 1)) << 1;
    const words = this.words[slab]!;
    return text.view(this.bytes[slab]!, words[word]!, words[word + 2]!);
  }

  hash(ref: StringRef): number {
    return this.words[(ref / SLAB_ENTRIES) | 0]![((ref & (SLAB_ENTRIES - 1)) << 1) + 1]!;
  }

  store({ bytes, start, end }: Text, hash: number): StringRef {
    const size = (2 + Math.ceil((end - start) / ENTRY_BYTES)) * ENTRY_BYTES;
    if (this.next + size > this.end) {
      this.next = this.allocate(Math.max(size, ARENA_BYTES));
      this.end = this.next + Math.max(size, ARENA_BYTES);
    }
    const address = this.next;
    this.next += size;
    const slab = Math.floor(address / SLAB_BYTES);
    const offset = address - slab * SLAB_BYTES;
    const words = this.words[slab]!;
    const first = offset + 2 * ENTRY_BYTES;
    words[offset >> 2] = first;
    words[(offset >> 2) + 1] = hash;
    words[(offset >> 2) + 2] = copyBytes(bytes, start, end, this.bytes[slab]!, first);
    return address / ENTRY_BYTES;
  }

  /** Writes a column's strings to `bytesForStrings` bytes. Their references follow on from the one returned. */
  storeAll({ offsets, bytes, hashes }: StringData, address: Address): StringRef {
    const slab = Math.floor(address / SLAB_BYTES);
    const offset = address % SLAB_BYTES;
    const words = this.words[slab]!;
    const first = offset + offsets.length * ENTRY_BYTES;
    for (let i = 0; i < offsets.length; i++) words[(offset >> 2) + 2 * i] = first + offsets[i]!;
    for (let i = 0; i < hashes.length; i++) words[(offset >> 2) + 2 * i + 1] = hashes[i]!;
    this.bytes[slab]!.set(bytes, first);
    return address / ENTRY_BYTES;
  }

  wideToCell(value: Exact): number {
    if (typeof value === 'number') return value;
    return FIRST_ESCAPE + this.store(Text.of(Buffer.from(value.toString())), 0) * ESCAPE_STEP;
  }

  cellToWide(cell: number): Exact {
    if (!(cell >= FIRST_ESCAPE)) return cell;
    const { bytes, start, end } = this.view((cell - FIRST_ESCAPE) / ESCAPE_STEP, this.digits);
    return BigInt(String.fromCharCode(...bytes.subarray(start, end)));
  }
}
