import { expect, test } from '@jest/globals';
import { comparable } from '../support/answers.js';

/** Each row is written as two characters, for the columns `a` and `SUM(b)`. */
const answer = (rows: string) => ({ columns: ['a', 'SUM(b)'], rows: rows.split(' ').map((row) => row.split('')) });

test.each([
  ['', '1x 2y', '2y 1x'],
  ['ORDER BY a', '1x 1y 2z', '1y 1x 2z'],
  ['ORDER BY t.`A` DESC LIMIT 5;', '2z 1x 1y', '2z 1y 1x'],
  ['ORDER BY sum(b)', '1x 2x', '2x 1x'],
  ["WHERE a IN (SELECT a FROM u ORDER BY a) AND c = ' ORDER BY a'", '1x 2y', '2y 1x'],
])('with [%s], rows %s may come as %s', (clauses, one, other) => {
  const sql = `SELECT a, SUM(b) FROM t ${clauses}`;
  expect(comparable(answer(one), sql)).toEqual(comparable(answer(other), sql));
});

test.each([
  ['', '1x 1x 2y', '1x 2y 2y'],
  ['ORDER BY a', '1x 2y', '2y 1x'],
  ['ORDER BY a, 2', '1x 1y', '1y 1x'],
  ['ORDER BY a, IFNULL(c, 0)', '1x 1y', '1y 1x'],
])('with [%s], rows %s may not come as %s', (clauses, one, other) => {
  const sql = `SELECT a, SUM(b) FROM t ${clauses}`;
  expect(comparable(answer(one), sql)).not.toEqual(comparable(answer(other), sql));
});
