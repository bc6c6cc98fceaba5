import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import type { Expression } from './tree.js';

const LONGEST_NAME_BYTES = 255;

/** Names are kept in utf8mb3, without the spaces and control characters that they begin with. */
function asName(text: string, longest: number): string {
  let start = 0;
  while (text.charCodeAt(start) <= 0x20 || text[start] === '\x7f') start++;
  const name = text.slice(start, start + 2 * longest).replace(/[\u{10000}-\u{10ffff}]/gu, '?');
  if (name.includes('\0')) decline('the name of a column holds a NUL');
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(longest)).read);
}

export function aliasName(alias: string, cursor: Cursor): string {
  return asName(alias, cursor.mariadb ? LONGEST_NAME_BYTES : LONGEST_NAME_BYTES + 1);
}

/** Columns and some literals name themselves, even inside parentheses or after a plus sign. */
function ownName(expression: Expression, cursor: Cursor, start: number): string | undefined {
  if (expression.kind === 'column') return expression.name;
  if (expression.kind === 'number') return expression.text;
  if (expression.kind === 'null') return 'NULL';
  if (expression.kind === 'boolean' && cursor.mariadb) return expression.value ? 'TRUE' : 'FALSE';
  if (expression.kind !== 'string') return undefined;
  const { charset, value } = expression;
  if (charset !== null && !charset.startsWith('utf8') && /\P{ASCII}/u.test(value)) {
    decline(`a column is named by a string in ${charset}`);
  }
  if (cursor.mariadb) return value;
  return cursor.tokensSince(start).find(({ kind }) => kind === 'string' || kind === 'nationalString')?.value;
}

/** What the server calls the column of an expression without an alias, which was read since `start`. */
export function implicitName(expression: Expression, cursor: Cursor, start: number): string {
  return asName(ownName(expression, cursor, start) ?? cursor.textSince(start), LONGEST_NAME_BYTES);
}
