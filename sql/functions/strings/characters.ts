/** What string functions share: counting characters, and building results. */
import { decline } from '../../errors.js';
import { type Expr, isPrintableAsciiLiteral } from '../../expression.js';
import { isContinuation } from '../../text/utf8.js';
import { COERCIBILITY, coercibilityOf, isTextual, type StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { collationOf, toBytes, unifyCollations, withCollation } from '../collations.js';
import { type Context, defineOperation, isMysql, type Signature } from '../operation.js';
import { declineOutside } from '../scaled-integers.js';
import { toInteger } from '../to-number.js';
import { toText } from '../to-text.js';

export const LONGEST = 2 ** 31 - 1;
/** The source gives NULL for a result past its max_allowed_packet, which is taken to be at least this. */
export const LONGEST_BUILT = 1 << 20;
/** Of a result whose length only the data decides. */
export const ANY_LENGTH = 65_535;

/** For what MySQL has done in other ways in other versions. */
export const isMysql84 = (context: Context): boolean =>
  isMysql(context) && Math.floor(context.dialect.version / 100) === 804;

export interface Units {
  count(bytes: Uint8Array, start: number, end: number): number;
  skip(bytes: Uint8Array, start: number, end: number, count: number): number;
}

const BYTES: Units = {
  count: (_, start, end) => end - start,
  skip: (_, start, end, count) => Math.min(start + count, end),
};

const CHARACTERS: Units = {
  count(bytes, start, end) {
    let count = 0;
    for (let i = start; i < end; i++) if (!isContinuation(bytes[i]!)) count++;
    return count;
  },
  skip(bytes, start, end, count) {
    let at = start;
    for (let left = count; left > 0 && at < end; left--)
      do at++;
      while (at < end && isContinuation(bytes[at]!));
    return at;
  },
};

export const unitsOf = ({ args, isAscii }: Signature): Units =>
  isAscii || collationOf(args[0]!.type).charset === 'binary' ? BYTES : CHARACTERS;
export const toCount = (expr: Expr): Expr => declineOutside(toInteger(expr), -LONGEST, LONGEST);

export function reserveBuilt(result: Text, length: number): Text {
  return length > LONGEST_BUILT ? decline('a function builds a string of more than 1 MiB') : result.reserve(length);
}

export function joined(parts: readonly Text[], result: Text): Text {
  let length = 0;
  for (const part of parts) length += part.length;
  reserveBuilt(result, length);
  for (const part of parts) result.append(part);
  return result;
}

/** The arguments as strings of one collation. */
export const toTexts = (args: readonly Expr[], context: Context): Expr[] =>
  unifyCollations(args.map((arg) => toText(arg, context)));

/** For functions that MySQL runs in the collation of the first argument, and MariaDB in the strongest. */
export function toTextsLikeFirst(args: readonly Expr[], context: Context): Expr[] {
  const texts = toTexts(args, context);
  const first = toText(args[0]!, context).type as StringType;
  if (collationOf(texts[0]!.type) !== collationOf(first)) decline("a string function's arguments differ in collation");
  return isMysql(context) ? texts.map((text) => withCollation(text, first)) : texts;
}

/** A server may build the result where the text was computed, and take that for the character set of both. */
export const joinsSafely = (text: Expr, addition: Expr): boolean =>
  isPrintableAsciiLiteral(addition) || (isTextual(text.type) && text.kind !== 'call');

/** The type of a function's result in the collation of its first argument. */
export function resultOf([first]: readonly Expr[], length?: number): StringType {
  const type = first!.type as StringType;
  const coercibility = Math.min(coercibilityOf(type), COERCIBILITY.literal);
  return { ...type, coercibility, length: length ?? type.length };
}

export const bytesOf = (arg: Expr, context: Context): Expr => toBytes(toText(arg, context));

/** For functions that are too rare in hot loops to be worth working on bytes. */
export function defineSpelling(name: string, spell: (...args: never[]) => string | null) {
  return defineOperation(name, {
    create: () => {
      const result = new Text();
      return (...args: never[]) => {
        const text = spell(...args);
        return text === null ? null : reserveBuilt(result, text.length).write(text, 'latin1');
      };
    },
    mayBeNull: () => true,
  });
}
