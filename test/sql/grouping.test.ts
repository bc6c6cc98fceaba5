import { expect, test } from '@jest/globals';
import { Dice } from '../support/dice.js';
import { Oracle } from './oracle.js';
import { printExpression } from './print-expression.js';
import { itemsOf } from './select-items.js';

const ROUNDS = 1500;
const PREFIXES = ['', '', '', '', '', '', '', '- ', '+ ', '~ ', '! ', 'NOT ', 'BINARY '];
const SUFFIXES = ['IS NULL', 'IS NOT TRUE', 'IS FALSE', 'IS UNKNOWN', 'IN (1, c)', 'NOT IN (0, 2)'];
const INFIXES = [
  ...'OR || XOR AND && = <=> != < >= | & << >> + - * / % MOD DIV ^ LIKE REGEXP'.split(' '),
  'NOT LIKE',
  'NOT REGEXP',
  'BETWEEN b AND',
  'NOT BETWEEN a + 1 AND',
  'BETWEEN a IN (b, 1) AND',
];

const oracle = new Oracle(
  'CREATE TABLE n (n INT)',
  'INSERT INTO n VALUES (NULL), (0), (1), (2), (3)',
  'CREATE TABLE t AS SELECT a.n a, b.n b, c.n c FROM n a, n b, n c',
);

function randomExpression(dice: Dice): string {
  const operand = (): string => dice.pick(PREFIXES) + dice.pick(['a', 'b', 'c']);
  const step = (): string => (dice.below(5) === 0 ? dice.pick(SUFFIXES) : `${dice.pick(INFIXES)} ${operand()}`);
  return [operand(), ...Array.from({ length: 2 + dice.below(2) }, step)].join(' ');
}

const valuesOf = (expression: string): Promise<string> =>
  oracle.rows(`SELECT ${expression} FROM t`).then(String, (error: { errno: number }) => `error ${error.errno}`);

test.each(['', 'HIGH_NOT_PRECEDENCE', 'PIPES_AS_CONCAT'])(
  'operators group as on the server in mode %p',
  async (mode) => {
    await oracle.setMode(mode);
    const dice = new Dice(mode.length);
    const differences: string[] = [];
    let compared = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const written = randomExpression(dice);
      const parsed = oracle.parse(`SELECT ${written} FROM t`);
      if (parsed instanceof Error && parsed.condition === 'declined') continue;
      compared++;
      const grouped = parsed instanceof Error ? undefined : printExpression(itemsOf(parsed)[0]!.expression);
      const ours = grouped === undefined ? 'error 1064' : await valuesOf(grouped);
      if (ours !== (await valuesOf(written))) differences.push(`${written} read as ${grouped}`);
    }
    expect(differences).toEqual([]);
    expect(compared).toBeGreaterThan(0.9 * ROUNDS);
  },
);

test.each([
  "'2020-01-31' + INTERVAL 1 MONTH + INTERVAL a DAY",
  "'2020-01-31' - INTERVAL a + 1 DAY * 2",
  "INTERVAL a DAY + '2020-01-31' + INTERVAL 1 MONTH",
  "'2020-01-31' + INTERVAL (a) + 1 SQL_TSI_DAY > '2020-02-02'",
  "DATE_SUB('2020-01-31', INTERVAL '1 2' DAY_HOUR)",
  "ADDDATE('2020-01-31', a)",
  "SUBDATE('2020-01-31', INTERVAL a WEEK)",
  "TIMESTAMPADD(MONTH, a, '2020-01-31')",
  "EXTRACT(YEAR_MONTH FROM '2020-01-31')",
  "SUBSTR('abcdef' FROM a FOR b)",
  "MID('abcdef', a, b)",
  "POSITION(a IN '3210')",
  'MOD(a + 1, b)',
  "'a' 'b' = 'AB' COLLATE utf8mb4_bin",
  "'a_' LIKE 'a|_' ESCAPE '|' = a",
  'CONVERT(a - 2, SIGNED INTEGER)',
])('%s means what it does on the server', async (written) => {
  await oracle.setMode('');
  const grouped = printExpression(itemsOf(oracle.parse(`SELECT ${written}`))[0]!.expression);
  expect(await oracle.rows(`SELECT ${grouped} FROM t`)).toEqual(await oracle.rows(`SELECT ${written} FROM t`));
});
