import { decline } from '../../../sql/errors.js';
import { constant, type Expr, FALSE, TRUE } from '../../../sql/expression.js';
import { defaultCollationOf } from '../../../sql/functions/casts.js';
import { withCollation } from '../../../sql/functions/collations.js';
import { NULL } from '../../../sql/functions/conditionals.js';
import { COERCIBILITY } from '../../../sql/functions/conversions.js';
import { numberLiteral, temporalLiteral } from '../../../sql/functions/literals.js';
import type { Context } from '../../../sql/functions/operation.js';
import type { Literal, StringLiteral } from '../../../sql/syntax/tree.js';
import type { StringType } from '../../../sql/types.js';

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
      return decline('hexadecimal and bit literals are not supported');
    case 'temporal': {
      if (literal.type === 'time') decline('TIME values are not supported');
      const value = temporalLiteral(literal.text);
      return (value.type.kind === 'date') === (literal.type === 'date')
        ? value
        : decline('a date literal is of the wrong kind');
    }
  }
}

function stringLiteral({ value, charset }: StringLiteral, context: Context): Expr {
  const bytes = new TextEncoder().encode(value);
  const collation = charset === null ? context.collationConnection : defaultCollationOf(charset, context);
  // These take the client's bytes as they are, which are the ones we hold only for ASCII.
  if ((charset !== null || collation === 'binary') && bytes.length !== value.length) {
    decline('a string with a character set introducer is not ASCII');
  }
  if (value === '' && context.sqlMode.includes('EMPTY_STRING_IS_NULL')) decline('sql_mode has EMPTY_STRING_IS_NULL');
  const type: StringType = { kind: 'string', collation, length: value.length, coercibility: COERCIBILITY.literal };
  return withCollation(constant(bytes, { ...type, collation: 'utf8mb4_bin' }), type);
}
