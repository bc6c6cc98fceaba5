import { decline } from '../../../sql/errors.js';
import { constant, type Expr } from '../../../sql/expression.js';
import { provided } from '../../../sql/functions/agreement.js';
import { collationOf, converted, withCollation } from '../../../sql/functions/collations.js';
import { choose } from '../../../sql/functions/conditionals.js';
import { rescale } from '../../../sql/functions/decimals.js';
import { isNull, predicate } from '../../../sql/functions/logic.js';
import type { Context } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { declineOutside, withinDigits } from '../../../sql/functions/scaled-integers.js';
import { toDecimal } from '../../../sql/functions/to-number.js';
import { toText } from '../../../sql/functions/to-text.js';
import { heldScale, isExactNumber, type SqlType, type StringType } from '../../../sql/types.js';
import { bytewise } from './decorrelate.js';

function inCharsetOf(type: StringType, text: Expr): Expr {
  if ([type, text.type].some((each) => collationOf(each).charset === 'binary')) return withCollation(text, type);
  const result = converted(text, type);
  if (collationOf(type).charset === collationOf(text.type).charset) return result;
  const isWhole = predicate('<=>', [bytewise(text), bytewise(result)], false);
  return provided(isWhole, result, "a character does not fit its column's character set");
}

/** A value as a column of this type holds it. The source would cut or refuse one that does not fit. */
export function fitted(value: Expr, type: SqlType, longest: number, context: Context): Expr {
  if (value.type.kind === 'null') return constant(null, type);
  if (type.kind === 'string') {
    const text = inCharsetOf(type, toText(value, context));
    const length = declineOutside(callFunction('char_length', [text], context), 0, longest);
    return choose([isNull(length)], [constant(null, type), text]);
  }
  // A YEAR would make 2012 of 12.
  if (isExactNumber(type) && !('isYear' in type) && isExactNumber(value.type)) {
    const rounded = heldScale(value.type) > heldScale(type) ? toDecimal(value, heldScale(type), 'rounded') : value;
    if (type.kind !== 'integer')
      return withinDigits(rescale(rounded, type), type.kind === 'decimal' ? type.precision : 0);
    const signBits = type.unsigned && type.bits < 32 ? 0 : 1;
    const most = 2 ** (Math.min(type.bits, 53) - signBits) - 1;
    return declineOutside(rescale(rounded, type), type.unsigned ? 0 : -most, most);
  }
  return JSON.stringify(value.type) === JSON.stringify(type)
    ? value
    : decline('a recursive or generated column is given a value of another type');
}
