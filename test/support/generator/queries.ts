import type { Dice } from '../dice.js';
import { Expressions, OverGroups, type Slot } from './expressions.js';
import type { Table } from './schema.js';

/**
 * A query's shape, with slots for expressions: `{A.bool}` is over the table `a`, `{AB.bool}` over `a` and `b`. Each has
 * one right answer: sort keys end in a unique one, and strings that only collate alike never stand for their group.
 */
const SHAPES = [
  'SELECT a.id FROM {a} WHERE {A.bool}',
  'SELECT a.id FROM {a} WHERE {A.lookup}',
  'SELECT COUNT(*), MAX(a.id) FROM {a} WHERE {A.lookup} {connective} {A.lookup}',
  'SELECT a.id, b.id FROM {a} {join} {b} ON a.k = b.k AND {B.lookup}',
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
  'SELECT a.id, COALESCE({ranking} OVER (ORDER BY a.k), -1), {ranking} OVER (ORDER BY a.id) - a.k FROM {a}',
  'SELECT a.id, {A.windowed} OVER (PARTITION BY a.k ORDER BY a.id {direction} {frame}) FROM {a}',
  'SELECT a.id, {offset}({A.key}) OVER (ORDER BY a.k, a.id) FROM {a}',
  'SELECT a.id, {A.json} FROM {a}',
  'SELECT JSON_ARRAY(d.v, d.j) FROM (SELECT {A.any} AS v, {A.json} AS j FROM {a}{limit}) d',
  'SELECT a.id, JSON_ARRAYAGG({A.any}), JSON_OBJECTAGG(a.id, {A.key}) FROM {a} GROUP BY a.id',
  'SELECT a.k, b.k, COUNT(*), {AB.aggregate} FROM {a} {join} {b} ON a.id = b.k GROUP BY a.k, b.k WITH ROLLUP',
  'SELECT a.k, a.id, {A.aggregate} FROM {a} WHERE {A.bool} GROUP BY a.k, a.id WITH ROLLUP HAVING COUNT(*) {cmp} 1',
  'SELECT {distinct}COALESCE(a.k, -1), a.k IS NULL, COUNT(*) FROM {a} GROUP BY a.k, a.id WITH ROLLUP',
  'SELECT {nested}({total}, -1), {total} IS NULL, COUNT(*) FROM {a} GROUP BY a.id, a.k, a.k % 2 WITH ROLLUP',
  'SELECT a.id, a.k, COUNT(*) FROM {a} GROUP BY a.id, a.k WITH ROLLUP HAVING {totalled}',
  'SELECT d.k, SUM(d.n) FROM (SELECT a.k, a.id, COUNT(*) AS n FROM {a} GROUP BY a.k, a.id WITH ROLLUP) d WHERE d.id IS {not}NULL GROUP BY d.k',
  'SELECT a.k, SUM({A.exact} / {divisor}), AVG({A.exact} / {divisor}), MAX({A.exact} / {divisor}) / 3 FROM {a} GROUP BY a.k',
  'SELECT {A.any}, COUNT(*) FROM {a} JOIN {b} ON b.k = a.k GROUP BY a.id + 1',
  'SELECT {distinct}{group} AS g, {A.report} AS r, {other} FROM {a}{joined} GROUP BY g{ordered}',
  'SELECT a.k, {A.report}, COUNT(*) OVER () FROM {a}{joined} GROUP BY a.k',
  'SELECT {group} AS g, {A.overall} FROM {a} GROUP BY g',
  'SELECT {A.overall} FROM {a}',
  'SELECT a.id, {A.trend} AS r, {beside} FROM {a}{joined}',
  'SELECT a.id, COUNT(*) OVER ({window}), SUM(a.id) OVER ({window}), MAX(a.id) OVER ({window}), MIN(a.id) OVER ({window}) FROM {a}',
  // An expression's value can change on its way through each of these.
  'SELECT {A.num} FROM {a} UNION ALL SELECT {B.num} FROM {b}',
  'SELECT {A.any} FROM {a} UNION ALL SELECT {B.key} FROM {b}',
  'SELECT {A.report} FROM {a}{grouped} UNION ALL SELECT {B.report} FROM {b}{alone}',
  'SELECT a.id, {A.key} FROM {a} UNION ALL SELECT 0, NULL ORDER BY 2, 1',
  'SELECT a.id, {factor}(SELECT {B.any} FROM {b} WHERE b.id = a.k) FROM {a}',
  'SELECT a.id, {factor}(SELECT {B.report} FROM {b} WHERE b.k {cmp} a.k) FROM {a}',
  'SELECT d.id, {factor}d.v FROM (SELECT a.id, {A.any} AS v FROM {a}{limit}) d',
  'SELECT {distinct}a.id, {A.any} FROM {a}{joined} ORDER BY {sorting}',
  'SELECT {group} AS g, {A.overall} AS r FROM {a}{joined} GROUP BY g{ordered}',
  'SELECT a.id FROM {a} ORDER BY {A.any} {direction}, a.id',
  'SELECT d.id FROM (SELECT a.id, {extreme}({A.key}) AS v FROM {a} GROUP BY a.id) d ORDER BY d.v, d.id',
  'SELECT d.id FROM (SELECT a.id, {A.any} AS v FROM {a} LIMIT 99) d ORDER BY d.v, d.id',
  'SELECT d.k FROM (SELECT a.k, {A.report} AS v FROM {a} GROUP BY a.k) d WHERE {factor}d.v {cmp} {threshold}',
  'WITH w AS (SELECT a.id, {A.exact} / 3 AS v FROM {a} GROUP BY a.id) SELECT b.id, w.v FROM {b} {join} w ON w.id = b.id AND w.v {cmp} {threshold}',
  'SELECT d.id FROM (SELECT a.id, {A.any} AS v FROM {a} UNION ALL SELECT b.id, {B.key} FROM {b}) d WHERE d.v {cmp} {literal}',
  'SELECT d.id FROM (SELECT {distinct}a.id, {A.any} AS v FROM {a} GROUP BY a.id) d WHERE d.v {cmp} {literal}',
  'SELECT a.id, {A.key} AS g, COUNT(*) FROM {a} GROUP BY a.id, g WITH ROLLUP',
  'SELECT a.id, b.id FROM {a} JOIN (SELECT b.id, {B.any} AS v FROM {b}{limit}) b ON b.v {cmp} {A.key}',
  'SELECT a.id FROM {a} WHERE {A.any} {cmp} {quantifier} (SELECT {B.any} FROM {b})',
  'SELECT a.id FROM {a} WHERE {A.key} {cmp} (SELECT {extreme}({B.key}) FROM {b} WHERE b.id = 2)',
  'SELECT a.id, {A.any} AS v FROM {a} HAVING v {cmp} {literal}',
  'SELECT MIN(a.id), COUNT(*) FROM {a} GROUP BY {A.any}',
  'SELECT {A.dec} AS g, COUNT(*) FROM {a} GROUP BY g',
  'SELECT a.k, {extreme}({A.num}), COUNT(DISTINCT {A.any}) FROM {a} GROUP BY a.k',
  'SELECT a.k, SUM({A.dec}), AVG({A.int}) FROM {a} GROUP BY a.k',
  'SELECT a.id, {offset}({A.any}) OVER (ORDER BY a.id) FROM {a}',
];

