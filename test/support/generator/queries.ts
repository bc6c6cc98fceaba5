import type { Dice } from '../dice.js';
import { Expressions, OverGroups, type Slot } from './expressions.js';
import type { Table } from './schema.js';

/**
 * A query's shape, with slots for expressions: `{A.bool}` is over the table `a`, `{AB.bool}` over `a` and `b`. Each has
 * one right answer: sort keys end in a unique one, and strings that only collate alike never stand for their group.
 */
const SHAPES = [
  'SELECT a.id FROM {a} WHERE {A.bool}',
  'SELECT a.id, b.id, {AB.any} FROM {a} {join} {b} ON a.k = b.k AND {AB.bool}',
  'SELECT a.id, b.id FROM {a} {join} {b} ON {A.key} = {B.key} WHERE {AB.bool} OR b.id IS NULL',
  'SELECT a.id, b.id, c.id FROM {a} {join} {b} ON a.k = b.k {join} {c} ON c.k {cmp} b.k AND {AB.bool}',
  'SELECT a.id, d.v, d.one FROM {a} LEFT JOIN (SELECT b.k, COALESCE({B.exact}, 5) AS v, 1 AS one FROM {b} WHERE {B.bool}) d ON d.k = a.k',
  'SELECT a.k, {A.aggregate}, {A.aggregate} FROM {a} GROUP BY a.k{rollup}',
  'SELECT {A.aggregate}, {A.aggregate} FROM {a} WHERE {A.bool}',
  'SELECT MIN(a.id), COUNT(*), {A.aggregate} FROM {a} GROUP BY {A.key} HAVING COUNT(*) {cmp} 2',
  'SELECT a.k, b.k, {AB.aggregate} FROM {a} {join} {b} ON a.id {cmp} b.id GROUP BY a.k, b.k',
  'SELECT COUNT(*) FROM (SELECT DISTINCT {A.key} AS x, a.k FROM {a}) d',
  'SELECT a.id FROM {a} ORDER BY {A.key} {direction}, a.id LIMIT 7 OFFSET 1',
  'SELECT a.id FROM {a} WHERE {not}EXISTS (SELECT 1 FROM {b} WHERE b.k {cmp} a.k AND {AB.bool})',
  'SELECT a.id FROM {a} WHERE {A.key} {not}IN (SELECT {B.key} FROM {b} WHERE {B.bool})',
  'SELECT a.id, a.k {cmp} {quantifier} (SELECT b.k FROM {b} WHERE {AB.bool}) FROM {a}',
  'SELECT a.id, (SELECT {B.aggregate} FROM {b} WHERE b.k {cmp} a.k) FROM {a}',
  'SELECT a.id, (SELECT {B.key} FROM {b} WHERE b.k = a.k ORDER BY b.id {direction} LIMIT 1) FROM {a}',
  'SELECT a.k, {A.exact} FROM {a} WHERE {A.bool} {set} SELECT b.k, {B.exact} FROM {b}',
  'SELECT {A.key} FROM {a} UNION ALL SELECT {B.key} FROM {b}',
  'WITH w AS (SELECT a.k, COUNT(*) AS n FROM {a} WHERE {A.bool} GROUP BY a.k) SELECT x.k, y.n FROM w x {join} w y ON x.n {cmp} y.k',
  'SELECT a.id, {ranking} OVER (PARTITION BY a.k ORDER BY {A.key} {direction}) FROM {a}',
  'SELECT a.id, {A.windowed} OVER (PARTITION BY a.k ORDER BY a.id {direction} {frame}) FROM {a}',
  'SELECT a.id, {offset}({A.key}) OVER (ORDER BY a.k, a.id) FROM {a}',
  'SELECT a.id, {A.json} FROM {a}',
  'SELECT JSON_ARRAY(d.v, d.j) FROM (SELECT {A.any} AS v, {A.json} AS j FROM {a}{limit}) d',
  'SELECT a.id, JSON_ARRAYAGG({A.any}), JSON_OBJECTAGG(a.id, {A.key}) FROM {a} GROUP BY a.id',
  'SELECT a.k, b.k, COUNT(*), {AB.aggregate} FROM {a} {join} {b} ON a.id = b.k GROUP BY a.k, b.k WITH ROLLUP',
  'SELECT a.k, a.id, {A.aggregate} FROM {a} WHERE {A.bool} GROUP BY a.k, a.id WITH ROLLUP HAVING COUNT(*) {cmp} 1',
  'SELECT {distinct}COALESCE(a.k, -1), a.k IS NULL, COUNT(*) FROM {a} GROUP BY a.k, a.id WITH ROLLUP',
  'SELECT d.k, SUM(d.n) FROM (SELECT a.k, a.id, COUNT(*) AS n FROM {a} GROUP BY a.k, a.id WITH ROLLUP) d WHERE d.id IS {not}NULL GROUP BY d.k',
  'SELECT a.k, SUM({A.exact} / {divisor}), AVG({A.exact} / {divisor}), MAX({A.exact} / {divisor}) / 3 FROM {a} GROUP BY a.k',
  'SELECT {A.any}, COUNT(*) FROM {a} JOIN {b} ON b.k = a.k GROUP BY a.id + 1',
  'SELECT {distinct}{group} AS g, {A.report} AS r, {other} FROM {a}{joined} GROUP BY g{ordered}',
  'SELECT a.k, {A.report}, COUNT(*) OVER () FROM {a}{joined} GROUP BY a.k',
  'SELECT {group} AS g, {A.overall} FROM {a} GROUP BY g',
  'SELECT {A.overall} FROM {a}',
  'SELECT a.id, {A.trend} AS r, {beside} FROM {a}{joined}',
  'SELECT a.id, (a.k, {A.key}) {cmp} (SELECT b.k, {B.key} FROM {b} WHERE b.id {cmp} a.id ORDER BY b.id LIMIT 1) AS paired FROM {a}',
  'SELECT a.id AS paired FROM {a} WHERE {not}({A.key}, a.k) {cmp} (SELECT {B.key}, b.k FROM {b} WHERE b.id = 3)',
  'SELECT a.id AS paired FROM {a} WHERE (SELECT {B.windowed}, MIN(b.k) FROM {b} WHERE b.k = a.k) {cmp} ({A.exact}, a.k)',
  'SELECT a.k, (SELECT COUNT(*) FROM {b} WHERE {B.key} {cmp} {extreme}({A.key})) AS reaching FROM {a} GROUP BY a.k{keyOrder}',
  'SELECT a.k AS reaching FROM {a} GROUP BY a.k HAVING {not}EXISTS (SELECT 1 FROM {b} WHERE {B.exact} {cmp} {A.windowed})',
  'SELECT a.id, {A.any} AS named, (SELECT named FROM {b} WHERE b.id = a.k) FROM {a}{joined}',
  'SELECT a.k % 3 AS named, COUNT(*), (SELECT {B.aggregate} FROM {b} WHERE b.k {cmp} named) FROM {a}{joined} GROUP BY named',
  'SELECT a.id, (SELECT SUM((SELECT COUNT(*) FROM {c} WHERE c.k {cmp} b.k OR {AC.bool})) FROM {b} WHERE b.k {cmp} a.k) AS nested FROM {a}',
  'SELECT a.id AS nested FROM {a} WHERE {not}EXISTS (SELECT 1 FROM {b} WHERE b.k = a.k AND b.id {not}IN (SELECT c.k FROM {c} WHERE c.id {cmp} a.id AND {BC.bool} GROUP BY c.k))',
  'SELECT a.id, {A.key} AS named FROM {a}{joined} ORDER BY (SELECT COUNT(*) FROM {b} WHERE {B.key} {cmp} named), a.id LIMIT 9',
  'SELECT a.k % 3 AS named, COUNT(*) FROM {a}{joined} GROUP BY named HAVING COUNT(*) {cmp} (SELECT COUNT(*) FROM {b} WHERE b.k {cmp} named)',
  'SELECT a.id, b.id AS latest FROM {a} LEFT JOIN {b} ON b.k = a.k AND {not}EXISTS (SELECT 1 FROM {c} WHERE c.k {cmp} a.k AND {BC.bool})',
  'WITH RECURSIVE r AS (SELECT 1 AS step, {A.key} AS v FROM {a} UNION ALL SELECT step + 1, {B.key} FROM r JOIN {b} ON b.id = step WHERE step < 3) SELECT * FROM r',
  'SELECT GROUP_CONCAT(d.v) AS listed FROM (SELECT {A.key} AS v FROM {a} ORDER BY {A.exact} {direction}, a.id LIMIT 9) d',
];

