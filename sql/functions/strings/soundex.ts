import { decline } from '../../errors.js';
import type { StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { defineOperation, unary } from '../operation.js';
import { toText } from '../to-text.js';
import { resultOf } from './characters.js';

/** For A to Z. A letter with 0 is left out. */
const DIGITS = '01230120022455012623010202';
const SHORTEST = 4;
/** In Unicode, the servers take all from `À` on for a letter. */
const FIRST_LETTER = /[A-Za-z\xc0-\u{10ffff}]/u;
/** In latin1 they ask the collation, and collations differ on these. */
const UNSURE_IN_LATIN1 = /^[^A-Za-zÀ-ÿ]*?[\x80-\xbf×÷\u0100-\uffff]/;

const digitOf = (letter: string): string => DIGITS[(letter.charCodeAt(0) | 0x20) - 0x61] ?? '0';

/** Unlike the standard code, it has any length, and a vowel does not keep equal digits apart. */
function soundexOf(text: string): string {
  const found = FIRST_LETTER.exec(text);
  if (!found) return '';
  const [first] = found;
  let [digits, last] = ['', digitOf(first)];
  for (const letter of text.slice(found.index + 1).match(/[A-Za-z]/g) ?? []) {
    const digit = digitOf(letter);
    if (digit !== '0' && digit !== last) digits += last = digit;
  }
  return (first <= 'z' ? first.toUpperCase() : first) + digits.padEnd(SHORTEST - 1, '0');
}

const sound = defineOperation('soundex', {
  create: ({ args }) => {
    const [isLatin1, result] = [collationOf(args[0]!.type).charset === 'latin1', new Text()];
    return (text: Text) => {
      const spelled = text.toString('utf8');
      if (isLatin1 && UNSURE_IN_LATIN1.test(spelled)) decline('SOUNDEX of latin1 text that begins with a symbol');
      return result.write(soundexOf(spelled));
    };
  },
});

export const soundex = unary((arg, context) => {
  const text = toText(arg, context);
  if (collationOf(text.type).charset === 'binary') decline('SOUNDEX of a binary string');
  return sound(resultOf([text], Math.max((text.type as StringType).length, SHORTEST)), text);
});
