/** Functions that compare parts of strings in their collation. */
import { decline } from '../../errors.js';
import { constant, type Expr, literalText } from '../../expression.js';
import type { Collation } from '../../text/collation.js';
import { LikeSegment, NO_MATCH } from '../../text/like-segment.js';
import { bytesBelow, highBitsOf, inEachByte } from '../../text/words.js';
import { INT, isTextual } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { toCondition } from '../logic.js';
import { binary, type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer, multiply } from '../scaled-integers.js';
import { toText } from '../to-text.js';
import { isMysql84, joined, LONGEST, toCount, toTexts, toTextsLikeFirst, unitsOf } from './characters.js';
import { preparing } from './preparing.js';
import { soundex } from './soundex.js';

const [SPACE, COMMA] = [0x20, 0x2c];

const endsVisibly = (bytes: Uint8Array, start: number, end: number): boolean =>
  end > start && bytes[end - 1]! > SPACE && bytes[end - 1]! < 0x7f;

const [marked, markedPart, piece] = [new Text(), new Text(), new Text()];
const END_MARK = Text.of(Buffer.from('0'));

/** With a mark after each, trailing spaces count, and so does all that weighs like one. */
function equalsUnpadded(collation: Collation, bytes: Uint8Array, start: number, end: number, part: Text): boolean {
  if (collation.compare(bytes, start, end, part.bytes, part.start, part.end) !== 0) return false;
  if (!collation.padSpace || (endsVisibly(bytes, start, end) && endsVisibly(part.bytes, part.start, part.end)))
    return true;
  joined([piece.view(bytes, start, end), END_MARK], marked);
  joined([part, END_MARK], markedPart);
  return collation.compare(marked.bytes, 0, marked.end, markedPart.bytes, 0, markedPart.end) === 0;
}

/** Every collation gives each such character one weight of its own. */
function isPlainAscii({ bytes, words, start, end }: Text): boolean {
  let i = start;
  for (; i + 4 <= end; i += 4) {
    const word = words.getInt32(i, true);
    if ((highBitsOf(word | (word + inEachByte(1))) | bytesBelow(SPACE, word)) !== 0) break;
  }
  for (; i < end; i++) if (bytes[i]! >= 0x7f || (bytes[i]! < SPACE && (bytes[i]! < 9 || bytes[i]! > 13))) return false;
  return true;
}

/** What becomes of a stretch that ends within a character. */
const [NEVER_MATCHES, LOSES_IT, UNKNOWN] = [0, 1, 2];

function brokenStretchRule(collation: Collation, context: Context): number {
  if (!isMysql(context) || collation.comparesCodes) return NEVER_MATCHES;
  if (!isMysql84(context)) return UNKNOWN;
  return /_(unicode|0900)_/.test(collation.name) ? LOSES_IT : NEVER_MATCHES;
}

/** The servers try each stretch that has as many bytes as the part. */
const locate = defineOperation('locate', {
  create: (signature) => {
    const collation = collationOf(signature.args[0]!.type);
    const units = unitsOf(signature);
    const byCharacters = collation.charset === 'latin1';
    const segmentOf = preparing(signature.args[1]!, (part) =>
      isPlainAscii(part) ? new LikeSegment([...part.bytes.subarray(part.start, part.end)], collation) : false,
    );
    return (text: Text, part: Text, from: number, isFromGiven: number, ifBroken: number) => {
      const { bytes, start, end } = text;
      if (part.length === 0 && isFromGiven) decline('LOCATE of the empty string from a position');
      if (part.length === 0 || from < 1) return Number(from === 1);
      const segment = isPlainAscii(text) && segmentOf(part);
      if (segment) {
        const matchEnd = segment.find(bytes, Math.min(start + from - 1, end), end);
        return matchEnd === NO_MATCH ? 0 : matchEnd - part.length - start + 1;
      }
      if (ifBroken === UNKNOWN) decline('LOCATE in text that is not ASCII');
      if (ifBroken === LOSES_IT && equalsUnpadded(collation, bytes, start, start, part))
        decline('LOCATE of characters that the collation ignores');
      const size = byCharacters ? units.count(part.bytes, part.start, part.end) : part.length;
      for (let at = units.skip(bytes, start, end, from - 1), position = from; at + size <= end; position++) {
        const stop = byCharacters ? units.skip(bytes, at, end, size) : at + size;
        let whole = stop;
        while (whole < end && units.count(bytes, whole, whole + 1) === 0) whole--;
        if ((whole === stop || ifBroken === LOSES_IT) && equalsUnpadded(collation, bytes, at, whole, part))
          return position;
        at = units.skip(bytes, at, end, 1);
      }
      return 0;
    };
  },
  range: () => rangeOf(0, LONGEST),
});

