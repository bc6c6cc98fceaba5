/** Conditions that hold in every row, except that they decline one which the source's index would miss. */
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
