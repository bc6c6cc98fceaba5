import { decline } from '../errors.js';
import { call } from './calls.js';
import type { Cursor } from './cursor.js';
import { parseExpression } from './expressions.js';
import { parseCount } from './literals.js';
import { parseCharsetName, seesName } from './names.js';
import type { CastTarget, Expression } from './tree.js';

export const BINARY_STRING: CastTarget = { kind: 'char', length: null, charset: 'binary' };

const DEFAULT_PRECISION = 10;

/** The inside of `CAST(...)`. */
export function parseCast(cursor: Cursor): Expression {
  const operand = parseExpression(cursor);
  cursor.refuse('AT TIME ZONE');
  cursor.expect('AS');
  if (!cursor.mariadb && cursor.accept('JSON')) return call('cast as json', [operand]);
  return { kind: 'cast', operand, target: parseTarget(cursor) };
}

/** The inside of `CONVERT(...)`. */
export function parseConvert(cursor: Cursor): Expression {
  const operand = parseExpression(cursor);
  if (cursor.accept('USING')) return { kind: 'convert', operand, charset: parseCharsetName(cursor) };
  cursor.expect(',');
  return { kind: 'cast', operand, target: parseTarget(cursor) };
}

function parseLength(cursor: Cursor): number | null {
  return cursor.sees('(') ? cursor.parenthesized(parseCount) : null;
}

function parseDecimal(cursor: Cursor): CastTarget {
  if (!cursor.accept('(')) return { kind: 'decimal', precision: DEFAULT_PRECISION, scale: 0 };
  const precision = parseCount(cursor);
  const scale = cursor.accept(',') ? parseCount(cursor) : 0;
  cursor.expect(')');
  return { kind: 'decimal', precision: precision === 0 && scale === 0 ? DEFAULT_PRECISION : precision, scale };
}

function parseChar(cursor: Cursor): CastTarget {
  const length = parseLength(cursor);
  const named = cursor.accept('CHARSET') || cursor.accept('CHARACTER', 'SET') || cursor.accept('CHAR', 'SET');
  const charset = named ? parseCharsetName(cursor) : null;
  if (cursor.acceptAny('ASCII', 'UNICODE', 'BYTE', 'BINARY', 'COLLATE')) {
    decline('a cast to CHAR with attributes is not supported');
  }
  return { kind: 'char', length, charset };
}

/** From MariaDB 11.2 on, its collation need not be the default one of utf8mb3. */
function acceptNational(cursor: Cursor): boolean {
  if (cursor.mariadb) return cursor.options.dialect.version < 110200 && cursor.accept('NCHAR');
  return cursor.accept('NCHAR') || cursor.accept('NATIONAL', 'CHAR');
}

export function parseTarget(cursor: Cursor): CastTarget {
  const { key } = cursor.peek();
  if (cursor.acceptAny('SIGNED', 'UNSIGNED')) {
    cursor.acceptAny('INTEGER', 'INT');
    return { kind: key === 'SIGNED' ? 'signed' : 'unsigned' };
  }
  if (cursor.mariadb && cursor.acceptAny('INTEGER', 'INT')) return { kind: 'signed' };
  if (cursor.acceptAny('DECIMAL', 'DEC')) return parseDecimal(cursor);
  if (cursor.acceptAny('CHAR', 'CHARACTER')) return parseChar(cursor);
  if (cursor.mariadb && cursor.sees('VARCHAR', '(') && cursor.accept('VARCHAR')) return parseChar(cursor);
  if (acceptNational(cursor)) return { kind: 'char', length: parseLength(cursor), charset: 'utf8mb3' };
  if (cursor.accept('BINARY')) return { kind: 'char', length: parseLength(cursor), charset: 'binary' };
  if (cursor.accept('DATE')) return { kind: 'date' };
  if (cursor.accept('DATETIME')) return { kind: 'datetime', scale: parseLength(cursor) ?? 0 };
  if (cursor.accept('TIME')) return { kind: 'time', scale: parseLength(cursor) ?? 0 };
  if (!cursor.mariadb) {
    if (cursor.accept('YEAR')) return { kind: 'year' };
    if (cursor.accept('DOUBLE', 'PRECISION')) return { kind: 'double' };
    if (cursor.accept('REAL')) return { kind: cursor.hasMode('REAL_AS_FLOAT') ? 'float' : 'double' };
  }
  if (cursor.sees('DOUBLE', ')') && cursor.accept('DOUBLE')) return { kind: 'double' };
  if (cursor.sees('FLOAT', ')') && cursor.accept('FLOAT')) return { kind: 'float' };
  if (seesName(cursor) || cursor.acceptAny('DOUBLE', 'FLOAT', 'REAL', 'VARCHAR', 'INTERVAL')) {
    decline(`this cast to ${key} is not supported`);
  }
  return cursor.fail();
}
