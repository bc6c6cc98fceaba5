import { expect, test } from '@jest/globals';
import { judgeStatement } from '../../mirror/binlog/statements.js';

function judged(sql: string, namesAreExact = true): string {
  const query = { sql, database: 'db', sqlMode: '', namesAreExact };
  const verdict = judgeStatement(query, { flavor: 'mariadb', version: 101100 });
  if (verdict.kind !== 'tables') return verdict.kind;
  return [...new Set(verdict.tables.map(({ database, name }) => `${database}.${name}`))].join(' ');
}

test.each([
  ['CREATE TABLE IF NOT EXISTS x.a (p INT REFERENCES b (id))', 'x.a'],
  ['CREATE ALGORITHM=MERGE DEFINER=`user`@`%` SQL SECURITY INVOKER VIEW `v` AS SELECT * FROM a', 'db.v'],
  ['CREATE UNIQUE INDEX i USING BTREE ON a (b, c)', 'db.a'],
  ['ALTER ONLINE TABLE x.a RENAME COLUMN b TO c, RENAME AS d', 'x.a x.d db.d'],
  ['ALTER TABLE a EXCHANGE PARTITION p WITH TABLE x.b', 'db.a x.b'],
  ['RENAME TABLE a NOWAIT TO b, x.c TO a', 'db.a db.b x.c'],
  ['SET STATEMENT lock_wait_timeout = 1 FOR DROP TABLE a, b', 'db.a db.b'],
  ['DROP SCHEMA IF EXISTS db', 'database'],
  ['DROP /*!40005 TEMPORARY */ TABLE a', 'none'],
  ['CREATE DEFINER=`u`@`h` PROCEDURE p() DROP TABLE a', 'none'],
  ['ANALYZE TABLE a', 'none'],
  ['ANALYZE UPDATE a SET b = 1', 'everything'],
  ['CREATE TEMPORARY TABLE a SELECT writes()', 'everything'],
  ['SELECT `db`.`writes`()', 'everything'],
  ["ALTER TABLE a COMMENT 'never closed", 'everything'],
])('%s reaches %s', (sql, reached) => {
  expect(judged(sql)).toBe(reached);
});

test('a name in an unknown character set could be any table', () => {
  expect([judged('TRUNCATE café', false), judged('CREATE USER café', false)]).toEqual(['everything', 'none']);
});
