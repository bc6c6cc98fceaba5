import { finish, HASH_SEED, mix } from '../../sql/text/hashing.js';
import { hasValue, rowsOf } from '../column-codec.js';
import type { NumberData } from '../column-data.js';
import { StringBuilder, type Strings } from './column-builder.js';

const MOST_ENTRIES = 65_535;
const MOST_BYTES = 16 << 20;
const SLOTS = 1 << 17;

/** Gives codes to byte-wise different strings, in the order they arrive, until there are too many. */
export class DictionaryBuilder {
  overflowed = false;
  private readonly strings = new StringBuilder();
  /** Open addressing. Each holds a code plus one. */
  private readonly slots = new Uint16Array(SLOTS);

  /** Starts with the entries of an earlier dictionary, under the same codes. */
  constructor(entries?: Strings) {
    if (entries) this.encode(entries);
  }

  get size(): number {
    return this.strings.rows;
  }

  /** Never empty, since rows without a value hold code 0. */
  entries(): Strings {
    if (this.size === 0) this.codeOf(new Uint8Array(0), 0, 0);
    return this.strings.view();
  }

  /** Undefined once the dictionary has overflowed. */
  encode(column: Strings): NumberData | undefined {
    if (this.overflowed) return undefined;
    const { bytes, offsets, validity } = column;
    const codes = new Uint16Array(rowsOf(column));
    for (let row = 0; row < codes.length && !this.overflowed; row++) {
      if (hasValue(validity, row)) codes[row] = this.codeOf(bytes, offsets[row]!, offsets[row + 1]!);
    }
    return this.overflowed ? undefined : this.narrowed({ kind: 'numbers', values: codes, validity });
  }

  narrowed(codes: NumberData): NumberData {
    return { ...codes, values: this.size <= 256 ? new Uint8Array(codes.values) : new Uint16Array(codes.values) };
  }

  decode({ values: codes, validity }: NumberData): Strings {
    const entries = this.entries();
    const column = new StringBuilder();
    for (let row = 0; row < codes.length; row++) {
      if (hasValue(validity, row)) column.addFrom(entries, codes[row]!);
      else column.addNull();
    }
    return column.view();
  }

  private codeOf(bytes: Uint8Array, start: number, end: number): number {
    let hash = HASH_SEED;
    for (let i = start; i < end; i++) hash = mix(hash, bytes[i]!);
    let slot = finish(hash) & (SLOTS - 1);
    for (; this.slots[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      const code = this.slots[slot]! - 1;
      if (this.isEntry(code, bytes, start, end)) return code;
    }
    this.overflowed = this.size === MOST_ENTRIES || this.strings.byteLength + end - start > MOST_BYTES;
    if (this.overflowed) return 0;
    this.strings.addText(bytes, start, end);
    this.slots[slot] = this.size;
    return this.size - 1;
  }

  private isEntry(code: number, bytes: Uint8Array, start: number, end: number): boolean {
    const { offsets, bytes: known } = this.strings;
    let at = offsets[code]!;
    if (offsets[code + 1]! - at !== end - start) return false;
    for (let i = start; i < end; i++) if (bytes[i] !== known[at++]) return false;
    return true;
  }
}
