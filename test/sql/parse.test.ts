import { describe, expect, test } from '@jest/globals';
import type { SyntaxOptions } from '../../sql/syntax/options.js';
import { parseQuery } from '../../sql/syntax/parse.js';
import type { QueryBody, TableExpression } from '../../sql/syntax/tree.js';
import { itemsOf, selectOf } from './select-items.js';

const MYSQL: SyntaxOptions = { sqlMode: '', dialect: { flavor: 'mysql', version: 80402 } };

const parse = (sql: string, sqlMode = '') => parseQuery(sql, { ...MYSQL, sqlMode });

function outlineTables(table: TableExpression): string {
  if (table.kind !== 'join') return table.kind === 'table' ? table.name : `[${table.alias}]`;
  const condition = table.on ? ' on' : table.using ? ' using' : table.natural ? ' natural' : '';
  return `(${outlineTables(table.left)} ${table.type} ${outlineTables(table.right)}${condition})`;
}

function outline(body: QueryBody): string {
  if (body.kind === 'select') return outlineTables(body.from!);
  if (body.kind === 'query') return `{${outline(body.body)}${body.limit ? ` limit ${body.limit.count}` : ''}}`;
  return `(${outline(body.left)} ${body.operator}${body.all ? ' all' : ''} ${outline(body.right)})`;
}

test.each([
  ['a, b JOIN c ON 1', '(a inner (b inner c on))'],
  ['a JOIN b LEFT JOIN c ON 1', '((a inner b) left c on)'],
  ['a CROSS JOIN b RIGHT OUTER JOIN c USING (x)', '((a inner b) right c using)'],
  ['a LEFT JOIN b JOIN c ON 1 ON 2', '(a left (b inner c on) on)'],
  ['a JOIN b NATURAL LEFT JOIN c', '((a inner b) left c natural)'],
  ['a JOIN (b, c) JOIN d ON 1', '((a inner (b inner c)) inner d on)'],
  ['((SELECT 1) x JOIN b USE INDEX FOR JOIN (PRIMARY, i))', '([x] inner b)'],
  ['((SELECT 1) UNION (SELECT 2)) x', '[x]'],
])('FROM %s groups as %s', (tables, expected) => {
  expect(outlineTables(selectOf(parse(`SELECT * FROM ${tables}`)).from!)).toBe(expected);
});

test.each([
  ['@a UNION ALL @b INTERSECT @c EXCEPT @d', '{((a union all (b intersect c)) except d)}'],
  ['@a UNION DISTINCT @b LIMIT 2, 1;', '{(a union b) limit 1}'],
  ['(@a LIMIT 1) UNION ((@b))', '{({a limit 1} union b)}'],
  ['((@a LIMIT 1 OFFSET 2))', '{a limit 1}'],
  ['(@a LIMIT 2) LIMIT 1', '{{a limit 2} limit 1}'],
])('%s groups as %s', (shorthand, expected) => {
  expect(outline(parse(shorthand.replaceAll('@', 'SELECT * FROM ')))).toBe(expected);
});

test.each([
  ['((SELECT 1) + 2)', { kind: 'binary', left: { kind: 'subquery' } }],
  ['(((SELECT 1)) UNION SELECT 2)', { kind: 'subquery', query: { body: { kind: 'setOperation' } } }],
  ['a IN ((SELECT 1))', { kind: 'inSubquery' }],
  ['a NOT IN ((SELECT 1), 2)', { kind: 'inList', negated: true }],
  ['a != SOME (SELECT 1)', { kind: 'quantified', operator: '<>', quantifier: 'any' }],
  ['COUNT(DISTINCT a, b)', { name: 'count', distinct: true, args: [{ name: 'a' }, { name: 'b' }] }],
  ["TRIM(LEADING 'x' FROM a)", { name: 'ltrim', args: [{ name: 'a' }, { value: 'x' }] }],
  ['CAST(a AS DECIMAL(7))', { target: { kind: 'decimal', precision: 7, scale: 0 } }],
  ['d.t.order', { kind: 'column', database: 'd', table: 't', name: 'order' }],
  ['0xABC', { notation: '0x', hex: '0abc' }],
  ["_latin1 b'100000001'", { notation: 'bit', hex: '0101', charset: 'latin1' }],
  [String.raw`'it''s\n' "\%"`, { value: "it's\n\\%" }],
])('%s has the tree that it should', (sql, expected) => {
  expect(itemsOf(parse(`SELECT ${sql}`))[0]!.expression).toMatchObject(expected);
});

test('sql_mode decides what quotes and backslashes mean', () => {
  const items = itemsOf(parse(String.raw`SELECT "a", 'b\'`, 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'));
  expect(items.map((item) => item.expression)).toMatchObject([{ kind: 'column' }, { value: 'b\\' }]);
});

test('the hint and the options of a SELECT are kept', () => {
  expect(selectOf(parse('SELECT /*+ PARALLEL(4) */ SQL_NO_CACHE DISTINCT d.t.* FROM t'))).toMatchObject({
    hint: ' PARALLEL(4) ',
    distinct: true,
    items: [{ kind: 'allColumns', database: 'd', table: 't' }],
  });
});

describe('huge statements', () => {
  const MANY = 20_000;

  test.each(['(', 'NOT ', '- ', '1 + ', 'ABS(', '(SELECT ', '1 BETWEEN 1 AND ', '1 UNION SELECT ', '1 = '])(
    'are declined when %p repeats',
    (piece) => expect(() => parse(`SELECT ${piece.repeat(MANY)} 1`)).toThrow('nested too deeply'),
  );

  test('are declined when short chains add up to a deep tree', () => {
    const chain = `${' + 1'.repeat(50)})`;
    expect(() => parse(`SELECT ${'('.repeat(20)}1${chain.repeat(20)}`)).toThrow('nested too deeply');
    expect(() => parse(`SELECT 1 FROM t${' JOIN t ON 1'.repeat(MANY)}`)).toThrow('nested too deeply');
  });

  test('are read when they are only long', () => {
    const { where } = selectOf(parse(`SELECT 1 WHERE ${'a + 1 = 2 OR '.repeat(MANY)} a IN (${'1, '.repeat(MANY)} 1)`));
    expect(where).toHaveProperty('operands.length', MANY + 1);
    expect(where).toHaveProperty(['operands', MANY, 'list', 'length'], MANY + 1);
  });
});
