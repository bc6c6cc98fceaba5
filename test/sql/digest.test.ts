import { expect, test } from '@jest/globals';
import { digestOf } from '../../sql/syntax/digest.js';

const digest = (sql: string): string => digestOf(sql, { sqlMode: '', dialect: { flavor: 'mariadb', version: 101119 } });

test.each([
  ["SELECT a FROM t WHERE b=1 AND c='x'", 'SELECT  a\nFROM t /* why */ WHERE b = 2.5 AND c = "it\'s" -- end'],
  ['SELECT 1', 'SELECT /*!50000 2 */ /*!999999 + a */'],
])('%p has the digest of %p', (a, b) => expect(digest(a)).toBe(digest(b)));

test.each([
  ['SELECT a FROM t', 'SELECT a FROM T'],
  ['SELECT a b', 'SELECT `a b`'],
  ['SELECT `0`', 'SELECT 0'],
  ['SELECT @a', 'SELECT @@a'],
  ['SELECT a = 1', "SELECT a = '1'"],
  ['SELECT 1', "SELECT 1 'open"],
  ['SELECT /*+ PARALLEL(2) */ 1', 'SELECT /*+ PARALLEL(4) */ 1'],
])('%p has not the digest of %p', (a, b) => expect(digest(a)).not.toBe(digest(b)));