const MYSQL_SHAPES = [
  'SELECT a.id, d.id, d.v FROM {a} {lateral} (SELECT b.id, {AB.any} AS v FROM {b} WHERE b.k {cmp} a.k AND {AB.bool}) d ON d.id <> 2',
  'SELECT a.id, d.v FROM {a} {lateral} (SELECT {B.key} AS v FROM {b} WHERE b.k {cmp} a.k ORDER BY b.id {direction} LIMIT 2) d ON TRUE',
  'SELECT a.id, d.n, d.v FROM {a} {lateral} (SELECT COUNT(*) AS n, {B.aggregate} AS v FROM {b} WHERE b.k {cmp} a.k) d ON d.n {cmp} 1',
  'SELECT a.id, d.k, d.n FROM {a} {lateral} (SELECT b.k, COUNT(*) + a.id AS n FROM {b} WHERE b.id {cmp} a.id GROUP BY b.k) d ON TRUE',
  'SELECT a.k, GROUPING(a.k, a.id), RANK() OVER (ORDER BY a.k, a.id) FROM {a} GROUP BY a.k, a.id WITH ROLLUP',
  'SELECT a.id, d.listed FROM {a} {lateral} (SELECT JSON_ARRAYAGG(e.id) AS listed FROM (SELECT b.id FROM {b} WHERE b.k {cmp} a.k ORDER BY {B.key} {direction}, b.id LIMIT 3) e) d ON TRUE',
  'SELECT a.id, d.n, d.v AS listed FROM {a} {lateral} (SELECT COUNT(*) AS n, {B.aggregate} AS v FROM {b} WHERE b.k {cmp} a.k) d ON TRUE',
];

