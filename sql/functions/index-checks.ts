/** Tests for the rows that the source's index would miss. */
import { decline } from '../errors.js';
import { rangeOf } from '../values/exact.js';
import { doublePrefix } from '../values/number-prefix.js';
import type { Text } from '../values/text.js';
import { defineOperation } from './operation.js';

const FOUR_BYTE_LEAD = 0xf0;

export const hasNoExponent = defineOperation('hasNoExponent', {
  create: () => (text: Text, number: number) =>
    doublePrefix(text) === number && /^[^a-z]*e[-+]?\d/i.test(text.toString('latin1'))
      ? decline('MariaDB may not find a number by text with an exponent')
      : 1,
  range: () => rangeOf(1, 1),
});

/** In the older Unicode collations, the range for a prefix ends below the characters of four bytes. */
export const hasNoEmojiAt = defineOperation('hasNoEmojiAt', {
  create:
    () =>
    ({ bytes, start, end }: Text, position: number) => {
      for (let at = start, seen = 0; at < end && seen <= position; at++) {
        if (seen === position && bytes[at]! >= FOUR_BYTE_LEAD)
          decline('an index may miss an emoji after the prefix of a LIKE');
        if ((bytes[at]! & 0xc0) !== 0x80) seen++;
      }
      return 1;
    },
  range: () => rangeOf(1, 1),
});

const [SPACE, TAB, CARRIAGE_RETURN, DELETE] = [0x20, 0x09, 0x0d, 0x7f];

/**
 * Of two equal texts that both pass, the prefixes of this length are equal too: each is either far shorter than that, or
 * begins with characters of one weight each.
 */
export const hasPlainPrefix = defineOperation('hasPlainPrefix', {
  neverDeclines: true,
  create:
    () =>
    ({ bytes, start, end }: Text, length: number) => {
      if (end - start <= length / 2) return 1;
      for (let at = start; at < Math.min(end, start + length + 1); at++) {
        const byte = bytes[at]!;
        if (byte >= DELETE || (byte < SPACE && (byte < TAB || byte > CARRIAGE_RETURN))) return 0;
      }
      return 1;
    },
  range: () => rangeOf(0, 1),
});
