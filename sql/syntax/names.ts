import type { Cursor } from './cursor.js';
import { isReserved } from './reserved-words.js';

export function seesName(cursor: Cursor, ahead = 0): boolean {
  const { kind, key } = cursor.peek(ahead);
  return kind === 'name' || (kind === 'word' && !isReserved(key, cursor.options.dialect));
}

export function parseName(cursor: Cursor): string {
  return seesName(cursor) ? cursor.next().value : cursor.fail();
}

export function parseNameOrString(cursor: Cursor): string {
  return cursor.peek().kind === 'string' ? cursor.next().value : parseName(cursor);
}

/** `(a, b)` */
export function parseNameList(cursor: Cursor): string[] {
  return cursor.parenthesized(() => cursor.list(parseName));
}

/** Names joined by dots, the last one first. */
export function parseQualifiedName(cursor: Cursor, mostParts: number): [string, ...string[]] {
  const parts: [string, ...string[]] = [parseName(cursor)];
  while (parts.length < mostParts && cursor.accept('.')) parts.unshift(parseName(cursor));
  return parts;
}

/** A character set or a collation, in lower case. */
export function parseCharsetName(cursor: Cursor): string {
  return cursor.accept('BINARY') ? 'binary' : parseNameOrString(cursor).toLowerCase();
}
