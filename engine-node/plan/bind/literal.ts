import { decline } from '../../../sql/errors.js';
import { constant, type Expr, FALSE, TRUE } from '../../../sql/expression.js';
import { defaultCollationOf } from '../../../sql/functions/casts.js';
import { converted, withCollation } from '../../../sql/functions/collations.js';
import { NULL } from '../../../sql/functions/conditionals.js';
import { momentConstant, parseRealMoment } from '../../../sql/functions/dates/conversions.js';
import { toTime } from '../../../sql/functions/dates/to-time.js';
import { numberLiteral } from '../../../sql/functions/literals.js';
import { type Context, isMysql } from '../../../sql/functions/operation.js';
import type { BytesLiteral, Literal, StringLiteral, TemporalLiteral } from '../../../sql/syntax/tree.js';
import { COERCIBILITY, type StringType } from '../../../sql/types.js';
import { parseTime } from '../../../sql/values/temporal-text.js';

const BYTES: StringType = { kind: 'string', collation: 'binary', length: 0, coercibility: COERCIBILITY.literal };

export function bindLiteral(literal: Literal, context: Context): Expr {
  switch (literal.kind) {
    case 'null':
      return NULL;
    case 'boolean':
      return literal.value ? TRUE : FALSE;
    case 'number':
      return numberLiteral(literal.text);
    case 'string':
      return stringLiteral(literal, context);
    case 'bytes':
      return bytesLiteral(literal, context);
    case 'temporal':
      return temporalLiteral(literal);
  }
}

function temporalLiteral({ type, text }: TemporalLiteral): Expr {
  if (type === 'time')
    return parseTime(text) ? toTime(constant(Buffer.from(text), BYTES)) : decline('a time is not spelled hh:mm:ss');
  const moment = parseRealMoment(text);
  return moment && (type === 'date') === !moment.clock
    ? momentConstant(moment)
    : decline('a date literal is of the wrong kind');
}

function bytesLiteral({ hex, notation, charset }: BytesLiteral, context: Context): Expr {
  const type: StringType = { ...BYTES, length: hex.length / 2 };
  const value = Uint8Array.from(Buffer.from(hex, 'hex'));
  if (charset !== null)
    return converted(constant(value, type), { ...type, collation: defaultCollationOf(charset, context) });
  return constant(value, notation === 'x' && !isMysql(context) ? type : { ...type, asNumber: 'bytes' });
}

function stringLiteral({ value, charset }: StringLiteral, context: Context): Expr {
  const bytes = new TextEncoder().encode(value);
  const collation =
    charset === null ? (context.literalCollation ?? context.collationConnection) : defaultCollationOf(charset, context);
  // These take the client's bytes as they are, which are the ones we hold only for ASCII.
  if ((charset !== null || collation === 'binary') && bytes.length !== value.length) {
    decline('a string with a character set introducer is not ASCII');
  }
  if (value === '' && context.sqlMode.includes('EMPTY_STRING_IS_NULL')) decline('sql_mode has EMPTY_STRING_IS_NULL');
  const type: StringType = { kind: 'string', collation, length: value.length, coercibility: COERCIBILITY.literal };
  return withCollation(constant(bytes, { ...type, collation: 'utf8mb4_bin' }), type);
}
