/** Functions that build a string by changing, repeating or padding another. */
import { decline } from '../../errors.js';
import { type Expr, someCall } from '../../expression.js';
import { findBytes } from '../../text/find-bytes.js';
import { isTextual } from '../../types.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { binary, type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { textConstant, toText } from '../to-text.js';
import { bitListFunctions } from './bit-lists.js';
import {
  ANY_LENGTH,
  isMysql84,
  joinsSafely,
  reserveBuilt,
  resultOf,
  toCount,
  toTextsLikeFirst,
  unitsOf,
} from './characters.js';

const replaced = defineOperation('replace', {
  create: () => {
    const [result, piece] = [new Text(), new Text()];
    const places: number[] = [];
    return (text: Text, from: Text, to: Text) => {
      if (from.length === 0) return text;
      let count = 0;
      for (let at = findBytes(text, from, text.start); at >= 0; at = findBytes(text, from, at + from.length))
        places[count++] = at;
      if (count === 0) return text;
      reserveBuilt(result, text.length + count * (to.length - from.length));
      let at = text.start;
      for (let i = 0; i < count; at = places[i++]! + from.length) {
        result.append(piece.view(text.bytes, at, places[i]!));
        result.append(to);
      }
      result.append(piece.view(text.bytes, at, text.end));
      return result;
    };
  },
});

const repeated = defineOperation('repeat', {
  create: () => {
    const result = new Text();
    return (text: Text, count: number) => {
      const length = text.length * Math.max(count, 0);
      reserveBuilt(result, length);
      while (result.end < length) result.append(text);
      return result;
    };
  },
});

function repeat(arg: Expr, count: Expr, context: Context): Expr {
  const text = toText(arg, context);
  return repeated(resultOf([text], ANY_LENGTH), text, toCount(count));
}

function definePad(name: string, onLeft: boolean): SqlFunction {
  const operation = defineOperation(name, {
    create: (signature) => {
      const units = unitsOf(signature);
      const [result, piece] = [new Text(), new Text()];
      const first = ({ bytes, start, end }: Text, count: number): Text =>
        piece.view(bytes, start, units.skip(bytes, start, end, count));
      return (text: Text, pad: Text, length: number) => {
        if (length < 0) return null;
        const missing = length - units.count(text.bytes, text.start, text.end);
        if (pad.length === 0 && missing >= 0) decline('padding with the empty string');
        if (missing <= 0) return first(text, length);
        const size = units.count(pad.bytes, pad.start, pad.end);
        reserveBuilt(result, length * 4);
        if (!onLeft) result.append(text);
        for (let left = missing; left > 0; left -= size) result.append(first(pad, left));
        if (onLeft) result.append(text);
        return result;
      };
    },
    mayBeNull: () => true,
  });
  return {
    arity: [2, 3],
    bind: ([text, length, pad], context) => {
      if (!onLeft && pad && !joinsSafely(text!, pad) && !isMysql(context))
        decline('MariaDB garbles padding that is not ASCII after a computed value');
      const texts = toTextsLikeFirst([text!, pad ?? textConstant(' ', context)], context);
      return operation(resultOf(texts, ANY_LENGTH), ...texts, toCount(length!));
    },
  };
}

/** What INSERT does right after the last character. */
const [KEEPS, APPENDS, UNKNOWN] = [0, 1, 2];

/** MySQL checks the position against the length in bytes, which in latin1 is that in characters. */
function endRule(text: Expr, context: Context): number {
  if (!isMysql(context) || collationOf(text.type).charset === 'latin1') return KEEPS;
  return isMysql84(context) ? APPENDS : UNKNOWN;
}

const isMadeOfNumbers = (text: Expr): boolean => someCall(text, ({ name }) => name.startsWith('spell'));

const inserted = defineOperation('insert', {
  create: (signature) => {
    const units = unitsOf(signature);
    const [result, piece] = [new Text(), new Text()];
    return (text: Text, part: Text, position: number, length: number, atEnd: number) => {
      const { bytes, start, end } = text;
      if (position < 1 || position > text.length) return text;
      const from = units.skip(bytes, start, end, position - 1);
      if (from === end && atEnd === UNKNOWN) decline('INSERT past the last of several multibyte characters');
      if (from === end && (atEnd === KEEPS || position > units.count(bytes, start, end) + 1)) return text;
      reserveBuilt(result, text.length + part.length).append(piece.view(bytes, start, from));
      result.append(part);
      result.append(piece.view(bytes, length < 0 ? end : units.skip(bytes, from, end, length), end));
      return result;
    };
  },
});

const reversed = defineOperation('reverse', {
  create: (signature) => {
    const units = unitsOf(signature);
    const result = new Text();
    return ({ bytes, start, end }: Text) => {
      result.reserve(end - start).end = end - start;
      for (let at = start, next; at < end; at = next) {
        next = units.skip(bytes, at, end, 1);
        for (let i = at; i < next; i++) result.bytes[end - next + i - at] = bytes[i]!;
      }
      return result;
    };
  },
});

export const buildingFunctions: Record<string, SqlFunction> = {
  ...bitListFunctions,
  replace: {
    arity: [3, 3],
    bind: (args, context) => {
      const texts = toTextsLikeFirst(args, context);
      if (texts[2]!.nullable && !isMysql(context)) decline('REPLACE with a replacement that may be NULL');
      return replaced(resultOf(texts, ANY_LENGTH), ...texts);
    },
  },
  repeat: binary(repeat),
  space: unary((count, context) => repeat(textConstant(' ', context), count, context)),
  lpad: definePad('padLeft', true),
  rpad: definePad('padRight', false),
  insert: {
    arity: [4, 4],
    bind: ([text, position, length, part], context) => {
      const texts = toTextsLikeFirst([text!, part!], context);
      if (!isTextual(text!.type)) decline('INSERT into a value that is no string');
      if (!joinsSafely(text!, part!) && !isMysql(context) && isMadeOfNumbers(text!))
        decline('MariaDB garbles text that is not ASCII when it inserts it into digits');
      return inserted(
        resultOf(texts, ANY_LENGTH),
        ...texts,
        toCount(position!),
        toCount(length!),
        integer(endRule(texts[0]!, context)),
      );
    },
  },
  reverse: unary((arg, context) => {
    const text = toText(arg, context);
    return reversed(resultOf([text]), text);
  }),
};
