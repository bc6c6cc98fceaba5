import { expect, test } from '@jest/globals';
import { Oracle } from './oracle.js';

const oracle = new Oracle('CREATE TABLE t (a INT, b INT, FULLTEXT (c), c TEXT)');

function messageFor(sql: string): string | undefined {
  const parsed = oracle.parse(sql);
  return parsed instanceof Error && parsed.condition === 'syntax' ? parsed.message : undefined;
}

test.each([
  'SELEC 1',
  'SELECT',
  'SELECT 1 +;',
  'SELECT 1; SELECT 2',
  '\nSELECT a,\n\nFROM t',
  "SELECT 'open",
  'SELECT 1 /* open',
  'SELECT a, * FROM t',
  'SELECT (1, 2',
  'SELECT a b c FROM t',
  'SELECT a NOT b FROM t',
  'SELECT a IS 1 FROM t',
  'SELECT a IN () FROM t',
  'SELECT COUNT(a, b) FROM t',
  'SELECT SUM(*) FROM t',
  'SELECT CASE a END FROM t',
  'SELECT CAST(a AS BIGINT) FROM t',
  'SELECT a + INTERVAL 1 FORTNIGHT FROM t',
  'SELECT a FROM t LEFT JOIN t u WHERE a',
  'SELECT a FROM t NATURAL JOIN t u ON a',
  'SELECT a FROM (SELECT 1)',
  'SELECT a FROM t FORCE INDEX ()',
  'SELECT a FROM t GROUP a',
  'SELECT a FROM t LIMIT -1',
  'SELECT a FROM t LIMIT 1.5',
  'SELECT a FROM t LIMIT 18446744073709551616',
  'SELECT a FROM t ORDER BY a UNION SELECT 1',
  `SELECT FROM ${'t, '.repeat(40)} t`,
])('%p is refused in the words of the server', async (sql) => {
  const expected = await oracle.syntaxError(sql);
  expect(expected).toBeDefined();
  expect(messageFor(sql)).toBe(expected);
});

test.each([
  'SELECT a FROM t FOR UPDATE',
  'SELECT a FROM t LOCK IN SHARE MODE',
  'SELECT a INTO @a FROM t',
  'SELECT a FROM t INTO @a',
  'SELECT @a, 1',
  'SELECT @@session.sql_mode',
  'SELECT a FROM t GROUP BY a DESC',
  'SELECT SQL_CALC_FOUND_ROWS a FROM t',
  'SELECT d.f(1)',
  'SELECT `abs`(1)',
  "SELECT MATCH (c) AGAINST ('x') FROM t",
  'SELECT a FROM t PARTITION (p0)',
  'SELECT a FROM t FOR SYSTEM_TIME ALL',
  'SELECT a FROM t LIMIT 1 ROWS EXAMINED 5',
  'SELECT a FROM t ORDER BY a FETCH FIRST 1 ROW WITH TIES',
  'SELECT c SOUNDS LIKE c FROM t',
  'SELECT 1 UNION VALUES (2)',
  "SELECT _latin1 'é'",
  "SELECT 'a\\0b'",
  'DELETE FROM t',
])('%p is good SQL, and is declined', async (sql) => {
  expect(await oracle.syntaxError(sql)).toBeUndefined();
  expect(oracle.parse(sql)).toMatchObject({ condition: 'declined' });
});

test('the words that cannot be names are those of the server', async () => {
  const differences = [];
  for (const [word] of await oracle.rows<string>('SELECT word FROM information_schema.keywords')) {
    const sql = `SELECT 1 AS ${word}`;
    if (!messageFor(sql) !== !(await oracle.syntaxError(sql))) differences.push(word);
  }
  expect(differences).toEqual([]);
});
