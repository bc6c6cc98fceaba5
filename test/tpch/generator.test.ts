import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { TPCH_QUERY_NUMBERS, tpchQuery } from '../../cli/tpch/queries.js';
import { answerOf, comparableAnswerOf } from '../support/answers.js';
import { hasCorpus } from '../support/corpus.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { corpusQuery, loadCorpusTpch } from './corpus-data.js';
import { generateInto } from './generated-data.js';

let mariadb: Mariadb;
let generated: Connection;

async function valueOf(connection: Connection, sql: string) {
  return Number((await answerOf(connection, sql)).rows[0]![0]);
}

beforeAll(async () => {
  mariadb = await startMariadb({ binlog: false });
  generated = await mariadb.connect();
  await generateInto(generated, 'generated', 0.01);
});
afterAll(() => mariadb.stop());

test.each([
  ['region', 5],
  ['nation', 25],
  ['supplier', 100],
  ['customer', 1500],
  ['part', 2000],
  ['partsupp', 8000],
  ['orders', 15_000],
])('%s has %i rows', async (table, rows) => {
  expect(await valueOf(generated, `SELECT COUNT(*) FROM ${table}`)).toBe(rows);
});

test.each([
  ['orders', 'o_orderkey % 32 < 8 AND o_custkey % 3 > 0 AND o_custkey <= 1500'],
  ['orders', "o_orderdate BETWEEN '1992-01-01' AND '1998-08-02'"],
  [
    'orders',
    "o_orderstatus = (SELECT IF(COUNT(DISTINCT l_linestatus) = 2, 'P', MIN(l_linestatus)) FROM lineitem WHERE l_orderkey = o_orderkey)",
  ],
  [
    'orders',
    '(SELECT SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)) FROM lineitem WHERE l_orderkey = o_orderkey) - o_totalprice BETWEEN 0 AND 0.15',
  ],
  ['lineitem', '(l_partkey, l_suppkey) IN (SELECT ps_partkey, ps_suppkey FROM partsupp)'],
  ['lineitem JOIN part ON p_partkey = l_partkey', 'l_extendedprice = l_quantity * p_retailprice'],
  ['lineitem JOIN orders ON o_orderkey = l_orderkey', 'DATEDIFF(l_shipdate, o_orderdate) BETWEEN 1 AND 121'],
  ['lineitem', "(l_returnflag = 'N') = (l_receiptdate > '1995-06-17')"],
  ['lineitem', "(l_linestatus = 'O') = (l_shipdate > '1995-06-17')"],
  ['customer', "c_phone RLIKE CONCAT('^', c_nationkey + 10, '-[0-9]{3}-[0-9]{3}-[0-9]{4}$')"],
  ['part', 'MID(p_brand, 7, 1) = RIGHT(p_mfgr, 1)'],
])('in %s, always %s', async (tables, rule) => {
  expect(await valueOf(generated, `SELECT MIN((${rule}) IS TRUE) FROM ${tables}`)).toBe(1);
});

test('the smallest scale still gives each part four different suppliers', async () => {
  const tiny = await mariadb.connect();
  await generateInto(tiny, 'tiny', 0.001);
  expect(await valueOf(tiny, 'SELECT COUNT(*) FROM partsupp')).toBe(800);
});

test('a seed changes the literals of the queries, always in the same way', () => {
  const texts = (seed?: number) => TPCH_QUERY_NUMBERS.map((number) => tpchQuery(number, { scale: 1, seed }));
  expect(texts(1)).toEqual(texts(1));
  expect(texts(1)).not.toEqual(texts(2));
  expect(texts(1)).not.toEqual(texts());
});

(hasCorpus ? describe : describe.skip)("beside the TPC's own data and queries", () => {
  let corpus: Connection;

  beforeAll(async () => {
    corpus = await mariadb.connect();
    await loadCorpusTpch(corpus, 'corpus');
  });

  test.each([
    'SELECT n_nationkey, n_name, r_regionkey, r_name FROM nation JOIN region ON r_regionkey = n_regionkey',
    'SELECT p_partkey, p_retailprice, ps_suppkey FROM part JOIN partsupp ON ps_partkey = p_partkey',
    'SELECT o_orderkey FROM orders',
    'SELECT DISTINCT o_orderstatus, o_orderpriority FROM orders',
    'SELECT DISTINCT l_shipmode, l_shipinstruct, l_returnflag, l_linestatus FROM lineitem',
    'SELECT DISTINCT l_discount, l_tax FROM lineitem',
    'SELECT DISTINCT c_mktsegment FROM customer',
    'SELECT p_type FROM part UNION SELECT p_container FROM part UNION SELECT p_brand FROM part',
    "SELECT DISTINCT SUBSTRING_INDEX(p_name, ' ', 1) FROM part",
  ])('the answer is the same for %s', async (sql) => {
    expect(await comparableAnswerOf(generated, sql)).toEqual(await comparableAnswerOf(corpus, sql));
  });

  test.each([
    ['COUNT(*) FROM lineitem', 0.02],
    ['AVG(o_totalprice) FROM orders', 0.02],
    ['AVG(l_commitdate < l_receiptdate) FROM lineitem', 0.02],
    ["AVG(l_returnflag = 'R') FROM lineitem", 0.04],
    ['AVG(LENGTH(l_comment)) FROM lineitem', 0.01],
    ['AVG(ps_supplycost * ps_availqty) FROM partsupp', 0.04],
    ['AVG(c_acctbal) FROM customer', 0.08],
    ['COUNT(DISTINCT o_clerk) FROM orders', 0.01],
    ["AVG(ps_comment LIKE '%special%') FROM partsupp", 0.08],
    ["AVG(ps_comment LIKE '%requests%') FROM partsupp", 0.08],
  ])('SELECT %s differs by less than %f of itself', async (measure, tolerance) => {
    const ratio = (await valueOf(generated, `SELECT ${measure}`)) / (await valueOf(corpus, `SELECT ${measure}`));
    expect(Math.abs(ratio - 1)).toBeLessThan(tolerance);
  });

  test.each(TPCH_QUERY_NUMBERS)('our Q%i gives the rows that theirs does', async (number) => {
    // Their Q11 has the fraction for scale 1.
    const ours = await comparableAnswerOf(corpus, tpchQuery(number, { scale: 1 }));
    expect(ours.rows).toEqual((await comparableAnswerOf(corpus, corpusQuery(number))).rows);
  });
});
