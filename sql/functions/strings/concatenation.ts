import { constant, type Expr, isNeverNull } from '../../expression.js';
import { BIGINT, type StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { firstNotNull } from '../conditionals.js';
import { type Context, defineOperation, type SqlFunction } from '../operation.js';
import { add, integer } from '../scaled-integers.js';
import { joined, LONGEST, resultOf, toTexts } from './characters.js';
import { characterLength, slice } from './slices.js';

const concatenate = defineOperation('concat', {
  create: () => {
    const result = new Text();
    return (...parts: Text[]) => joined(parts, result);
  },
});

export function concat(args: readonly Expr[], context: Context): Expr {
  const parts = toTexts(args, context);
  return concatenate(
    resultOf(
      parts,
      parts.reduce((sum, { type }) => sum + (type as StringType).length, 0),
    ),
    ...parts,
  );
}

export const orEmpty = (text: Expr): Expr =>
  isNeverNull(text) ? text : firstNotNull([text, constant(new Uint8Array(), text.type)]);

/** Puts the separator before each part that is not NULL, and then drops the first. */
function concatWithSeparator(args: readonly Expr[], context: Context): Expr {
  const [separator, ...parts] = toTexts(args, context) as [Expr, ...Expr[]];
  const pieces = parts.flatMap((part) =>
    isNeverNull(part) ? [separator, part] : orEmpty(concat([separator, part], context)),
  );
  return slice(
    concat(pieces, context),
    add(BIGINT, characterLength(separator, context), integer(1)),
    integer(LONGEST),
    context,
  );
}

export const concatenationFunctions: Record<string, SqlFunction> = {
  concat: { arity: [1, 256], bind: concat },
  concat_ws: { arity: [2, 128], bind: concatWithSeparator },
};
