import type { Cursor } from '../../sql/syntax/cursor.js';
import { parseLiteral } from '../../sql/syntax/literals.js';
import { skipItem } from '../grammar.js';

export type Constant =
  | { readonly kind: 'null' }
  | { readonly kind: 'text'; readonly text: string }
  /** A `quotient` may have more digits than its text shows. */
  | { readonly kind: 'number'; readonly text: string; readonly quotient?: boolean }
  /** `numeric` if it stands for a number where one is wanted, as `0x41` does. */
  | { readonly kind: 'bytes'; readonly hex: string; readonly numeric: boolean };

/** What a statement gives for a column. The engine works out an expression. */
export type Value = Constant | { readonly kind: 'expression'; readonly sql: string };

export const NULL: Constant = { kind: 'null' };
/** Other introducers read a string's bytes in another character set, which is the engine's business. */
const PLAIN_CHARSETS = [null, 'binary', 'utf8mb4', 'utf8mb3', 'utf8'];

/** Undefined, perhaps after reading on, unless a plain literal comes next. */
function parseConstant(cursor: Cursor): Constant | undefined {
  if (cursor.peek(1).kind === 'number' && cursor.accept('-'))
    return { kind: 'number', text: `-${cursor.next().value}` };
  const literal = parseLiteral(cursor);
  switch (literal?.kind) {
    case 'null':
    case 'number':
      return literal;
    case 'boolean':
      return { kind: 'number', text: literal.value ? '1' : '0' };
    case 'string':
      return PLAIN_CHARSETS.includes(literal.charset) ? { kind: 'text', text: literal.value } : undefined;
    case 'bytes':
      if (literal.charset !== null && literal.charset !== 'binary') return undefined;
      return { kind: 'bytes', hex: literal.hex, numeric: literal.charset === null };
    default:
      return undefined;
  }
}

/** One item of a list of values. */
export function parseValue(cursor: Cursor): Value {
  const start = cursor.position;
  // A prepared statement's parameters come in parentheses.
  const enclosed = cursor.accept('(');
  const constant = parseConstant(cursor);
  const isClosed = !enclosed || cursor.accept(')');
  const constantEnd = cursor.position;
  if (!isClosed) {
    cursor.list(skipItem);
    cursor.expect(')');
  }
  skipItem(cursor);
  if (cursor.position === start) cursor.fail();
  return constant && cursor.position === constantEnd ? constant : { kind: 'expression', sql: cursor.textSince(start) };
}

/** A literal, a call such as CURRENT_TIMESTAMP(6), or an expression in parentheses. */
export function parseDefault(cursor: Cursor): Value {
  const start = cursor.position;
  const constant = parseConstant(cursor);
  if (constant) return constant;
  if (cursor.position === start) {
    if (cursor.peek().kind === 'word') cursor.next();
    if (cursor.sees('(') || cursor.position === start) cursor.parenthesized(() => cursor.list(skipItem));
  }
  return { kind: 'expression', sql: cursor.textSince(start) };
}
