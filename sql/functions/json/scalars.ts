/** JSON values where SQL wants a number. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import type { StringType } from '../../types.js';
import { shortNumber } from '../../values/number-prefix.js';
import { Text } from '../../values/text.js';
import { defineOperation } from '../operation.js';
import { isNumber, isString, isWord, ONE, stringIn, ZERO } from './documents.js';
import { unlessOpaque } from './opaque.js';

/** Makes plain text of JSON. */
export function defineReading(name: string, read: (json: Text, result: Text) => Text) {
  const operation = defineOperation(name, {
    create: () => {
      const result = new Text();
      return (json: Text) => read(json, result);
    },
  });
  return (json: Expr): Expr => {
    const { isJson, nests, castsByKind, ...type } = json.type as StringType;
    return operation(type, json);
  };
}

function numberByKind(json: Text, result: Text): Text {
  if (isNumber(json)) return json;
  if (!isString(json)) return isWord(json, 'true') ? ONE : ZERO;
  const text = stringIn(json, result);
  // No number begins so, whether or not the source undoes the escapes.
  if (/^([A-Za-z\x80-\xff]|$)/.test(text.toString('latin1'))) return ZERO;
  return text.length === json.length - 2 ? text : decline('a JSON string with escapes is used as a number');
}

/** A string counts for the number that it begins with, `true` for 1, and any other kind for 0. */
export const jsonNumberByKind = defineReading('jsonNumberByKind', numberByKind);

const mysqlNumber = defineReading('mysqlJsonNumber', (json, result) => numberByKind(unlessOpaque(json), result));

/** Where the source may read the number from the JSON's text instead, in which `"3"` and `true` are 0. */
const numberEitherWay = defineReading('jsonNumber', (json, result) => {
  const number = numberByKind(json, result);
  return number === json || number === ZERO ? number : decline('a JSON string or truth value is used as a number');
});

export const jsonNumber = (json: Expr): Expr => ('castsByKind' in json.type ? mysqlNumber : numberEitherWay)(json);

/** MariaDB's integers stop at an exponent, and MySQL's decimals wrap around at 2^63. */
const plainDigits = defineReading('jsonPlainDigits', (number) =>
  !Number.isNaN(shortNumber(number)) || /^-?\d{1,18}(\.\d+)?$/.test(number.toString('latin1'))
    ? number
    : decline('a JSON value that is not plain digits is used as an exact number'),
);

export const jsonExactNumber = (json: Expr): Expr => plainDigits(jsonNumber(json));
