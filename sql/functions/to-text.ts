/** Implicit conversions to text. */
import { decline } from '../errors.js';
import { constant, type Expr, isCall, isCaseResult, isNullConstant } from '../expression.js';
import { COERCIBILITY, type EnumType, type StringType } from '../types.js';
import type { Exact } from '../values/exact.js';
import { labelOf } from '../values/labels.js';
import { LONGEST_SPELLING, spellerFor } from '../values/spell.js';
import { Text } from '../values/text.js';
import { shownDecimal } from './branch-scales.js';
import { asClock } from './dates/timestamps.js';
import { type Context, defineOperation, isMysql, type Operation } from './operation.js';
import * as scaled from './scaled-integers.js';

const spelling: Operation = {
  offsets: 'moments',
  create: ({ args, takesOffset }) => {
    const write = spellerFor(args[0]!.type, takesOffset);
    const text = new Text().reserve(LONGEST_SPELLING);
    return (value: Exact) => text.view(text.bytes, 0, write(text.bytes, 0, value));
  },
};
const spell = defineOperation('spell', { ...spelling, neverDeclines: true });
/** With fixed decimals, a very large one is declined. */
const spellDouble = defineOperation('spellDouble', spelling);

/** As text, MySQL spells a double in another way when it would not fit this many characters. */
const DOUBLE_WIDTH = 22;

const shortSpelling = defineOperation('shortSpelling', {
  create: () => {
    const result = new Text();
    return (text: Text) => {
      if (text.length <= DOUBLE_WIDTH) return text;
      const value = Number(text.toString('latin1'));
      const short = value.toExponential();
      return short.length <= DOUBLE_WIDTH && Math.abs(value) < 1
        ? result.write(short)
        : decline('a long DOUBLE is used as text');
    };
  },
});

const MOST_REMEMBERED_LABELS = 1 << 16;
const label = defineOperation('label', {
  neverDeclines: true,
  create: ({ args }) => {
    const known: (Text | undefined)[] = [];
    const make = (value: Exact): Text => Text.of(Buffer.from(labelOf(value, args[0]!.type as EnumType)));
    return (value: Exact) => (value < MOST_REMEMBERED_LABELS ? (known[value as number] ??= make(value)) : make(value));
  },
});

/** A number, date or time as it is printed. */
export function printable(expr: Expr, context: Context): Expr {
  const { type } = expr;
  return type.kind === 'double' && isMysql(context)
    ? scaled.relabel({ ...type, signedZero: true }, expr)
    : shownDecimal(asClock(expr), context);
}

/** The type of text that a function makes up, in the connection's collation. */
export function newText(length: number, { collationConnection: collation }: Context): StringType {
  return { kind: 'string', collation, length, coercibility: COERCIBILITY.literal };
}

export const textConstant = (text: string, context: Context): Expr =>
  constant(Buffer.from(text), newText(text.length, context));

export const binaryText = (length: number): StringType => ({
  kind: 'string',
  collation: 'binary',
  length,
  coercibility: COERCIBILITY.literal,
});

/** A number, date or time as a result would show it. */
export const printed = (expr: Expr, context: Context): Expr =>
  (expr.type.kind === 'double' ? spellDouble : spell)(
    { ...newText(LONGEST_SPELLING, context), coercibility: COERCIBILITY.number },
    printable(expr, context),
  );

/** The source then allows for as many characters as they were written with. */
export function isSizedByConstants(expr: Expr): boolean {
  if (!isCall(expr, 'case')) return expr.kind === 'constant' && !isNullConstant(expr);
  const results = expr.args.filter((arg, i) => isCaseResult(expr, i) && !isNullConstant(arg));
  return results.length > 0 && results.every(isSizedByConstants);
}

export function toText(expr: Expr, context: Context): Expr {
  const { type } = expr;
  if (type.kind === 'string') {
    const plain = plainText(type);
    return Object.keys(plain).length < Object.keys(type).length ? { ...expr, type: plain } : expr;
  }
  if (type.kind === 'enum')
    return label({ kind: 'string', collation: type.collation, length: type.labels.join().length }, expr);
  if (type.kind === 'bit') return spell({ kind: 'string', collation: 'binary', length: 8 }, expr);
  if (type.kind === 'double' && type.single && type.isComputed && isMysql(context))
    decline('a computed FLOAT is used as text');
  if ('spellsByBranch' in type) decline('a conditional of a DOUBLE and another kind of number is used as text');
  if (type.kind === 'double' && isSizedByConstants(expr) && !context.standalone)
    decline('the source may cut the text of a constant DOUBLE short, or take it for bytes');
  const text = printed(expr, context);
  return type.kind === 'double' && type.decimals === undefined && isMysql(context)
    ? shortSpelling(text.type, text)
    : text;
}

const plainText = ({
  isJson,
  castsByKind,
  nests,
  asNumber,
  mayBeEnum,
  showsNoDecimals,
  comparesRounded,
  hidesDate,
  ...plain
}: StringType): StringType => plain;
