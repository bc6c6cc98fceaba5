/** JSON made from SQL values. MySQL keeps it in a form of its own and prints that, whereas MariaDB joins text. */
import { decline } from '../../errors.js';
import { constant, type Expr, isNeverNull, isNullConstant, visit } from '../../expression.js';
import {
  COERCIBILITY,
  heldScale,
  isDateOrTime,
  isExactNumber,
  isTemporal,
  JSON_TYPE,
  type StringType,
} from '../../types.js';
import { SECONDS_PER_DAY } from '../../values/calendar.js';
import { Text } from '../../values/text.js';
import { collationOf, converted } from '../collations.js';
import { choose, firstNotNull } from '../conditionals.js';
import { MICROSECOND_DIGITS, requireReal, timeType, toTemporal, widened } from '../dates/conversions.js';
import { isOfSeconds, shownScale } from '../decimals.js';
import { not } from '../logic.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import { declineOutside, integer, shift } from '../scaled-integers.js';
import { joined } from '../strings/characters.js';
import { concat } from '../strings/concatenation.js';
import { numericSource } from '../to-number.js';
import { newText, printed, toText } from '../to-text.js';
import { documentOf } from './arguments.js';
import { childrenOf, compareKeys, spellJson, stringIn } from './documents.js';
import { plainTextEnd } from './tokens.js';

/** Whether an integer is a truth value is in how it was written, not in its type. */
export interface Member {
  readonly value: Expr;
  readonly isBoolean: boolean | 'maybe';
  /** Whether it is a table's column or a literal. */
  readonly isPlain: boolean;
}

const piece = (text: string): Text => Text.of(Buffer.from(text));
const [QUOTE, COLON, COMMA, OPENING, CLOSING] = [piece('"'), piece(': '), piece(', '), piece('{'), piece('}')];

const word = (text: string, context: Context): Expr =>
  constant(
    Buffer.from(text),
    isMysql(context) ? mysqlText : { ...newText(text.length, context), coercibility: COERCIBILITY.number },
  );

const mysqlText: StringType = { kind: 'string', collation: JSON_TYPE.collation, length: JSON_TYPE.length };

function defineRewrite(name: string, rewrite: (text: Text, option: number, result: Text) => Text) {
  const operation = defineOperation(name, {
    create: () => {
      const result = new Text();
      return (text: Text, option: number) => rewrite(text, option, result);
    },
  });
  return (text: Expr, option = 0): Expr => operation(text.type, text, integer(option));
}

/** MariaDB spells the escapes of control characters in capitals. */
const quoted = defineRewrite('jsonQuote', (text, inCapitals, result) => {
  if (plainTextEnd(text.bytes, text.words, text.start, text.end) === text.end)
    return joined([QUOTE, text, QUOTE], result);
  return result.write(
    JSON.stringify(text.toString('utf8')).replace(/\\(?:u(....)|.)/g, (escape, code?: string) =>
      code && inCapitals ? `\\u${code.toUpperCase()}` : escape,
    ),
  );
});

const withPoint = defineRewrite('jsonDouble', (text, _, result) =>
  result.write(text.toString('latin1').replace(/^-?\d+$/, '$&.0')),
);

/** MySQL orders the keys, and keeps the last value of each. */
const ordered = defineRewrite('jsonOrdered', (text, isLastKnown, result) => {
  const children = childrenOf(text);
  const members = [];
  for (let at = 0; at < children.length; at += 2) {
    const key = children[at]!;
    members.push({ key, name: stringIn(key, new Text()), value: spellJson(children[at + 1]!, new Text()) });
  }
  members.sort((a, b) => compareKeys(a.name, b.name));
  const pieces = [OPENING];
  for (const [i, { key, name, value }] of members.entries()) {
    const next = members[i + 1];
    if (!next || compareKeys(name, next.name) !== 0) pieces.push(key, COLON, value, ...(next ? [COMMA] : []));
    else if (!isLastKnown && compareKeys(value, next.value) !== 0) decline('JSON_OBJECTAGG has two values for one key');
  }
  pieces.push(CLOSING);
  return joined(pieces, result);
});

/** MySQL takes the -1 of STRCMP for true as well. */
const notTruthValue = defineOperation('notTruthValue', {
  create: () => (value: number) =>
    Math.abs(value) <= 1 ? decline('a value put into JSON may be a number or a truth value') : value,
  range: ([value]) => value!,
});

const notZero = defineOperation('notZero', {
  create: () => (value: number) => value || decline('MySQL may put a computed zero into JSON without its fraction'),
  range: ([value]) => value!,
});

function asText(value: Expr, context: Context): Expr {
  const text = toText(value, context);
  if (collationOf(text.type).charset === 'binary') decline('a binary string or BIT is put into JSON');
  return isMysql(context) ? converted(text, mysqlText) : text;
}

export const asString = (value: Expr, context: Context): Expr =>
  quoted(asText(value, context), Number(!isMysql(context)));

