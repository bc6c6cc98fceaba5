/** JSON beside constants. Each function gives operands that are not JSON and compare the same. */
import { isAscii } from 'node:buffer';
import { decline } from '../../errors.js';
import { constant, type Expr, isNullConstant, literalText, TRUE } from '../../expression.js';
import { INT, isJson } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf, unifyCollations } from '../collations.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import { isString, stringIn } from './documents.js';
import { unlessOpaque } from './opaque.js';
import { areEqualJson, compareJson } from './order.js';
import { defineReading } from './scalars.js';

const among = defineOperation('jsonAmong', {
  create: ({ args }) => {
    const items = args.slice(1).map(({ value }) => Text.of(value as Uint8Array));
    return (json: Text) => {
      for (const item of items) if (areEqualJson(json, item)) return 1;
      return 0;
    };
  },
  range: () => rangeOf(0, 1),
});

const order = defineOperation('jsonOrder', { create: () => compareJson, range: () => rangeOf(-1, 1) });

/** For MySQL's `=` and IN, of JSON and constant JSON. */
export const equatedJson = (json: Expr, items: readonly Expr[]): Expr[] => [among(INT, json, ...items), TRUE];

/** For MySQL's `<` and its like, of two JSON values. */
export const orderedJson = (left: Expr, right: Expr): Expr[] => [order(INT, left, right), constant(0, INT)];

const textOf = (json: Text, result: Text): Text => (isString(json) ? stringIn(json, result) : json);
const anyText = defineReading('jsonText', textOf);
const asciiText = defineReading('jsonAsciiText', (json, result) => {
  const text = textOf(json, result);
  return isAscii(text.toBuffer()) ? text : decline('MariaDB compares JSON that is not in utf8mb4');
});

/** MariaDB's operators take a string for its characters, and any other kind for its text. */
export function unquotedBeside(json: Expr, other: Expr): Expr {
  const { charset } = collationOf(json.type);
  const text = (charset === 'utf8mb4' ? anyText : asciiText)(json);
  const isConverted = collationOf(unifyCollations([text, other])[0]!.type).charset !== charset;
  return isConverted ? decline('MariaDB converts JSON to compare it') : text;
}

/** Its IN and BETWEEN take any JSON for its text, unless the items are all equal: it may then use `=` instead. */
export function listedBeside(text: Expr, items: readonly Expr[]): Expr {
  const known = items.filter((item) => !isNullConstant(item));
  const [unified, ...others] = unifyCollations([text, ...known]);
  const collation = collationOf(unified!.type);
  const [first, ...rest] = others.map((item) => Buffer.from(literalText(item)!));
  const isFirst = (item: Buffer): boolean => collation.compare(item, 0, item.length, first!, 0, first!.length) === 0;
  return rest.length > 0 && rest.every(isFirst) ? decline('JSON is compared with a list of equal strings') : text;
}

const onlyString = defineReading('jsonString', (json) =>
  isString(json) ? unlessOpaque(json) : decline('a JSON value is used as a string but is none'),
);

/** For comparisons that are not written as such, like that in NULLIF. A string is served beside a constant string. */
export function unifyJson(exprs: readonly Expr[], context: Context): Expr[] {
  const [json, other, ...rest] = (isJson(exprs[0]!.type) ? exprs : exprs.toReversed()) as [Expr, Expr, ...Expr[]];
  if (rest.length > 0 || isJson(other.type) || other.kind !== 'constant')
    decline('JSON is compared with a value that varies');
  if ('nests' in json.type) decline('JSON is compared away from where it is extracted');
  if (json !== exprs[0] && !isMysql(context)) decline('MariaDB takes text for greater than JSON that is NULL');
  if (other.type.kind !== 'string' || other.type.collation === 'binary')
    decline(`JSON is compared with a ${other.type.kind}`);
  const unquoted = unquotedBeside(onlyString(json), other);
  const type = isMysql(context)
    ? { ...unquoted.type, collation: 'utf8mb4_0900_bin' }
    : unifyCollations([unquoted, other])[0]!.type;
  return exprs.map((expr) => ({ ...(expr === json ? unquoted : expr), type }));
}