function position(text: Expr, part: Expr, from: Expr | undefined, context: Context): Expr {
  const texts = toTextsLikeFirst([text, part], context);
  return locate(
    INT,
    ...texts,
    toCount(from ?? integer(1)),
    integer(Number(from !== undefined)),
    integer(brokenStretchRule(collationOf(texts[0]!.type), context)),
  );
}

/** The place from 1 of the first member that equals the part, which is left in `member`. Otherwise 0. */
function placeOf(collation: Collation, part: Text, { bytes, start, end }: Text, member: Text): number {
  for (let at = start, from = start, index = 1; at <= end && end > start; at++) {
    if (at < end && bytes[at] !== COMMA) continue;
    if (equalsUnpadded(collation, bytes, from, at, part)) {
      member.view(bytes, from, at);
      return index;
    }
    from = at + 1;
    index++;
  }
  return 0;
}

/** The servers do not search a list of fewer bytes than the part, so `é` is in `e,` but not in `e`. */
const findInSet = defineOperation('findInSet', {
  create: ({ args }) => {
    const [collation, member] = [collationOf(args[0]!.type), new Text()];
    const isLatin1 = collation.charset === 'latin1';
    return (part: Text, list: Text) =>
      list.length < part.length && !isLatin1 ? 0 : placeOf(collation, part, list, member);
  },
  range: () => rangeOf(0, LONGEST),
});

/** The source looks a label up by its bytes, but for the case of ASCII letters. */
const findLabel = defineOperation('findLabel', {
  create: ({ args }) => {
    const [collation, label] = [collationOf(args[0]!.type), new Text()];
    return (part: Text, labels: Text) => {
      const place = placeOf(collation, part, labels, label);
      const isSure =
        place === 0 || (isPlainAscii(part) && isPlainAscii(label)) || part.toBuffer().equals(label.toBuffer());
      return isSure ? place : decline('FIND_IN_SET in a SET of a label that is spelled in another way');
    };
  },
  range: () => rangeOf(0, LONGEST),
});

const order = defineOperation('strcmp', {
  create: ({ args }) => {
    const collation = collationOf(args[0]!.type);
    return (a: Text, b: Text) => Math.sign(collation.compare(a.bytes, a.start, a.end, b.bytes, b.start, b.end));
  },
  range: () => rangeOf(-1, 1),
});

/** In a SET column, the result is the member's place among all the labels. MariaDB does that only for a constant. */
function findInList(part: Expr, list: Expr, context: Context): Expr {
  const [text, members] = toTexts([part, list], context) as [Expr, Expr];
  const isLatin1 = (arg: Expr): boolean => collationOf(toText(arg, context).type).charset === 'latin1';
  if ([part, list].some((arg) => arg.kind !== 'constant' && isLatin1(arg) !== isLatin1(text))) {
    decline('FIND_IN_SET with strings of different character sets');
  }
  const index = findInSet(INT, text, members);
  if (list.type.kind !== 'enum' || !list.type.isSet) return index;
  // The source may look the member up in the SET's own collation.
  if (collationOf(members.type).comparesCodes !== collationOf(toText(list, context).type).comparesCodes)
    decline('FIND_IN_SET in a SET of a string with a stronger collation');
  if (part.kind === 'constant' && / $|^$/.test(literalText(text) ?? '')) decline('FIND_IN_SET of a blank in a SET');
  if (part.kind !== 'constant' && !isMysql(context)) return index;
  if (part.kind !== 'constant' && context.dialect.version < 80400)
    decline('FIND_IN_SET in a SET of a value that varies');
  const place = findLabel(INT, text, constant(Buffer.from(list.type.labels.join()), members.type));
  return multiply(INT, toCondition(index), place);
}

export const searchFunctions: Record<string, SqlFunction> = {
  locate: { arity: [2, 3], bind: ([part, text, from], context) => position(text!, part!, from, context) },
  instr: binary((text, part, context) => position(text, part, undefined, context)),
  soundex,
  find_in_set: binary(findInList),
  strcmp: binary((a, b, context) =>
    isTextual(a.type) && isTextual(b.type)
      ? order(INT, ...toTexts([a, b], context))
      : decline('STRCMP of a value that is no string'),
  ),
};
