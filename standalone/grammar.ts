/** What the parsers of several statements share. */
import { decline, MyriadError } from '../sql/errors.js';
import type { TableName } from '../sql/schema.js';
import type { Cursor } from '../sql/syntax/cursor.js';
import { parseQualifiedName } from '../sql/syntax/names.js';

export function unsupported(what: string): never {
  decline(`A standalone server does not support ${what}`);
}

export function currentDatabase(database: string | null): string {
  if (database === null) throw new MyriadError('noDatabase', 'No database selected');
  return database;
}

export function parseTableName(cursor: Cursor, current: string | null): TableName {
  const [name, database = current] = parseQualifiedName(cursor, 2);
  return { database: currentDatabase(database), name };
}

export function parseString(cursor: Cursor): string {
  return cursor.peek().kind === 'string' ? cursor.next().value : cursor.fail();
}

export function seesEnd(cursor: Cursor): boolean {
  return cursor.sees(';') || cursor.peek().kind === 'end';
}

export function expectEnd(cursor: Cursor): void {
  if (!seesEnd(cursor)) cursor.fail();
  while (cursor.accept(';'));
  if (cursor.peek().kind !== 'end') unsupported('several statements in one query');
}

/** Reads up to a comma or closing parenthesis of the level it began at, or to the end. */
export function skipItem(cursor: Cursor): void {
  for (let depth = 0; !seesEnd(cursor) && (depth > 0 || !(cursor.sees(',') || cursor.sees(')')));) {
    const { key } = cursor.next();
    if (key === '(' || key === ')') depth += key === '(' ? 1 : -1;
  }
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

export function quoteString(text: string, backslashEscapes = true): string {
  return `'${text.replace(backslashEscapes ? /['\\]/g : /'/g, '$&$&')}'`;
}
