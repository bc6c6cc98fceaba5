import type { Dice } from '../support/dice.js';

const DISTRIBUTIONS = [
  'PQ_NONE PQ_NONE',
  'PQ_HASH PQ_HASH',
  'PQ_GATHER PQ_GATHER',
  'PQ_NONE PQ_BROADCAST',
  'PQ_BROADCAST PQ_NONE',
];
const GROUPINGS = ['PQ_ONEPHASE', 'PQ_TWOPHASE_GATHER', 'PQ_TWOPHASE_HASH', 'PQ_SERIAL'];
const KEYS = ['x.a', 'x.b', 'x.c', 'x.sparse', 'x.colour', 'x.day', 'y.b', 'y.note', 'y.id', 'y.huge'];
const VALUES = ['x.price', 'x.huge', 'y.b', 'y.sparse', 'x.price * y.c', 'x.ratio'];

/** A query with a place for hints. The conditions on `id` and `c` deal it random rows. */
export function randomQuery(dice: Dice) {
  const rowsOf = (table) =>
    `${table}.${dice.pick(['id', 'c'])} % ${1 + dice.below(4)} = 0 AND ${table}.id ${dice.pick(['<', '>'])} ${dice.below(45_000)}`;
  const on = dice.pick([
    'y.id = x.c',
    'y.c = x.c',
    'y.sparse = x.sparse',
    'y.note = x.note',
    'y.c = x.b AND y.a <> x.a',
    'y.c = x.id AND y.colour <=> x.colour',
  ]);
  const from = `FROM t x ${dice.pick(['JOIN', 'LEFT JOIN'])} t y ON ${on} AND ${rowsOf('y')} WHERE ${rowsOf('x')}`;
  const [key, other, value] = [dice.pick(KEYS), dice.pick(KEYS), dice.pick(VALUES)];
  const select = dice.pick([
    `${key} k, ${other} l, SUM(${value}) v, COUNT(y.id) n ${from} GROUP BY 1, 2`,
    `${key} k, COUNT(DISTINCT ${other}) l, MAX(${value}) v, 0 n ${from} GROUP BY 1`,
    `DISTINCT ${key} k, ${other} l, 0 v, 0 n ${from}`,
    `x.id k, y.id l, SUM(${value}) OVER (PARTITION BY ${key} ORDER BY x.id, y.id) v, RANK() OVER (PARTITION BY ${key} ORDER BY ${other}) n ${from}`,
    `x.id k, y.id l, ${value} v, 0 n ${from} ORDER BY ${key} DESC, 1, 2 LIMIT ${dice.below(3000)}, ${dice.below(3000)}`,
  ]);
  return (hints) =>
    `SELECT COUNT(*), COUNT(DISTINCT k), MIN(l), MAX(l), SUM(v), SUM(n * n) FROM (SELECT /*+ ${hints} */ ${select}) q`;
}

export function randomHints(dice: Dice) {
  const hints = [
    `PQ_DISTRIBUTE(y ${dice.pick(DISTRIBUTIONS)})`,
    `PQ_GROUPBY(${dice.pick(GROUPINGS)})`,
    `PQ_DISTINCT(${dice.pick(GROUPINGS)})`,
    `PQ_WINDOW(${dice.pick(['PQ_ONEPHASE', 'PQ_SERIAL'])})`,
    `PQ_ORDERBY(${dice.pick(['PQ_TWOPHASE_GATHER', 'PQ_SERIAL'])})`,
    dice.pick(['PARALLEL(x)', 'PARALLEL(y)', 'NO_PARALLEL(x)', 'NO_PARALLEL(y)']),
  ];
  return [`PARALLEL(${1 + dice.below(8)})`, ...hints.filter(() => dice.below(3) > 0)].join(' ');
}
