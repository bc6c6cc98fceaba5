import type { Collation } from '../../sql/text/collation.js';
import { Text } from '../../sql/values/text.js';
import { RecentlyUsed } from '../recently-used.js';
import type { Dictionary } from './formats.js';
import type { StringHeap } from './string-heap.js';

const known = new RecentlyUsed<Int32Array>(128);

/** For each code, its string's place in the collation's order. Equal strings, such as 'a' and 'A', share a place. */
export function ranksOf(dictionary: Dictionary, collation: Collation, heap: StringHeap): Int32Array {
  return known.obtain(`${dictionary.name} ${collation.name}`, () => {
    const [a, b] = [new Text(), new Text()];
    const compare = (left: number, right: number): number => {
      heap.view(dictionary.firstRef + left, a);
      heap.view(dictionary.firstRef + right, b);
      return collation.compare(a.bytes, a.start, a.end, b.bytes, b.start, b.end);
    };
    const codes = Array.from({ length: dictionary.size }, (_, code) => code).sort(compare);
    // The spare element is what a NULL's code reads.
    const ranks = new Int32Array(dictionary.size + 1);
    for (let i = 1; i < codes.length; i++) {
      ranks[codes[i]!] = ranks[codes[i - 1]!]! + Number(compare(codes[i - 1]!, codes[i]!) !== 0);
    }
    return ranks;
  });
}