/** The value as MySQL holds it in JSON. */
function mysqlScalar(value: Expr, isPlain: boolean): Expr {
  const { type } = value;
  if (type.kind === 'double' && (type.single || type.decimals !== undefined))
    decline('a FLOAT or DOUBLE(m,d) is put into JSON');
  // Seconds hold six digits, and a folded constant no longer shows what it was made of.
  let mayHaveSeconds = value.kind === 'constant' && !isPlain && shownScale(type) > 0;
  visit(value, (part) => (mayHaveSeconds ||= isOfSeconds(part)));
  if (type.kind === 'decimal' && (type.hiddenDigits || type.ragged || type.showsOwnScale || mayHaveSeconds))
    decline("how many digits a computed DECIMAL has in JSON depends on the source's plan");
  if (type.kind === 'datetime') return widened(value, MICROSECOND_DIGITS);
  if (type.kind !== 'time') return type.kind === 'integer' || type.kind === 'decimal' ? numericSource(value) : value;
  // It drops the days of a longer time.
  const most = SECONDS_PER_DAY * 10 ** type.scale - 1;
  return shift(timeType(MICROSECOND_DIGITS), declineOutside(value, -most, most), MICROSECOND_DIGITS - heldScale(type));
}

function spelled({ value, isBoolean, isPlain }: Member, context: Context): Expr {
  const { type } = value;
  if (isBoolean === true) {
    const [yes, no] = [word('true', context), word('false', context)];
    if (value.kind === 'constant') return value.value === null ? constant(null, yes.type) : value.value ? yes : no;
    return choose([value, not(value)], [yes, no, constant(null, yes.type)]);
  }
  if (type.kind === 'string' && type.nests === 'maybe')
    decline('text that is put into JSON may itself be taken for JSON');
  if (type.kind === 'string' && (type.isJson || type.nests)) return asText(value, context);
  if (type.kind === 'string' || type.kind === 'enum') return asString(value, context);
  let scalar =
    isBoolean && type.kind === 'integer' && type.bits === 32 && !type.unsigned ? notTruthValue(type, value) : value;
  if (type.kind === 'datetime') scalar = toTemporal(scalar, context);
  if (isMysql(context) && shownScale(type) > 0 && !isPlain) scalar = notZero(type, scalar);
  if (isMysql(context) && isTemporal(type) && !isPlain) scalar = requireReal(scalar);
  if (isMysql(context)) scalar = mysqlScalar(scalar, isPlain);
  if (isDateOrTime(type)) return asString(scalar, context);
  return type.kind === 'double' && isMysql(context)
    ? withPoint(asText(printed(scalar, context), context))
    : asText(scalar, context);
}

/** CAST(... AS JSON), which reads text as a document. */
export function castToJson(member: Member, context: Context): Expr {
  const { value } = member;
  if (isNullConstant(value)) return constant(null, JSON_TYPE);
  if (value.type.kind === 'enum') decline('an ENUM is cast to JSON');
  return { ...(value.type.kind === 'string' ? documentOf(value, context) : spelled(member, context)), type: JSON_TYPE };
}

/** The JSON that MySQL makes of a value to compare it with JSON. There, text is a string. */
export function comparedJson(member: Member, context: Context): Expr {
  const { value } = member;
  const { type } = value;
  if (isNullConstant(value)) return constant(null, mysqlText);
  if (!isExactNumber(type) && type.kind !== 'double' && type.kind !== 'string')
    decline(`JSON is compared with a ${type.kind}`);
  if (member.isBoolean === true && !member.isPlain) decline('MySQL may compare a test with JSON as a number');
  // How many zeros a constant ends in makes no difference here.
  return spelled({ ...member, isPlain: member.isPlain || value.kind === 'constant' }, context);
}

function orElse(text: Expr, otherwise: string): Expr {
  return isNeverNull(text) ? text : firstNotNull([text, constant(Buffer.from(otherwise), text.type)]);
}

export const jsonElement = (member: Member, context: Context): Expr =>
  isNullConstant(member.value) ? word('null', context) : orElse(spelled(member, context), 'null');

const present = defineOperation('jsonKey', {
  create: () => (key: Text) => (key.length > 0 ? key : decline('a JSON key is NULL')),
});

/** The pieces of an object's member. */
export function jsonMember(key: Expr, member: Member, colon: string, context: Context): Expr[] {
  const name = asString(key, context);
  return [present(name.type, orElse(name, '')), word(colon, context), jsonElement(member, context)];
}

/** `isInOrder` says that the members are in the order in which the source meets them. */
export function enclosed(kind: 'array' | 'object', parts: readonly Expr[], isInOrder: boolean, context: Context): Expr {
  const [open, close] = kind === 'array' ? ['[', ']'] : ['{', '}'];
  const text = concat([word(open, context), ...parts, word(close, context)], context);
  const type = text.type as StringType;
  if (!isMysql(context)) return { ...text, type: { ...type, length: parts.length && type.length, nests: 'surely' } };
  return { ...(kind === 'array' ? text : ordered(text, Number(isInOrder))), type: JSON_TYPE };
}

const checkLength = defineOperation('noLongerThan', {
  create: () => (text: Text, most: number) => (text.length > most ? decline('aggregated JSON is too long') : text),
});
export const noLongerThan = (text: Expr, most: number): Expr => checkLength(text.type, text, integer(most));

export function buildJson(kind: 'array' | 'object', args: readonly Member[], context: Context): Expr {
  const pairs = (): Expr[][] =>
    args.flatMap(({ value }, i) =>
      i % 2 === 0 ? [jsonMember(value, args[i + 1] ?? decline('a JSON key has no value'), ': ', context)] : [],
    );
  const items = kind === 'array' ? args.map((member) => [jsonElement(member, context)]) : pairs();
  const pieces = items.flatMap((item, i) => (i > 0 ? [word(', ', context), ...item] : item));
  return enclosed(kind, pieces, true, context);
}
