import { expect, test } from '@jest/globals';
import { Oracle } from './oracle.js';
import { itemsOf } from './select-items.js';

const oracle = new Oracle('CREATE TABLE t (a INT, `b c` INT)');

const LITERALS = ['1', '007', '1.50', '.5', '1E3', '99999999999999999999', 'null', 'true', 'False', '0x41', "x'41'"]
  .concat(["b'1'", '0b1', "'x'", "''", "' x '", "'x' 'y'", "'' 'y'", "N'x'", "n'x' 'y'", "_utf8mb4'x'", "_binary'x'"])
  .concat(['_utf8mb4 0x41', "date '2020-01-01'", "'a\\nb'", "'\\tb'", "'é😀'"]);

const ITEMS = [
  ...[...LITERALS, 'A', 't.a', 'd.t.`b c`', 'a+1'].flatMap((item) => [item, `(${item})`, `+${item}`, `- ${item}`]),
  '- -1',
  'not not a',
  'not (a = 1)',
  '!a',
  'a  +\n 1 ',
  'a /* in */ + 1 /* after */',
  '/* before */ a + 1',
  'a + -- line\n 1 # after\n',
  'a /*! + 1 */ + 2',
  'a /*!50000 + 1 */',
  'a /*!999999 + 1 */ + 2',
  '/*! a + */ 2',
  'Count( * )',
  '(select 1)',
  '(select a)',
  "concat('😀', 'é')",
  "'x' collate utf8mb4_bin",
  'current_date',
  'a b',
  "a 'b'",
  'a AS "b"',
  'a AS ` b `',
  "a AS ''",
  ...[254, 255, 256, 257, 300].flatMap((length) =>
    ['x', 'é', '€'].flatMap((letter) => {
      const text = letter.repeat(length);
      return [`'${text}'`, `concat('${text}')`, `a AS '${text}'`];
    }),
  ),
];

test('columns are named as on the server', async () => {
  const differences = [];
  for (const item of ITEMS) {
    const sql = `SELECT ${item} FROM t`;
    const [expected] = await oracle.columnNames(sql);
    const { name } = itemsOf(oracle.parse(sql))[0]!;
    if (name !== expected) differences.push({ item, name, expected });
  }
  expect(differences).toEqual([]);
});
