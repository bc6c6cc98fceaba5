import { decline } from '../errors.js';
import { parseArithmetic } from './arithmetic.js';
import { call } from './calls.js';
import { parseCast, parseConvert, parseTarget } from './casts.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expressions.js';
import { parseInterval, parseSimpleTimeUnit, parseTimeUnit } from './intervals.js';
import { parseInnerLimit, parseOrderBy } from './queries.js';
import type { Expression } from './tree.js';

/** Reads what is between a function's parentheses. `name` is in lower case. */
type ArgumentSyntax = (cursor: Cursor, name: string) => Expression;

const TAKES_DISTINCT = new Set(['avg', 'count', 'max', 'min', 'sum']);

function parseAfter(cursor: Cursor, key: string): Expression {
  cursor.expect(key);
  return parseExpression(cursor);
}

const parseAggregate: ArgumentSyntax = (cursor, name) => {
  const distinct = TAKES_DISTINCT.has(name) && cursor.acceptAny('DISTINCT', 'DISTINCTROW');
  if (distinct && name === 'count') return { ...call(name, parseExpressions(cursor)), distinct };
  cursor.accept('ALL');
  if (name === 'count' && cursor.accept('*')) return { ...call(name, []), star: true };
  return { ...call(name, [parseExpression(cursor)]), distinct };
};

const parseGroupConcat: ArgumentSyntax = (cursor, name) => {
  const distinct = cursor.accept('DISTINCT');
  const args = parseExpressions(cursor);
  const orderBy = parseOrderBy(cursor);
  const separated = cursor.accept('SEPARATOR');
  if (separated && cursor.peek().kind !== 'string') decline('a SEPARATOR that is not a plain string');
  const separator = separated ? cursor.next().value : ',';
  return { ...call(name, args), distinct, orderBy, separator, ...parseInnerLimit(cursor) };
};

const parseArrayAggregate: ArgumentSyntax = (cursor, name) => {
  if (!cursor.mariadb) return parseAggregate(cursor, name);
  const distinct = cursor.accept('DISTINCT');
  const args = parseExpressions(cursor);
  const orderBy = parseOrderBy(cursor);
  return { ...call(name, args), distinct, orderBy, ...parseInnerLimit(cursor) };
};

const parseSubstring: ArgumentSyntax = (cursor) => {
  const text = parseExpression(cursor);
  const [beforeStart, beforeLength] = cursor.sees('FROM') ? ['FROM', 'FOR'] : [',', ','];
  const args = [text, parseAfter(cursor, beforeStart)];
  if (cursor.accept(beforeLength)) args.push(parseExpression(cursor));
  return call('substring', args);
};

const parseTrim: ArgumentSyntax = (cursor) => {
  const name = cursor.sees('LEADING') ? 'ltrim' : cursor.sees('TRAILING') ? 'rtrim' : 'trim';
  const hasSide = cursor.acceptAny('LEADING', 'TRAILING', 'BOTH');
  if (hasSide && cursor.accept('FROM')) return call(name, [parseExpression(cursor)]);
  const first = parseExpression(cursor);
  return call(name, hasSide || cursor.sees('FROM') ? [parseAfter(cursor, 'FROM'), first] : [first]);
};

const parsePosition: ArgumentSyntax = (cursor) => call('locate', [parseArithmetic(cursor), parseAfter(cursor, 'IN')]);

const parseExtract: ArgumentSyntax = (cursor) => {
  return { kind: 'extract', unit: parseTimeUnit(cursor), operand: parseAfter(cursor, 'FROM') };
};

const parseDateShift: ArgumentSyntax = (cursor, name) => {
  const date = parseExpression(cursor);
  cursor.expect(',');
  const operator = name.includes('add') ? '+' : '-';
  if (cursor.sees('INTERVAL') || name.startsWith('date_')) {
    return { kind: 'dateArithmetic', operator, date, ...parseInterval(cursor) };
  }
  return { kind: 'dateArithmetic', operator, date, amount: parseExpression(cursor), unit: 'day' };
};

const parseTimestampAdd: ArgumentSyntax = (cursor) => {
  const unit = parseSimpleTimeUnit(cursor);
  const amount = parseAfter(cursor, ',');
  return { kind: 'dateArithmetic', operator: '+', date: parseAfter(cursor, ','), amount, unit };
};

const parseTimestampDiff: ArgumentSyntax = (cursor, name) => {
  const unit: Expression = { kind: 'string', value: parseSimpleTimeUnit(cursor), charset: null };
  return call(name, [unit, parseAfter(cursor, ','), parseAfter(cursor, ',')]);
};

const parseGetFormat: ArgumentSyntax = (cursor, name) => {
  const kind = ['DATE', 'TIME', 'DATETIME', 'TIMESTAMP'].find((key) => cursor.accept(key)) ?? cursor.fail();
  const value = kind === 'TIMESTAMP' ? 'datetime' : kind.toLowerCase();
  return call(name, [{ kind: 'string', value, charset: null }, parseAfter(cursor, ',')]);
};

const parseMod: ArgumentSyntax = (cursor) => {
  return { kind: 'binary', operator: '%', left: parseExpression(cursor), right: parseAfter(cursor, ',') };
};

/** The type after RETURNING becomes a third argument, which is cast to it. */
const parseJsonValue: ArgumentSyntax = (cursor, name) => {
  const args = parseExpressions(cursor);
  if (cursor.mariadb || args.length !== 2 || !cursor.accept('RETURNING')) return call(name, args);
  const sample: Expression = { kind: 'cast', operand: { kind: 'number', text: '0' }, target: parseTarget(cursor) };
  return call('json_value returning', [...args, sample]);
};

const parseRow: ArgumentSyntax = (cursor) => {
  const first = parseExpression(cursor);
  cursor.expect(',');
  return { kind: 'row', items: [first, ...parseExpressions(cursor)] };
};

const SYNTAXES: readonly (readonly [names: string, syntax: ArgumentSyntax])[] = [
  ['AVG BIT_AND BIT_OR BIT_XOR COUNT MAX MIN SUM', parseAggregate],
  ['STD STDDEV STDDEV_POP STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP', parseAggregate],
  ['GROUP_CONCAT', parseGroupConcat],
  ['JSON_ARRAYAGG', parseArrayAggregate],
  ['JSON_VALUE', parseJsonValue],
  ['CAST', parseCast],
  ['CONVERT', parseConvert],
  ['SUBSTRING SUBSTR MID', parseSubstring],
  ['TRIM', parseTrim],
  ['POSITION', parsePosition],
  ['EXTRACT', parseExtract],
  ['DATE_ADD DATE_SUB ADDDATE SUBDATE', parseDateShift],
  ['TIMESTAMPADD', parseTimestampAdd],
  ['TIMESTAMPDIFF', parseTimestampDiff],
  ['GET_FORMAT', parseGetFormat],
  ['MOD', parseMod],
  ['ROW', parseRow],
];

const SYNTAX_BY_NAME = new Map(SYNTAXES.flatMap(([names, syntax]) => names.split(' ').map((name) => [name, syntax])));

/** Undefined for a function, named in upper case, whose arguments are a plain list. */
export function specialSyntaxOf(key: string): ArgumentSyntax | undefined {
  return SYNTAX_BY_NAME.get(key);
}
