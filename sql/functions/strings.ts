import { decline } from '../errors.js';
import type { Call, Expr } from '../expression.js';
import { LikePattern } from '../text/like.js';
import { BIGINT, INT, type SqlType, type StringType } from '../types.js';
import { rangeOf } from '../values/exact.js';
import { Text } from '../values/text.js';
import { collationOf, unifyCollations } from './collations.js';
import { literalText, toInteger, toText } from './conversions.js';
import {
  binary,
  type Context,
  defineOperation,
  type Signature,
  signatureOf,
  type SqlFunction,
  unary,
} from './operation.js';
import { declineOutside, integer, subtract } from './scaled-integers.js';

const LONGEST = 2 ** 31 - 1;
/** The source gives NULL for a result past its max_allowed_packet, which is taken to be at least this. */
const LONGEST_BUILT = 1 << 20;

const isBinary = (type: SqlType): boolean => collationOf(type).charset === 'binary';
const continues = (byte: number): boolean => (byte & 0xc0) === 0x80;

function countCharacters({ bytes, start, end }: Text): number {
  let count = 0;
  for (let i = start; i < end; i++) if (!continues(bytes[i]!)) count++;
  return count;
}

function skipCharacters(bytes: Uint8Array, start: number, end: number, count: number): number {
  let at = start;
  for (let left = count; left > 0 && at < end; left--)
    do at++;
    while (at < end && continues(bytes[at]!));
  return at;
}

const countBytes = ({ start, end }: Text): number => end - start;
const skipBytes = (_: Uint8Array, start: number, end: number, count: number): number => Math.min(start + count, end);

/** With `clamps`, a position before the start means the start, as for RIGHT(); otherwise it gives ''. */
function defineSlice(name: string, clamps: boolean) {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const [count, skip] = isBinary(args[0]!.type) ? [countBytes, skipBytes] : [countCharacters, skipCharacters];
      const result = new Text();
      return (text: Text, position: number, length: number) => {
        const skipped = position > 0 ? position - 1 : count(text) + position;
        if (length <= 0 || (skipped < 0 && !clamps)) return result.view(text.bytes, 0, 0);
        const start = skip(text.bytes, text.start, text.end, Math.max(skipped, 0));
        return result.view(text.bytes, start, skip(text.bytes, start, text.end, length));
      };
    },
  });
  return (arg: Expr, position: Expr, length: Expr, context: Context): Expr => {
    const text = toText(arg, context);
    return operation(text.type, text, position, length);
  };
}

const slice = defineSlice('substring', false);
const sliceFromEnd = defineSlice('right', true);
const toCount = (expr: Expr): Expr => declineOutside(toInteger(expr), -LONGEST, LONGEST);

export function leftmost(text: Expr, length: number, context: Context): Expr {
  return slice(text, integer(1), integer(Math.min(length, LONGEST)), context);
}

const concatenate = defineOperation('concat', {
  create: () => {
    const result = new Text();
    return (...parts: Text[]) => {
      let length = 0;
      for (const part of parts) length += countBytes(part);
      if (length > LONGEST_BUILT) decline('CONCAT builds a string of more than 1 MiB');
      result.reserve(length);
      for (const part of parts) result.append(part);
      return result;
    };
  },
});

function concat(args: readonly Expr[], context: Context): Expr {
  const parts = unifyCollations(args.map((arg) => toText(arg, context)));
  const length = parts.reduce((sum, { type }) => sum + (type as StringType).length, 0);
  return concatenate({ ...(parts[0]!.type as StringType), length }, ...parts);
}

function defineLength(name: string, countsBytes: (type: SqlType) => boolean): SqlFunction {
  const operation = defineOperation(name, {
    create: ({ args }) => (countsBytes(args[0]!.type) ? countBytes : countCharacters),
    range: () => rangeOf(0, LONGEST),
  });
  return unary((arg, context) => operation(BIGINT, toText(arg, context)));
}

function compilePattern({ args: [subject, , escape] }: Signature, pattern: unknown): LikePattern | undefined {
  return pattern instanceof Uint8Array
    ? new LikePattern(pattern, Number(escape!.value), collationOf(subject!.type))
    : undefined;
}

/** The pattern of a call of LIKE, if that is a constant. */
export function likePatternOf({ name, type, args }: Call): LikePattern | undefined {
  const signature = signatureOf(name, type, args);
  return compilePattern(signature, signature.args[1]!.value);
}

const matches = defineOperation('like', {
  create: (signature) => {
    const fixed = compilePattern(signature, signature.args[1]!.value);
    return ({ bytes, start, end }: Text, each: Text) =>
      (fixed ?? compilePattern(signature, each.toBytes())!).matches(bytes, start, end) ? 1 : 0;
  },
  range: () => rangeOf(0, 1),
});

export function like(subject: Expr, pattern: Expr, escape: Expr | undefined, context: Context): Expr {
  const character = escape ? literalText(escape) : '\\';
  // The servers disagree on an empty ESCAPE, and on the default one when backslashes are plain.
  const plainBackslashes = context.sqlMode.includes('NO_BACKSLASH_ESCAPES');
  if (!escape && plainBackslashes && literalText(pattern)?.includes('\\') !== false) {
    decline('LIKE with a backslash under NO_BACKSLASH_ESCAPES');
  }
  if (character?.length !== 1 || character > '\x7f' || '%_'.includes(character)) {
    return decline('an ESCAPE that is not one ordinary ASCII character');
  }
  const strings = unifyCollations([toText(subject, context), toText(pattern, context)]);
  return matches(INT, ...strings, integer(character.charCodeAt(0)));
}

const substring: SqlFunction = {
  arity: [2, 3],
  bind: ([text, position, length], context) =>
    slice(text!, toCount(position!), length ? toCount(length) : integer(LONGEST), context),
};
const characterLength = defineLength('characterLength', isBinary);
// A latin1 character is one byte on the source, however many it takes here.
const byteLength = defineLength('byteLength', (type) => collationOf(type).charset !== 'latin1');

export const stringFunctions: Record<string, SqlFunction> = {
  substring,
  left: binary((text, length, context) => slice(text, integer(1), toCount(length), context)),
  right: binary((text, length, context) =>
    sliceFromEnd(text, subtract(BIGINT, integer(0), toCount(length)), toCount(length), context),
  ),
  concat: { arity: [1, 256], bind: concat },
  char_length: characterLength,
  character_length: characterLength,
  length: byteLength,
  octet_length: byteLength,
};
