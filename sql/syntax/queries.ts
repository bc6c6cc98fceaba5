import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import { parseExpression } from './expressions.js';
import { parseCount } from './literals.js';
import { parseName, parseNameList } from './names.js';
import { parseSelect } from './select.js';
import type { CommonTable, Limit, Ordering, Query, QueryBody, SetOperation } from './tree.js';
import { parseValues } from './values.js';

const STARTS_QUERY = new Set(['SELECT', 'WITH', 'VALUES', 'TABLE']);
const CONTINUES_QUERY = new Set([')', 'UNION', 'INTERSECT', 'EXCEPT', 'ORDER', 'LIMIT', 'OFFSET', 'FETCH']);

/** Tells `((SELECT 1) UNION (SELECT 2))` from `((SELECT 1) + 2)` by what follows each inner parenthesis. */
export function seesSubquery(cursor: Cursor): boolean {
  let open = 0;
  while (cursor.peek(open).key === '(') cursor.checkRoomFor(++open);
  if (open === 0 || !STARTS_QUERY.has(cursor.peek(open).key)) return false;
  for (let ahead = open, depth = open; open > 1 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = cursor.peek(ahead);
    if (key === '(') depth++;
    if (key !== ')' || --depth >= open) continue;
    if (!CONTINUES_QUERY.has(cursor.peek(ahead + 1).key)) return false;
    open = depth;
  }
  return true;
}

export function parseSubquery(cursor: Cursor): Query {
  return cursor.nested(() => cursor.parenthesized(parseQueryExpression));
}

function isBare(query: Query): boolean {
  return query.ctes.length === 0 && query.orderBy.length === 0 && query.limit === null;
}

export function parseQueryExpression(cursor: Cursor): Query {
  const recursive = cursor.accept('WITH', 'RECURSIVE');
  const ctes = recursive || cursor.accept('WITH') ? cursor.list(() => parseCommonTable(cursor, recursive)) : [];
  const isParenthesized = cursor.sees('(');
  const body = parseUnions(cursor);
  const query: Query = { kind: 'query', ctes, body, orderBy: parseOrderBy(cursor), limit: parseLimit(cursor) };
  cursor.refuse('FOR UPDATE', 'FOR SHARE', 'LOCK IN SHARE MODE', 'INTO', 'PROCEDURE');
  if (cursor.mariadb) cursor.refuse('ROWS EXAMINED');
  const isComputed = ({ expression: { kind } }: Ordering): boolean => kind !== 'column' && kind !== 'number';
  if (!cursor.mariadb && isParenthesized && body.kind === 'select' && query.orderBy.some(isComputed))
    decline('an expression orders a SELECT in parentheses');
  return body.kind === 'query' && isBare(query) ? body : query;
}

function parseCommonTable(cursor: Cursor, recursive: boolean): CommonTable {
  const name = parseName(cursor);
  const columns = cursor.sees('(') ? parseNameList(cursor) : null;
  cursor.expect('AS');
  const query = parseSubquery(cursor);
  cursor.refuse('CYCLE');
  return { name, columns, query, recursive };
}

function parseSetOperations(
  cursor: Cursor,
  operators: readonly SetOperation['operator'][],
  parseSide: (cursor: Cursor) => QueryBody,
): QueryBody {
  let left = parseSide(cursor);
  for (let operator; (operator = operators.find((name) => cursor.accept(name.toUpperCase())));) {
    cursor.deepen();
    const all = !cursor.accept('DISTINCT') && cursor.accept('ALL');
    left = { kind: 'setOperation', operator, all, left, right: cursor.nested(() => parseSide(cursor)) };
  }
  return left;
}

/** INTERSECT binds more strongly than UNION and EXCEPT. */
function parseUnions(cursor: Cursor): QueryBody {
  return parseSetOperations(cursor, ['union', 'except'], () => parseSetOperations(cursor, ['intersect'], parseTerm));
}

function parseTerm(cursor: Cursor): QueryBody {
  if (!cursor.mariadb && cursor.sees('VALUES') && cursor.peek(-1).key === '(') return parseValues(cursor);
  cursor.refuse('VALUES', 'TABLE');
  if (!cursor.sees('(')) return parseSelect(cursor);
  const query = parseSubquery(cursor);
  return isBare(query) ? query.body : query;
}

export function parseOrderBy(cursor: Cursor): Ordering[] {
  if (!cursor.accept('ORDER')) return [];
  cursor.expect('BY');
  return cursor.list(() => ({
    expression: parseExpression(cursor),
    descending: !cursor.accept('ASC') && cursor.accept('DESC'),
  }));
}

function parseLimitValue(cursor: Cursor): number {
  if (cursor.sees('?')) decline('parameters are not supported');
  cursor.refuse('ROWS EXAMINED');
  return parseCount(cursor);
}

function parseFetch(cursor: Cursor): Limit | null {
  if (!cursor.sees('OFFSET') && !cursor.sees('FETCH')) return null;
  const offset = cursor.accept('OFFSET') ? parseLimitValue(cursor) : undefined;
  if (offset !== undefined && !cursor.acceptAny('ROW', 'ROWS')) cursor.fail();
  if (!cursor.accept('FETCH')) decline('OFFSET without FETCH is not supported');
  if (!cursor.acceptAny('FIRST', 'NEXT')) cursor.fail();
  const count = cursor.sees('ROW') || cursor.sees('ROWS') ? 1 : parseLimitValue(cursor);
  if (!cursor.acceptAny('ROW', 'ROWS')) cursor.fail();
  cursor.refuse('WITH TIES');
  cursor.expect('ONLY');
  return { offset: offset ?? 0, count };
}

function parseLimit(cursor: Cursor): Limit | null {
  if (!cursor.accept('LIMIT')) return cursor.mariadb ? parseFetch(cursor) : null;
  const first = parseLimitValue(cursor);
  if (cursor.accept(',')) return { offset: first, count: parseLimitValue(cursor) };
  return { count: first, offset: cursor.accept('OFFSET') ? parseLimitValue(cursor) : 0 };
}

/** MariaDB's, at the end of an aggregate's arguments. */
export function parseInnerLimit(cursor: Cursor): { limit?: Limit } {
  return cursor.mariadb && cursor.sees('LIMIT') ? { limit: parseLimit(cursor)! } : {};
}
