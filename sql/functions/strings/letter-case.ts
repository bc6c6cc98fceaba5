import { decline } from '../../errors.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { toText } from '../conversions.js';
import { defineOperation, type SqlFunction, unary } from '../operation.js';
import { resultOf } from './characters.js';

/** Latin, Greek and Cyrillic letters whose case is the same in every collation's tables, whatever their age. */
const SETTLED = /[\0-\u017f\u0386-\u03ce\u0400-\u045f\u1e00-\u1e95\u1ea0-\u1ef9]/;
const SETTLED_IN_LATIN1 = /[\0-\xb4\xb6-\xfe]/;
const CASE_BIT = 0x20;

function changeCase(text: string, change: (letter: string) => string, settled: RegExp): string {
  return text.replace(/\p{Changes_When_Casemapped}/gu, (letter) => {
    if (!settled.test(letter)) decline('the case of a rare letter is changed');
    const changed = change(letter);
    // JavaScript also knows the changes that make two letters of one.
    return changed.length === 1 ? changed : changed === 'i\u0307' ? 'i' : letter;
  });
}

function defineCase(name: string, firstLetter: number, change: (letter: string) => string): SqlFunction {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const settled = collationOf(args[0]!.type).charset === 'latin1' ? SETTLED_IN_LATIN1 : SETTLED;
      const result = new Text();
      return (text: Text) => {
        const { bytes, start, end } = text;
        const out = result.reserve(end - start).bytes;
        for (let i = start; i < end; i++) {
          const byte = bytes[i]!;
          if (byte >= 0x80) return result.write(changeCase(text.toString('utf8'), change, settled));
          out[i - start] = byte >= firstLetter && byte < firstLetter + 26 ? byte ^ CASE_BIT : byte;
        }
        return result.view(out, 0, end - start);
      };
    },
  });
  return unary((arg, context) => {
    const text = toText(arg, context);
    return collationOf(text.type).charset === 'binary' ? text : operation(resultOf([text]), text);
  });
}

const upper = defineCase('upper', 0x61, (letter) => letter.toUpperCase());
const lower = defineCase('lower', 0x41, (letter) => letter.toLowerCase());

export const letterCaseFunctions: Record<string, SqlFunction> = { upper, ucase: upper, lower, lcase: lower };
