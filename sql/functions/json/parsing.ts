/** Text as MySQL prints it once it has read it as JSON. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { JSON_TYPE } from '../../types.js';
import { DOUBLE_DIGITS } from '../../values/number-prefix.js';
import { Text } from '../../values/text.js';
import { defineOperation } from '../operation.js';
import { childrenOf, compareKeys, kindOf, stringIn } from './documents.js';
import { PathFinder } from './paths.js';

const WHOLE = new PathFinder();

function respellNumber(text: string): string {
  if (/^-?\d+$/.test(text)) {
    const integer = BigInt(text);
    if (integer >= -(2n ** 63n) && integer < 2n ** 64n) return String(integer);
  }
  const value = Number(text);
  const size = Math.abs(value);
  // Beyond these bounds MySQL may read the last digit in its own way, or print an exponent.
  const isShort = text.replace(/e.*|\D/gi, '').length <= DOUBLE_DIGITS;
  if (!isShort || !((size >= 1e-4 && size < 1e15) || /^0\.0+$/.test(text)))
    decline('JSON text has a very long, large or small number');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function respellObject(object: Text): string {
  const children = childrenOf(object);
  const members = new Map<string, string>();
  for (let at = 0; at < children.length; at += 2)
    members.set(stringIn(children[at]!, new Text()).toString('utf8'), respell(children[at + 1]!));
  const keys = [...members.keys()].sort((a, b) => compareKeys(new Text().write(a), new Text().write(b)));
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${members.get(key)}`).join(', ')}}`;
}

function respell(part: Text): string {
  switch (kindOf(part)) {
    case 'object':
      return respellObject(part);
    case 'array':
      return `[${childrenOf(part).map(respell).join(', ')}]`;
    case 'number':
      return respellNumber(part.toString('latin1'));
    case 'string':
      return JSON.stringify(JSON.parse(part.toString('utf8')));
    default:
      return part.toString('latin1');
  }
}

export const inMysqlSpelling = (text: Text): string => respell(WHOLE.find(text)!);

const parsing = defineOperation('jsonParse', {
  create: () => {
    const result = new Text();
    return (text: Text) => result.write(inMysqlSpelling(text));
  },
});

export const parsedJson = (text: Expr): Expr => parsing(JSON_TYPE, text);
