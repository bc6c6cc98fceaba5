import { decline } from '../errors.js';
import { readReference } from '../variables/references.js';
import { call, parseCall, seesCall } from './calls.js';
import { BINARY_STRING } from './casts.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expressions.js';
import { parseLeadingInterval } from './intervals.js';
import { parseLiteral } from './literals.js';
import { parseCharsetName, parseQualifiedName } from './names.js';
import { parseSubquery, seesSubquery } from './queries.js';
import type { Case, ColumnReference, Expression, TemporalLiteral } from './tree.js';

/** What binds more strongly than arithmetic. From the loosest: `||` as concatenation, prefixes, COLLATE. */
export function parseOperand(cursor: Cursor): Expression {
  let left = parsePrefixed(cursor);
  while (cursor.sees('||') && cursor.hasMode('PIPES_AS_CONCAT')) {
    cursor.next();
    cursor.deepen();
    left = call('concat', [left, parsePrefixed(cursor)]);
  }
  return left;
}

function parsePrefixed(cursor: Cursor): Expression {
  const operand = (): Expression => cursor.nested(() => parsePrefixed(cursor));
  if (cursor.accept('+')) return operand();
  if (cursor.accept('-')) return { kind: 'unary', operator: '-', operand: operand() };
  if (cursor.accept('~')) return { kind: 'unary', operator: '~', operand: operand() };
  if (cursor.accept('BINARY')) return { kind: 'cast', operand: operand(), target: BINARY_STRING };
  if (cursor.sees('!', '!') && cursor.peek().end === cursor.peek(1).start && !cursor.mariadb)
    decline('MySQL reads !! as one negation');
  if (cursor.accept('!') || (cursor.hasMode('HIGH_NOT_PRECEDENCE') && cursor.accept('NOT'))) {
    return { kind: 'unary', operator: 'not', operand: operand() };
  }
  return parseCollated(cursor);
}

function parseCollated(cursor: Cursor): Expression {
  let operand = parseLiteral(cursor) ?? parsePrimary(cursor);
  while (cursor.accept('COLLATE')) {
    cursor.deepen();
    cursor.refuse('DEFAULT');
    operand = { kind: 'collate', operand, collation: parseCharsetName(cursor) };
  }
  return operand;
}

function parsePrimary(cursor: Cursor): Expression {
  const { kind } = cursor.peek();
  if (kind === 'systemVariable' && acceptTimeZone(cursor)) return call('@@time_zone', []);
  if (kind === 'userVariable' || kind === 'systemVariable') decline('variables are not supported');
  if (cursor.sees('?')) decline('parameters are not supported');
  if (cursor.sees('{')) return parseEscape(cursor);
  cursor.refuse('MATCH', 'NEXT VALUE FOR', 'PREVIOUS VALUE FOR');
  if (seesSubquery(cursor)) return { kind: 'subquery', query: parseSubquery(cursor) };
  if (cursor.sees('(')) {
    const items = cursor.parenthesized(parseExpressions);
    return items.length === 1 ? items[0]! : { kind: 'row', items };
  }
  if (cursor.accept('EXISTS')) return { kind: 'exists', query: parseSubquery(cursor) };
  if (cursor.accept('CASE')) return parseCase(cursor);
  if (cursor.sees('INTERVAL')) return parseLeadingInterval(cursor);
  return seesCall(cursor) ? parseCall(cursor) : parseColumn(cursor);
}

const ESCAPED_TYPES: Record<string, TemporalLiteral['type'] | undefined> = { d: 'date', t: 'time', ts: 'timestamp' };

/** ODBC's `{fn YEAR(x)}` and `{d '2024-02-29'}`. */
function parseEscape(cursor: Cursor): Expression {
  cursor.expect('{');
  const { value: word } = cursor.next();
  const inner = cursor.nested(() => parseExpression(cursor));
  cursor.expect('}');
  const type = Object.hasOwn(ESCAPED_TYPES, word) ? ESCAPED_TYPES[word] : undefined;
  if (type && inner.kind === 'string') return { kind: 'temporal', type, text: inner.value };
  return word.toLowerCase() === 'fn' && inner.kind !== 'string' ? inner : decline('this ODBC escape is not supported');
}

/** BI tools convert to the session's zone by naming it. */
function acceptTimeZone(cursor: Cursor): boolean {
  const reference = readReference(
    [0, 1, 2].map((ahead) => cursor.peek(ahead)),
    0,
  )!;
  if (reference.name !== 'time_zone' || reference.global) return false;
  for (let i = 0; i < reference.length; i++) cursor.next();
  return true;
}

function parseColumn(cursor: Cursor): Expression {
  const [name, table = null, database = null] = parseQualifiedName(cursor, 3);
  if (table !== null && cursor.sees('(')) decline(`the stored function ${table}.${name} is not supported`);
  const column: ColumnReference = { kind: 'column', database, table, name };
  if (cursor.mariadb || !(cursor.sees('->') || cursor.sees('->>'))) return column;
  const unquotes = cursor.next().key === '->>';
  const part = call('json_extract', [column, cursor.peek().kind === 'string' ? parseLiteral(cursor)! : cursor.fail()]);
  return unquotes ? call('json_unquote', [part]) : part;
}

function parseCase(cursor: Cursor): Case {
  const operand = cursor.sees('WHEN') ? null : parseExpression(cursor);
  const branches = [];
  do {
    cursor.expect('WHEN');
    const when = parseExpression(cursor);
    cursor.expect('THEN');
    branches.push({ when, result: parseExpression(cursor) });
  } while (cursor.sees('WHEN'));
  const otherwise = cursor.accept('ELSE') ? parseExpression(cursor) : null;
  cursor.expect('END');
  return { kind: 'case', operand, branches, otherwise };
}
