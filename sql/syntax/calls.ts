import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import { parseExpressions } from './expressions.js';
import { seesName } from './names.js';
import { parseOrderBy } from './queries.js';
import { setOfWords } from './reserved-words.js';
import { specialSyntaxOf } from './special-functions.js';
import type { Expression, FunctionCall } from './tree.js';
import { parseOver } from './windows.js';

const RESERVED_FUNCTIONS = setOfWords(`
  CHAR CONVERT CUME_DIST DATABASE DEFAULT DENSE_RANK FIRST_VALUE GROUPING IF INSERT LAG LAST_VALUE LEAD LEFT MOD
  NTH_VALUE NTILE PERCENT_RANK RANK REPEAT REPLACE RIGHT ROW ROW_NUMBER SCHEMA VALUES`);

const WITHOUT_PARENTHESES = setOfWords(`
  CURRENT_DATE CURRENT_ROLE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME
  UTC_TIMESTAMP`);

/** Unless sql_mode has IGNORE_SPACE, a space before the parenthesis makes these the names of stored functions. */
const SPACE_SENSITIVE = setOfWords(`
  ADDDATE BIT_AND BIT_OR BIT_XOR CAST COUNT CURDATE CURTIME DATE_ADD DATE_SUB EXTRACT GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG MAX MID MIN NOW
  POSITION STD STDDEV STDDEV_POP STDDEV_SAMP SUBDATE SUBSTR SUBSTRING SUM TRIM VARIANCE VAR_POP VAR_SAMP`);

/** Their arguments have a syntax that the tree cannot hold. */
const UNSUPPORTED = setOfWords(`
  COLUMN_ADD COLUMN_CREATE COLUMN_GET DEFAULT VALUES WEIGHT_STRING`);

export function call(name: string, args: readonly Expression[]): FunctionCall {
  return { kind: 'call', name, args, distinct: false, star: false };
}

export function seesCall(cursor: Cursor): boolean {
  const { key } = cursor.peek();
  if (seesName(cursor)) return cursor.peek(1).key === '(';
  return RESERVED_FUNCTIONS.has(key) || WITHOUT_PARENTHESES.has(key);
}

export function parseCall(cursor: Cursor): Expression {
  const { kind, key, value, end } = cursor.next();
  const name = value.toLowerCase();
  if (WITHOUT_PARENTHESES.has(key) && !cursor.sees('(')) return call(name, []);
  const spaced = SPACE_SENSITIVE.has(key) && cursor.peek().start > end && !cursor.hasMode('IGNORE_SPACE');
  cursor.expect('(');
  if (spaced && cursor.sees('*')) cursor.fail();
  if (spaced || kind === 'name') decline(`${value}, quoted or followed by a space, may be a stored function`);
  if (UNSUPPORTED.has(key)) decline(`the function ${key} is not supported`);
  const expression = (specialSyntaxOf(key) ?? parsePlainArguments)(cursor, name);
  cursor.expect(')');
  return expression.kind === 'call' ? parseWindowing(cursor, expression) : expression;
}

function parseWindowing(cursor: Cursor, plain: FunctionCall): FunctionCall {
  cursor.refuse('IGNORE NULLS');
  const ordered = cursor.accept('WITHIN', 'GROUP') ? { ...plain, orderBy: cursor.parenthesized(parseOrderBy) } : plain;
  if (cursor.accept('RESPECT', 'NULLS') && !cursor.sees('OVER')) cursor.fail();
  return cursor.accept('OVER') ? { ...ordered, over: parseOver(cursor) } : ordered;
}

function parsePlainArguments(cursor: Cursor, name: string): Expression {
  const args = cursor.sees(')') ? [] : parseExpressions(cursor);
  if (name === 'char' && cursor.sees('USING')) decline('CHAR with USING is not supported');
  return call(name, args);
}
