/** JSON by which MySQL sorts or groups rows. MariaDB takes it for text. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { INT, isJson } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { decimalPrefix } from '../../values/number-prefix.js';
import { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import { binaryText } from '../to-text.js';
import { isContainer, isNumber, KINDS, kindOf, stringIn } from './documents.js';
import { unlessOpaque } from './opaque.js';

const LONGEST_KEY = 256;
/** Gives every exponent three digits and no sign. */
const EXPONENT_BIAS = 500;

/** MySQL sorts arrays and objects by their sizes alone, and long strings by their beginnings. */
const sortable = (json: Text): Text =>
  isContainer(json) || json.length > LONGEST_KEY
    ? decline('JSON arrays, objects or long strings are sorted or grouped')
    : unlessOpaque(json);

function numberKey(number: string): string {
  const { digits, exponent } = decimalPrefix(number);
  if (!digits) return '0';
  const size = `${digits.length + exponent + EXPONENT_BIAS}${digits}`;
  // The last mark is above all digits, so that -1 comes after -1.5.
  return number.startsWith('-') ? `-${size.replace(/\d/g, (digit) => String(9 - Number(digit)))}~` : `1${size}`;
}

const sortKey = defineOperation('jsonSortKey', {
  create: () => {
    const result = new Text();
    return (json: Text) => {
      const kind = kindOf(sortable(json));
      const text = (kind === 'string' ? stringIn(json, result) : json).toString('latin1');
      return result.write(KINDS.indexOf(kind) + (kind === 'number' ? numberKey(text) : text), 'latin1');
    };
  },
});

/** Bytes in the order of MySQL's JSON. Any other value is left as it is. */
export const inJsonOrder = (expr: Expr, context: Context): Expr =>
  isJson(expr.type) && isMysql(context) ? sortKey(binaryText(LONGEST_KEY), expr) : expr;

const onlySpelling = defineOperation('jsonOnlySpelling', {
  create: () => (json: Text) =>
    isNumber(sortable(json)) && /e|\.\d*0$/.test(json.toString('latin1'))
      ? decline('a JSON number that is grouped may equal one that is spelled differently')
      : 0,
  range: () => rangeOf(0, 1),
});

/** JSON is grouped by its text. These decline where that is not enough. */
export const jsonKeyChecks = (keys: readonly Expr[], context: Context): Expr[] =>
  keys.filter(({ type }) => isJson(type) && isMysql(context)).map((key) => onlySpelling(INT, key));
