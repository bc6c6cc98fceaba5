import type { Dialect } from '../session.js';
import { endOfDigits, isSpace } from './characters.js';

/** `#`, or `--` before a space, a control character or the end: `5--3` is 8. */
export function opensLineComment(sql: string, at: number): boolean {
  if (sql[at] === '#') return true;
  if (!sql.startsWith('--', at)) return false;
  const next = sql.charCodeAt(at + 2);
  return !(next > 0x20) || next === 0x7f;
}

/** A NUL ends the comment too, and is then an error. */
export function endOfLineComment(sql: string, from: number): number {
  let at = from;
  while (at < sql.length && sql[at] !== '\n' && sql[at] !== '\0') at++;
  return at;
}

/** For a block comment at `open` that is marked with `!`, or on MariaDB `M!`, where its version would start. */
export function endOfVersionMark(sql: string, open: number, dialect: Dialect): number | undefined {
  if (sql[open + 2] === '!') return open + 3;
  return dialect.flavor === 'mariadb' && sql.startsWith('M!', open + 2) ? open + 4 : undefined;
}

/** Where the code in a versioned comment starts, or undefined if this server skips it. */
export function startOfVersionedCode(sql: string, markEnd: number, dialect: Dialect): number | undefined {
  const digits = endOfDigits(sql, markEnd) - markEnd;
  if (digits < 5) return markEnd;
  const mariadb = dialect.flavor === 'mariadb';
  const sixDigits = digits > 5 && (mariadb || (dialect.version >= 80034 && isSpace(sql.charCodeAt(markEnd + 6))));
  const end = markEnd + (sixDigits ? 6 : 5);
  const version = Number(sql.slice(markEnd, end));
  // MariaDB leaves what is marked for MySQL 5.7 and later to MySQL.
  const forMysql = mariadb && sql[markEnd - 2] !== 'M' && version >= 50700 && version <= 99999;
  return version <= dialect.version && !forMysql ? end : undefined;
}

/** Skipped versioned comments may hold ordinary ones, which do not nest further. Undefined if it never closes. */
export function endOfBlockComment(sql: string, from: number, mayNest: boolean): number | undefined {
  let nested = false;
  for (let at = from; at < sql.length; at++) {
    if (sql[at] === '*' && sql[at + 1] === '/') {
      if (!nested) return at + 2;
      nested = false;
      at++;
    } else if (mayNest && !nested && sql[at] === '/' && sql[at + 1] === '*') {
      nested = true;
      at++;
    }
  }
  return undefined;
}
