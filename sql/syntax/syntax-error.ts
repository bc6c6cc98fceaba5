import type { Dialect } from '../session.js';
import type { Token } from './token.js';

const LONGEST_QUOTE = 80;

/** The server drops spaces and semicolons from the end of a statement before it reads it. */
function endOfStatement(sql: string): number {
  let end = sql.length;
  while (end > 0 && '; \t\n\v\f\r'.includes(sql.charAt(end - 1))) end--;
  return end;
}

function shorten(text: string, dialect: Dialect): string {
  if (text.length <= LONGEST_QUOTE) return text;
  return dialect.flavor === 'mariadb' ? `${text.slice(0, LONGEST_QUOTE - 3)}...` : text.slice(0, LONGEST_QUOTE);
}

/** Error 1064 as the server words it. */
export function syntaxErrorMessage(sql: string, token: Token, dialect: Dialect): string {
  // MariaDB quotes from just after a comma that it did not expect.
  const offset = dialect.flavor === 'mariadb' && token.key === ',' ? token.end : token.start;
  const end = endOfStatement(sql);
  const line = sql.slice(0, Math.min(offset, end)).trimStart().split('\n').length;
  const server = dialect.flavor === 'mariadb' ? 'MariaDB' : 'MySQL';
  return (
    `You have an error in your SQL syntax; check the manual that corresponds to your ${server} server version ` +
    `for the right syntax to use near '${shorten(sql.slice(offset, end), dialect)}' at line ${line}`
  );
}