const MYSQL_SHAPES = [
  'SELECT a.id, d.id, d.v FROM {a} {lateral} (SELECT b.id, {AB.any} AS v FROM {b} WHERE b.k {cmp} a.k AND {AB.bool}) d ON d.id <> 2',
  'SELECT a.id, d.v FROM {a} {lateral} (SELECT {B.key} AS v FROM {b} WHERE b.k {cmp} a.k ORDER BY b.id {direction} LIMIT 2) d ON TRUE',
  'SELECT a.id, d.n, d.v FROM {a} {lateral} (SELECT COUNT(*) AS n, {B.aggregate} AS v FROM {b} WHERE b.k {cmp} a.k) d ON d.n {cmp} 1',
  'SELECT a.id, d.k, d.n FROM {a} {lateral} (SELECT b.k, COUNT(*) + a.id AS n FROM {b} WHERE b.id {cmp} a.id GROUP BY b.k) d ON TRUE',
  'SELECT a.k, GROUPING(a.k, a.id), RANK() OVER (ORDER BY a.k, a.id) FROM {a} GROUP BY a.k, a.id WITH ROLLUP',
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
  nested: ['COALESCE', 'CONCAT'],
  total: ['a.id', 'a.k', 'a.k % 2'],
  totalled: [
    'a.id IS NULL',
    'a.k IS NULL OR a.id = 1',
    'a.id IS NOT NULL',
    'a.id <=> NULL',
    'COALESCE(a.id, 0) < 2',
    'NOT a.id IS NOT NULL',
    'a.id = a.id',
  ],
  literal: ['1', '2.5', "'a'", "'2024-02-29'"],
  connective: ['AND', 'OR'],
  threshold: ['1', '0.3333', '0.6667', '2.3333', '2333.3'],
  grouped: ['', ' GROUP BY a.k', ' GROUP BY a.c1'],
  alone: ['', " UNION ALL SELECT 'total'", ' UNION ALL SELECT 0.1234567'],
  factor: ['', '', '1000 * '],
  sorting: ['a.id', 'a.c1, a.id', '1 DESC'],
  extreme: ['MIN', 'MAX'],
  window: [
    '',
    '',
    'ORDER BY a.id',
    'ORDER BY a.k',
    'PARTITION BY a.k',
    'PARTITION BY a.c1',
    'PARTITION BY a.k ORDER BY a.id',
    'PARTITION BY a.k ORDER BY a.c1',
    'PARTITION BY a.k, a.c0',
  ],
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
    dice.below(2) === 0 ? 'SELECT a.id, {A.any} FROM {a}' : dice.pick(isMysql ? [...SHAPES, ...MYSQL_SHAPES] : SHAPES);
  return shape.replace(/\{(?:([A-Z]+)\.)?(\w+)\}/g, (_, scope: string | undefined, name: string) => {
    if (!scope) return aliased[name] ? `${aliased[name].name} ${name}` : dice.pick(CHOICES[name]!);
    const aliases = scope.toLowerCase().split('');
    const named = Object.fromEntries(aliases.map((alias) => [alias, aliased[alias]!]));
    const expressions = new Expressions(dice, named);
    const exact = (): string => expressions.column(dice.pick(['int', 'dec']));
    const key = (): string => expressions.column(keyKind);
    const windowed = (): string => `${dice.pick(['SUM', 'AVG', 'MIN', 'MAX', 'COUNT'])}(${exact()})`;
    if (name === 'key' || name === 'exact' || name === 'windowed') return { key, exact, windowed }[name]();
    if (name === 'lookup') return expressions.lookup();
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