const MARIADB_SHAPES = [
  'SELECT a.k, GROUP_CONCAT({A.key} ORDER BY a.id {direction} LIMIT 2) AS listed FROM {a} GROUP BY a.k',
];

const CHOICES: Record<string, readonly string[] | undefined> = {
  join: ['JOIN', 'LEFT JOIN', 'RIGHT JOIN'],
  cmp: ['=', '=', '<', '>=', '<>'],
  lateral: ['JOIN LATERAL', 'LEFT JOIN LATERAL'],
  limit: ['', ' LIMIT 99'],
  distinct: ['', 'DISTINCT '],
  divisor: ['100', '8', '10000', '3'],
  group: ['a.id', 'a.k', 'a.k + 0', 'a.c1'],
  other: ['COUNT(*)', 'COUNT(*)', 'COUNT(DISTINCT a.c0)'],
  beside: ['1', 'RANK() OVER (ORDER BY a.c1)'],
  joined: ['', ' WHERE a.k = 1', ' JOIN t0 z ON z.id = a.k'],
  ordered: ['', ' ORDER BY g DESC', ' ORDER BY r, g'],
  extreme: ['MIN', 'MAX'],
  keyOrder: ['', ' ORDER BY 2, 1'],
  not: ['', 'NOT '],
  quantifier: ['ANY', 'ALL'],
  direction: ['ASC', 'DESC'],
  rollup: ['', '', ' WITH ROLLUP'],
  set: ['UNION', 'UNION ALL', 'INTERSECT', 'EXCEPT'],
  ranking: ['RANK()', 'DENSE_RANK()', 'COUNT(*)', 'CUME_DIST()'],
  offset: ['LAG', 'LEAD', 'FIRST_VALUE'],
  frame: [
    '',
    'ROWS 2 PRECEDING',
    'ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING',
    'RANGE BETWEEN 3 PRECEDING AND 2 FOLLOWING',
  ],
};

/** What reports do with a mean, whose hidden digits the source may or may not have dropped. */
const USES = [
  '#',
  '100 * #',
  'ROUND(#, 2)',
  '# / 7',
  'COALESCE(#, 0)',
  '# > 2.3333',
  'IF(# > 5, #, 0)',
  'ROUND(LN(#), 3)',
];
const MEANS = ['AVG(#)', 'AVG(#)', 'SUM(# / 7)', 'AVG(# / 60)', 'MAX(# / 3)', 'SUM(#) / COUNT(*)'];

/** Half of the queries only compute one expression for each row. */
export function generateQuery(dice: Dice, tables: readonly Table[], isMysql: boolean): string {
  const aliased: Record<string, Table> = {
    a: dice.pick([tables[0]!, ...tables]),
    b: dice.pick(tables),
    c: dice.pick(tables),
  };
  const keyKind = dice.pick(['int', 'dec', 'text', 'date', 'time'] as const);
  const shape =
    dice.below(2) === 0
      ? 'SELECT a.id, {A.any} FROM {a}'
      : dice.pick([...SHAPES, ...(isMysql ? MYSQL_SHAPES : MARIADB_SHAPES)]);
  return shape.replace(/\{(?:([A-Z]+)\.)?(\w+)\}/g, (_, scope: string | undefined, name: string) => {
    if (!scope) return aliased[name] ? `${aliased[name].name} ${name}` : dice.pick(CHOICES[name]!);
    const aliases = scope.toLowerCase().split('');
    const named = Object.fromEntries(aliases.map((alias) => [alias, aliased[alias]!]));
    const expressions = new Expressions(dice, named);
    const exact = (): string => expressions.column(dice.pick(['int', 'dec']));
    const key = (): string => expressions.column(keyKind);
    const windowed = (): string => `${dice.pick(['SUM', 'AVG', 'MIN', 'MAX', 'COUNT'])}(${exact()})`;
    if (name === 'key' || name === 'exact' || name === 'windowed') return { key, exact, windowed }[name]();
    if (name === 'overall') return new OverGroups(dice, named).of('any', 1 + dice.below(2));
    if (name === 'report') return dice.pick(USES).replaceAll('#', dice.pick(MEANS).replace('#', exact));
    if (name === 'trend')
      return dice.pick(USES).replaceAll('#', `AVG(${exact()}) OVER (ORDER BY a.id ${dice.pick(CHOICES.frame!)})`);
    if (name !== 'aggregate') return expressions.of(name as Slot, 1 + dice.below(3));
    const ids = aliases.map((alias) => `${alias}.id`).join(', ');
    return dice.pick([
      windowed,
      windowed,
      () => `COUNT(DISTINCT ${key()})`,
      () => `SUM(DISTINCT ${exact()})`,
      () => `MAX(${expressions.column(dice.pick(['date', 'time', 'real']))})`,
      () => `SUM(${expressions.of('bool', 1)})`,
      () => `GROUP_CONCAT(${key()} ORDER BY ${ids})`,
    ])();
  });
}
