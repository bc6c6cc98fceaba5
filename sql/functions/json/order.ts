/** How MySQL compares JSON values, given in its own spelling: by their kind first. */
import { decline } from '../../errors.js';
import { DOUBLE_DIGITS, doublePrefix } from '../../values/number-prefix.js';
import { Text } from '../../values/text.js';
import {
  areSpelledAlike,
  childrenOf,
  compareBytes,
  isContainer,
  isWord,
  KINDS,
  kindOf,
  stringIn,
} from './documents.js';
import { unlessOpaque } from './opaque.js';

const [LEFT, RIGHT] = [new Text(), new Text()];

function compareNumbers(a: Text, b: Text): number {
  const [x, y] = [doublePrefix(a), doublePrefix(b)];
  if (x !== y) return x < y ? -1 : 1;
  if (Math.max(a.length, b.length) <= DOUBLE_DIGITS || areSpelledAlike(a, b)) return 0;
  const [first, second] = [a, b].map((number) => number.toString('latin1')) as [string, string];
  if (/[.e]/.test(first + second)) decline('JSON numbers differ only in their last digits');
  return BigInt(first) < BigInt(second) ? -1 : 1;
}

export function areEqualJson(a: Text, b: Text): boolean {
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return false;
  if (kind === 'number') return compareNumbers(a, b) === 0;
  if (!isContainer(a)) return areSpelledAlike(a, b) && unlessOpaque(a) === a;
  const [ours, theirs] = [childrenOf(a), childrenOf(b)];
  return ours.length === theirs.length && ours.every((child, i) => areEqualJson(child, theirs[i]!));
}

/** -1, 0 or 1. */
export function compareJson(a: Text, b: Text): number {
  const [kind, other] = [kindOf(a), kindOf(b)];
  // Dates, times and bytes come after all other kinds, so only nulls and numbers are surely before them.
  if (kind !== 'null' && kind !== 'number') unlessOpaque(b);
  if (other !== 'null' && other !== 'number') unlessOpaque(a);
  if (kind !== other) return Math.sign(KINDS.indexOf(kind) - KINDS.indexOf(other));
  if (kind === 'number') return compareNumbers(a, b);
  if (kind === 'string') return Math.sign(compareBytes(stringIn(a, LEFT), stringIn(b, RIGHT)));
  if (!isContainer(a)) return Number(isWord(a, 'true')) - Number(isWord(b, 'true'));
  return areEqualJson(a, b) ? 0 : decline('JSON arrays or objects are put in order');
}
