import { decline } from '../errors.js';
import { constant, type Expr, isNullConstant } from '../expression.js';
import type { CastTarget } from '../syntax/tree.js';
import { findCharset } from '../text/charset.js';
import { BIGINT, heldScale, type StringType, UNSIGNED_BIGINT } from '../types.js';
import { addExact, powerOfTen } from '../values/exact.js';
import { collationNamed, collationOf, withCollation } from './collations.js';
import { COERCIBILITY, toDatetime, toDouble, toText } from './conversions.js';
import { castToDate } from './dates.js';
import { decimalType, isExactNumber, requireSureDigits, rescale } from './decimals.js';
import type { Context } from './operation.js';
import { declineOutside, integerBounds, shift } from './scaled-integers.js';
import { leftmost } from './strings.js';

function exactOperand(expr: Expr): Expr {
  if (isNullConstant(expr)) return constant(null, BIGINT);
  requireSureDigits(expr);
  return isExactNumber(expr.type) ? expr : decline(`a ${expr.type.kind} is cast to an exact number`);
}

export function defaultCollationOf(charset: string, { dialect }: Context): string {
  return findCharset(charset)?.defaultCollation(dialect) ?? decline(`the character set ${charset} is not supported`);
}

function toCollation(expr: Expr, collation: string, coercibility: number, context: Context): Expr {
  const text = toText(expr, context);
  return withCollation(text, { ...(text.type as StringType), collation: collationNamed(collation).name, coercibility });
}

export function collate(expr: Expr, collation: string, context: Context): Expr {
  const text = toText(expr, context);
  if (collationOf(text.type).charset !== collationNamed(collation).charset)
    decline('COLLATE changes the character set');
  return toCollation(text, collation, COERCIBILITY.explicit, context);
}

/** A value that does not fit its target is clipped or wrapped with a warning, which only the source can give. */
export function cast(expr: Expr, target: CastTarget, context: Context): Expr {
  switch (target.kind) {
    case 'signed':
    case 'unsigned': {
      const unsigned = target.kind === 'unsigned';
      const value = exactOperand(expr);
      return declineOutside(
        shift(unsigned ? UNSIGNED_BIGINT : BIGINT, value, -heldScale(value.type)),
        ...integerBounds(unsigned),
      );
    }
    case 'decimal': {
      const most = addExact(powerOfTen(target.precision), -1);
      return declineOutside(
        rescale(exactOperand(expr), decimalType(target.precision - target.scale, target.scale)),
        -most,
        most,
      );
    }
    case 'double':
      return toDouble(expr);
    case 'date':
      return castToDate(expr);
    case 'datetime':
      if (expr.kind !== 'constant' && expr.type.kind !== 'date') decline('this cast to DATETIME is not supported');
      return toDatetime(expr.type.kind === 'date' ? castToDate(expr) : expr, { kind: 'datetime', scale: target.scale });
    case 'time':
      return decline('TIME values are not supported');
    case 'char': {
      const collation = target.charset ? defaultCollationOf(target.charset, context) : context.collationConnection;
      const text = toCollation(expr, collation, COERCIBILITY.column, context);
      if (target.length === null) return text;
      return collation === 'binary'
        ? decline('a cast to BINARY(n) is not supported')
        : leftmost(text, target.length, context);
    }
  }
}
