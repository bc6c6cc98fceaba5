import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import { parseExpression } from './expressions.js';
import { parseName, parseNameList, parseQualifiedName, seesName } from './names.js';
import { parseSubquery, seesSubquery } from './queries.js';
import type { DerivedTable, Join, TableExpression, TableReference } from './tree.js';

/** A join that has yet to be given its left side. */
type JoinStep = Omit<Join, 'left'>;
type JoinOperator = Omit<JoinStep, 'right'>;

const CROSS_JOIN: JoinOperator = {
  kind: 'join',
  type: 'inner',
  on: null,
  using: null,
  natural: false,
  straight: false,
};

/** A comma binds more loosely than JOIN, so in `a, b JOIN c ON ...` the condition cannot see `a`. */
export function parseTables(cursor: Cursor): TableExpression {
  let left = parseJoined(cursor);
  while (cursor.accept(',')) {
    cursor.deepen();
    left = { ...CROSS_JOIN, left, right: parseJoined(cursor) };
  }
  return left;
}

function parseJoined(cursor: Cursor): TableExpression {
  return cursor.nested(() => applySteps(parseTable(cursor), parseSteps(cursor)));
}

function applySteps(first: TableExpression, steps: readonly JoinStep[]): TableExpression {
  return steps.reduce((left: TableExpression, step) => ({ ...step, left }), first);
}

/** Joins group from the left, except that a late condition closes a group: `a JOIN b JOIN c ON x ON y`. */
function parseSteps(cursor: Cursor): JoinStep[] {
  const steps: JoinStep[] = [];
  for (let operator; (operator = parseOperator(cursor));) {
    cursor.deepen();
    const table = parseTable(cursor);
    const following = operator.natural ? [] : cursor.nested(() => parseSteps(cursor));
    const condition = operator.natural ? undefined : parseCondition(cursor);
    if (condition) steps.push({ ...operator, ...condition, right: applySteps(table, following) });
    else if (operator.natural || operator.type === 'inner') steps.push({ ...operator, right: table }, ...following);
    else cursor.fail();
  }
  return steps;
}

function parseOperator(cursor: Cursor): JoinOperator | undefined {
  if (cursor.accept('STRAIGHT_JOIN')) return { ...CROSS_JOIN, straight: true };
  const natural = cursor.accept('NATURAL');
  const type = cursor.accept('LEFT') ? 'left' : cursor.accept('RIGHT') ? 'right' : 'inner';
  if (type !== 'inner') cursor.accept('OUTER');
  else if (natural) cursor.accept('INNER');
  else if (!cursor.acceptAny('INNER', 'CROSS') && !cursor.sees('JOIN')) return undefined;
  cursor.expect('JOIN');
  return { ...CROSS_JOIN, type, natural };
}

function parseCondition(cursor: Cursor): Pick<Join, 'on'> | Pick<Join, 'using'> | undefined {
  if (cursor.accept('ON')) return { on: parseExpression(cursor) };
  return cursor.accept('USING') ? { using: parseNameList(cursor) } : undefined;
}

function parseTable(cursor: Cursor): TableExpression {
  if (cursor.sees('{')) decline('ODBC escapes are not supported');
  if (cursor.sees('JSON_TABLE', '(')) decline('JSON_TABLE is not supported');
  const lateral = !cursor.mariadb && cursor.accept('LATERAL');
  if (lateral || seesSubquery(cursor)) return parseDerivedTable(cursor, lateral);
  return cursor.sees('(') ? cursor.parenthesized(parseTables) : parseTableReference(cursor);
}

function parseAlias(cursor: Cursor): string | null {
  cursor.refuse('PARTITION', 'FOR SYSTEM_TIME');
  if (cursor.accept('AS') || (cursor.mariadb && cursor.accept('='))) return parseName(cursor);
  return seesName(cursor) && !cursor.sees('WINDOW') ? parseName(cursor) : null;
}

function parseDerivedTable(cursor: Cursor, lateral: boolean): DerivedTable {
  const query = parseSubquery(cursor);
  const alias = parseAlias(cursor) ?? cursor.fail();
  const { version } = cursor.options.dialect;
  const hasColumns = cursor.sees('(') && (!cursor.mariadb || version >= 110700);
  return { kind: 'derived', lateral, query, alias, columns: hasColumns ? parseNameList(cursor) : null };
}

function parseTableReference(cursor: Cursor): TableReference {
  const [name, database = null] = parseQualifiedName(cursor, 2);
  const alias = parseAlias(cursor);
  while (cursor.acceptAny('USE', 'FORCE', 'IGNORE')) skipIndexHint(cursor);
  cursor.refuse('TABLESAMPLE');
  return { kind: 'table', database, name, alias };
}

/** The mirror has no indexes to choose from. */
function skipIndexHint(cursor: Cursor): void {
  const mayBeEmpty = cursor.peek(-1).key === 'USE';
  if (!cursor.acceptAny('INDEX', 'KEY')) cursor.fail();
  if (cursor.accept('FOR') && !cursor.accept('JOIN')) {
    if (!cursor.acceptAny('ORDER', 'GROUP')) cursor.fail();
    cursor.expect('BY');
  }
  if (mayBeEmpty && cursor.accept('(', ')')) return;
  cursor.parenthesized(() => cursor.list(() => cursor.accept('PRIMARY') || parseName(cursor)));
}
