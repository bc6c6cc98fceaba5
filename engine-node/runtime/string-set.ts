import type { Collation } from '../../sql/text/collation.js';
import { Text } from '../../sql/values/text.js';

/** The strings of an IN list. */
export class StringSet {
  private readonly byHash = new Map<number, Text[]>();

  constructor(
    strings: readonly Uint8Array[],
    private readonly collation: Collation,
  ) {
    for (const bytes of strings) {
      const text = Text.of(bytes);
      const hash = collation.hash(text.bytes, text.start, text.end);
      if (!this.has(text, hash)) this.byHash.set(hash, [...(this.byHash.get(hash) ?? []), text]);
    }
  }

  has({ bytes, start, end }: Text, hash: number): boolean {
    const candidates = this.byHash.get(hash);
    if (candidates === undefined) return false;
    for (const other of candidates) {
      if (this.collation.compare(bytes, start, end, other.bytes, other.start, other.end) === 0) return true;
    }
    return false;
  }
}
