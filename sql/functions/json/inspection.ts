/** What kind of document a value is, and what shape it has. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { COERCIBILITY, INT, isJson, JSON_TYPE, type StringType } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import type { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { defineAtPath, derivedJson, hasPosition, textOf } from './arguments.js';
import { asString } from './building.js';
import { childrenOf, hasOddEscape, isContainer, isObject } from './documents.js';
import { inMysqlSpelling } from './parsing.js';
import { PathFinder } from './paths.js';
import { typeName } from './type-names.js';

const depthOf = (part: Text): number =>
  1 + (isContainer(part) ? childrenOf(part).reduce((most, child) => Math.max(most, depthOf(child)), 0) : 0);

const depth = defineAtPath('jsonDepth', depthOf);

const keys = defineAtPath('jsonKeys', (part, result) => {
  if (!isObject(part)) return null;
  const members = childrenOf(part).filter((_, i) => i % 2 === 0);
  const names = members.map((key) => key.toString('utf8'));
  if (new Set(names).size < names.length || members.some(hasOddEscape)) decline('a JSON key is repeated or escaped');
  return result.write(`[${names.join(', ')}]`);
});

function keysOf(args: readonly Expr[], context: Context): Expr {
  // Here MySQL does not take an object for an array of one.
  if (isMysql(context) && hasPosition(args[1])) decline('JSON_KEYS with a position');
  return keys((text) => derivedJson(text, context), args, context);
}

/** No server takes other text for JSON. They differ on faults within such text, which are declined. */
const OUTLINE = /^\s*(\{.*\}|\[.*\]|".*"|-?\d+(\.\d*)?([eE][-+]?\d*)?|true|false|null)\s*$|\0/s;

const valid = defineOperation('jsonValid', {
  create: () => {
    const whole = new PathFinder();
    return (text: Text, checksNumbers: number) => {
      if (!OUTLINE.test(text.toString('latin1'))) return 0;
      if (checksNumbers) inMysqlSpelling(text);
      else whole.find(text);
      return 1;
    };
  },
  range: () => rangeOf(0, 1),
});

const isValid = (value: Expr, context: Context): Expr =>
  valid(INT, textOf(value, context), integer(Number(isMysql(context) && !isJson(value.type))));

function quote(value: Expr, context: Context): Expr {
  if (isMysql(context) && isJson(value.type)) decline('JSON_QUOTE of JSON');
  const text = asString(textOf(value, context), context);
  const length = Math.min(JSON_TYPE.length, '\\u0000'.length * (text.type as StringType).length + 2);
  const type: StringType = {
    kind: 'string',
    collation: JSON_TYPE.collation,
    length,
    coercibility: COERCIBILITY.literal,
  };
  return { ...text, type };
}

export const inspectionFunctions: Record<string, SqlFunction> = {
  json_depth: { arity: [1, 1], bind: (args, context) => depth(() => INT, args, context) },
  json_keys: { arity: [1, 2], bind: keysOf },
  json_quote: unary(quote),
  json_type: unary(typeName),
  json_valid: unary(isValid),
};
