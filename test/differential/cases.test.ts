import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { answerOf } from '../../cli/compare/answers.js';
import { expect, test } from '@jest/globals';
import { statementsIn } from '../../cli/compare/statements.js';
import { MAIN } from '../support/myriad.js';
import { Harness, TIMEOUT_MS } from './harness.js';

const read = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');
/** A topic has a file for both servers, and may have one for each. */
const SERVED = readdirSync(new URL('served', import.meta.url));
const harness = new Harness(() => ({ cases: read('setup.sql') }));

test.each([...new Set(SERVED.map((file) => /^[a-z]+/.exec(file)![0]))])(
  'all cases of %s are served',
  async (topic) => {
    const files = [`${topic}.sql`, `${topic}.${harness.isMysql ? 'mysql' : 'mariadb'}.sql`];
    const script = files.flatMap((file) => (SERVED.includes(file) ? read(`served/${file}`) : [])).join('');
    await harness.set('USE cases');
    const outcomes = [];
    for (const statement of statementsIn(script)) {
      if (statement.kind === 'setting') await harness.set(statement.sql);
      else outcomes.push({ name: statement.name, ...(await harness.compare(statement.sql)) });
    }
    expect(outcomes.filter(({ kind }) => kind !== 'equal')).toEqual([]);
  },
  TIMEOUT_MS,
);

test.each([
  ['LN(id)', 'C library'],
  ['FLOOR(LOG2(id))', 'C library'],
  ["CONVERT_TZ(ts, '+00:00', 'No/Where')", 'no usable time zone'],
  ["word REGEXP '(a+)+b'", 'regular expression'],
  ['REPEAT(word, 1000000)', '1 MiB'],
  ['TIMEDIFF(ts, ts)', 'not in the calendar'],
  ['IFNULL(flags, 0)', 'BIT'],
])('%s is declined', async (expression, reason) => {
  expect(await harness.compare(`SELECT ${expression} FROM cases.kinds`)).toEqual({
    kind: 'declined',
    reason: expect.stringContaining(reason),
  });
});

test.each([
  ['SELECT SUM(id / 7) FROM cases.visits GROUP BY site, seen WITH ROLLUP', 'quotient'],
  ['SELECT 1000 * AVG(id * id), COUNT(DISTINCT page) FROM cases.visits GROUP BY site ORDER BY 2, 1', 'quotient'],
  ['SELECT 1000 * AVG(cents) OVER (), RANK() OVER (ORDER BY id) FROM cases.visits', 'quotient', 'mariadb'],
  ['SELECT SEC_TO_TIME(AVG(cents)) FROM cases.visits', 'quotient', 'mysql'],
  [
    'SELECT id, RANK() OVER (ORDER BY SUM(cents)) FROM cases.visits GROUP BY id ORDER BY id',
    'lose an order',
    'mariadb',
  ],
  ['SELECT DISTINCT IF(SUM(cents) > 0, AVG(cents), 0) FROM cases.visits GROUP BY site', 'pads', 'mysql'],
  ["SELECT ADDTIME(moment, '01:00:00') FROM cases.undated WHERE id = 2", 'calendar'],
  ['SELECT COUNT(DISTINCT moment) FROM cases.undated', 'becomes zero', 'mysql'],
  ['SELECT NULLIF(3, y) FROM cases.kinds', 'NULLIF', 'mysql'],
  ['SELECT FIND_IN_SET(CAST(word AS BINARY), s) FROM cases.kinds', 'stronger collation'],
  ['SELECT LEAD(leap) OVER (ORDER BY id) FROM cases.undated', 'becomes zero'],
  ['SELECT LAST_DAY(moment) + INTERVAL 1 DAY FROM cases.undated', 'the day 0'],
  ['SELECT SQRT(GREATEST(AVG(id), 0.5)) FROM cases.visits GROUP BY site', 'again as doubles', 'mariadb'],
  ['SELECT GREATEST(18991231235959.999999, fixed) DIV 1 FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT price * YEARWEEK(ts) FROM cases.kinds WHERE id = 3 GROUP BY id', 'range'],
  ["SELECT price * ASCII(CONCAT('z', id)) FROM cases.kinds GROUP BY id", 'range'],
  ['SELECT j FROM (SELECT JSON_ARRAY(NULLIF(1e10, id)) j FROM cases.kinds LIMIT 2) d', 'constant DOUBLE', 'mariadb'],
  ['SELECT NULLIF(1e10, 1e0) DIV id FROM cases.kinds GROUP BY id', 'DIV of a constant DOUBLE'],
  ['SELECT WEEK(MIN(ts)) FROM cases.kinds', 'calendar'],
  ['SELECT TIMESTAMP(MIN(day)) FROM cases.undated', 'calendar'],
  ['SELECT -id DIV price FROM cases.kinds WHERE price = 0 OR id = 4', 'may be unsigned'],
  [
    'SELECT (price % price - COALESCE(2024, price * 0.0001)) / (price * 2) FROM cases.kinds WHERE id = 1',
    'hidden digits',
  ],
  ['SELECT FIELD(~(id - 1), -1) FROM cases.kinds', 'range'],
  ['SELECT JSON_ARRAYAGG(LEFT(2.5e0, 2)) FROM cases.kinds', 'constant DOUBLE'],
  ['SELECT JSON_ARRAYAGG(CAST(noted AS CHAR) + INTERVAL 1 SECOND) FROM cases.visits WHERE id = 1', 'CAST', 'mariadb'],
  ['SELECT TO_DAYS(COALESCE(ts, CURDATE())) FROM cases.kinds', 'calendar'],
  ['SELECT DATE(IF(id, ts, NOW())) FROM cases.kinds', 'calendar', 'mysql'],
  ['SELECT NULLIF(SEC_TO_TIME(-1), t) FROM cases.kinds', 'NULLIF', 'mysql'],
  ['SELECT v FROM (SELECT ROUND(TRUNCATE(price, 0), -2) v FROM cases.kinds LIMIT 9) d', 'range', 'mariadb'],
  ['SELECT fixed / 1000000000 FROM cases.kinds GROUP BY id', 'clip'],
  ['SELECT SEC_TO_TIME(LEAST(0, ~id)) FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT JSON_ARRAYAGG(lat) FROM cases.kinds WHERE id = 1', 'latin1', 'mariadb'],
  ["SELECT j FROM (SELECT JSON_EXTRACT(JSON_ARRAY(), '$') j FROM cases.kinds LIMIT 2) d", 'empty JSON', 'mariadb'],
  [
    "SELECT a.id FROM cases.visits a LEFT JOIN cases.kinds b ON b.id = a.id WHERE CONCAT(JSON_ARRAY(b.id)) <> ''",
    'inner join',
    'mariadb',
  ],
  ['SELECT ROUND(f * 1e0, 2) FROM cases.kinds GROUP BY id', 'clip', 'mariadb'],
  ['SELECT CHAR_LENGTH(IF(id = 1, word, CAST(word AS BINARY))) FROM cases.kinds', 'binary'],
  ['SELECT REVERSE(COALESCE(CAST(lat AS BINARY), word)) FROM cases.kinds', 'binary'],
  ['SELECT j FROM (SELECT JSON_ARRAY(1e10, id) j FROM cases.kinds LIMIT 2) d', 'constant DOUBLE', 'mariadb'],
  ['SELECT GREATEST(id * 0e0, -id * 0e0) FROM cases.kinds', 'spelled differently'],
  ['SELECT DATE(noted) <=> NULLIF(noted, NOW()) FROM cases.visits', 'NULLIF', 'mysql'],
  ['SELECT CAST(CAST(fixed AS DOUBLE) AS SIGNED) FROM cases.kinds', 'cast to DOUBLE', 'mysql'],
  ['SELECT JSON_ARRAY(0.10 + t) FROM cases.kinds WHERE id = 2', 'digits', 'mysql'],
  ["SELECT SHA1(REGEXP_REPLACE(day, 'N', '_')) FROM cases.kinds", 'hashes', 'mysql'],
  ['SELECT * FROM cases.ranked', 'order of its own', 'mariadb'],
  ['SELECT AVG(id / 7) FROM cases.tolls GROUP BY id % 2', 'quotient'],
  ['SELECT DISTINCT SUM(cents), COUNT(*) OVER () FROM cases.visits GROUP BY site', 'mix up', 'mariadb'],
  ['SELECT AVG(cents / 7) OVER () FROM cases.visits WHERE id = 6 AND cents > 99', 'one row', 'mysql'],
  ['SELECT LEFT(IF(id = 1, id * 1e0, fixed), 4) FROM cases.kinds', 'as text', 'mysql'],
  ["SELECT JSON_ARRAY(STRCMP('', word)) FROM cases.kinds", 'truth value'],
  ["SELECT JSON_ARRAY(TIME '00:00:01.5' % 2.5) FROM cases.kinds", 'digits', 'mysql'],
  ['SELECT (t + 0) / 7 * 1e0 FROM cases.kinds WHERE id = 2', 'hidden digits'],
  ['SELECT EXTRACT(DAY_HOUR FROM DATE(noted)) FROM cases.visits', 'drop the day', 'mysql'],
  ['SELECT IF(id = 1, DATE(noted), noted) + 0 FROM cases.visits', 'DATE in some rows', 'mysql'],
  ["SELECT NULLIF('2024-03-10', DATE(noted)) FROM cases.visits", 'NULLIF', 'mysql'],
  ['SELECT 1, COUNT(*) FROM cases.visits GROUP BY 1 WITH ROLLUP', 'ROLLUP'],
  ["SELECT TIMESTAMP(COALESCE('2021-01-03', '')) FROM cases.visits", 'the same in every row'],
  ["SELECT CONVERT_TZ('2024-03-10 02:30:00', 'Made/Up', '+00:00') FROM cases.visits", 'skipped'],
  ['SELECT COUNT(*) FROM cases.visits WHERE cents NOT IN (SELECT y FROM cases.kinds)', 'another type', 'mariadb'],
  ['SELECT DISTINCT COUNT(*) FROM cases.visits GROUP BY site WITH ROLLUP', 'ROLLUP', 'mariadb'],
  ['SELECT COUNT(DISTINCT page) FROM cases.visits GROUP BY site, id WITH ROLLUP', 'ROLLUP', 'mariadb'],
  ["SELECT k = 'x' FROM (SELECT JSON_EXTRACT(doc, '$.k') k FROM cases.kinds) d", 'where it is extracted', 'mariadb'],
  ["SELECT t IN (TIME '12:00:00', TIME '00:00:01') FROM cases.kinds", 'spelling', 'mysql'],
  ["SELECT RPAD(id, 3, 'é') FROM cases.kinds", 'padding', 'mariadb'],
  [
    'SELECT a.id FROM cases.visits a LEFT JOIN cases.visits b ON b.id = a.id + 3 WHERE (a.id, b.id) > (0, 1)',
    'outer join',
  ],
  ['SELECT UNIX_TIMESTAMP(CAST(noted AS DATETIME(6))) / 7 FROM cases.visits WHERE id < 3', 'hidden digits'],
  ['SELECT j FROM (SELECT COALESCE(JSON_ARRAY()) j FROM cases.kinds LIMIT 2) d', 'empty JSON', 'mariadb'],
  ['SELECT GROUP_CONCAT(DISTINCT site ORDER BY cents) FROM cases.visits', 'several places'],
  ['SELECT ts DIV -5 FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT y FROM cases.kinds WHERE id = 1 UNION SELECT site FROM cases.visits', 'TINYINT'],
  ['SELECT JSON_ARRAY(price % price) FROM cases.kinds', 'digits', 'mysql'],
  ["SELECT id FROM cases.kinds WHERE 'a' > JSON_EXTRACT(doc, '$.k')", 'greater than JSON', 'mariadb'],
  ["SELECT JSON_EXTRACT(doc, '$.k') IN ('x', 'x') FROM cases.kinds", 'equal strings', 'mariadb'],
  ["SELECT id FROM cases.kinds WHERE doc->'$.a' = (NOT 1)", 'as a number', 'mysql'],
  [
    "SELECT JSON_EXTRACT(JSON_OBJECT('d', DATE '2020-01-01'), '$.d') = '2020-01-01' FROM cases.kinds",
    'may be a date',
    'mysql',
  ],
  ["SELECT COUNT(*) FROM cases.kinds GROUP BY CAST(ELT(id, '1', '1.0') AS JSON)", 'spelled differently', 'mysql'],
  ['SELECT ROUND(SQRT(MAX(~id))) FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT id FROM cases.kinds WHERE f > ~2 / f', 'range', 'mariadb'],
  ['SELECT id / (-9000000000000000 - id) IN (0, id) FROM cases.kinds', 'tiny quotient', 'mariadb'],
  ["SELECT CONCAT(h, lat) FROM (SELECT DATE_FORMAT(ts, '%Y') h, lat FROM cases.kinds) d", 'whose collation'],
  ['SELECT CAST(price AS CHAR) = 2 FROM cases.kinds', 'may round text', 'mariadb'],
  ['SELECT GROUP_CONCAT(price) = 2 FROM cases.kinds GROUP BY id', 'may round text', 'mariadb'],
  ["SELECT DATE_FORMAT(noted, '%m.%d') = 3 FROM cases.visits", 'may round text', 'mariadb'],
  ["SELECT DATE(NULLIF(day, 'never')) FROM cases.kinds WHERE id < 4", 'misreads', 'mysql'],
  ["SELECT HOUR(NULLIF(CONCAT(id, ':02:03'), '')) FROM cases.kinds", 'misreads', 'mysql'],
  ['SELECT BIT_OR(~id) * 1e0 FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT FIRST_VALUE(~id) OVER (ORDER BY id) * 1e0 FROM cases.kinds', 'range', 'mariadb'],
  ['SELECT (SELECT ~k.id FROM cases.kinds k WHERE k.id = v.id) > 1e0 FROM cases.visits v', 'range', 'mariadb'],
  ['SELECT FROM_UNIXTIME(id / 3) FROM cases.kinds', 'quotient'],
])('%s is left to a source whose answer is in doubt', async (sql, reason, only = '') => {
  const isServed = only === (harness.isMysql ? 'mariadb' : 'mysql');
  const declined = { kind: 'declined', reason: expect.stringContaining(reason) };
  expect(await harness.compare(sql)).toMatchObject(isServed ? { kind: 'equal' } : declined);
});

test('taking a later year from YEAR() overflows where the source takes that for unsigned', async () => {
  const outcome = await harness.compare('SELECT YEAR(noted) - 3000 FROM cases.visits');
  expect(outcome.kind).toBe(harness.isMysql ? 'invalid' : 'equal');
});

test('what depends on the plan of the source is declined', async () => {
  await harness.set("SET time_zone = 'Made/Up', sql_mode = 'NO_ZERO_DATE'");
  const outcomes = [
    await harness.compare('SELECT COUNT(DISTINCT seen) FROM cases.visits'),
    await harness.compare('SELECT MAX(seen) FROM cases.visits WHERE id < 5'),
    await harness.compare("SELECT id FROM cases.visits WHERE seen > '2024-11-03 01:20:00'"),
    await harness.compare('SELECT DATE(COALESCE(ts, ts)) FROM cases.kinds'),
    await harness.compare('SELECT DISTINCT moment FROM cases.undated'),
    await harness.compare('SELECT page FROM cases.visits GROUP BY site'),
  ];
  await harness.set('SET time_zone = DEFAULT, sql_mode = DEFAULT');
  expect(outcomes).toEqual(
    ['clocks repeat', 'clocks repeat', 'skip or repeat', 'not in the calendar', 'becomes zero', 'picks its value'].map(
      (reason) => ({
        kind: 'declined',
        reason: expect.stringContaining(reason),
      }),
    ),
  );
});

test.each([
  ['a few chunks', 8, 'POW(2, IF(IS_EARLY, 1, 0.5))'],
  ['more than is held back', 128, 'POW(2, IF(IS_EARLY, 1, 0.5))'],
  ['much text was read as numbers', 0, "IF(IS_EARLY, '1', '1e999') + 0"],
])('a value that is declined after %s still falls back', async (_, copies, value) => {
  const connection = await harness.myriad.connect({ database: 'cases' });
  await connection.query('SET force_parallel_mode = ON, pq_max_queuing_time = 60000');
  const run = async (last: number) => {
    const { rows } = await answerOf(
      connection,
      `SELECT ${copies ? `REPEAT(a.code, ${copies})` : `'${'x'.repeat(512)}'`}, ${value.replace('IS_EARLY', `a.code < ${last}`)} FROM letters a, (SELECT 1 UNION ALL SELECT 2) b`,
    );
    return [rows.length, (await answerOf(connection, "SHOW STATUS LIKE 'Last_query_engine'")).rows[0]![1]];
  };
  expect([await run(8191), await run(8192)]).toEqual([
    [16_384, 'source'],
    [16_384, 'parallel'],
  ]);
});

test(
  'myriad compare reads a slow log, runs only its SELECTs, and fails on a difference',
  async () => {
    const directory = await mkdtemp(join(tmpdir(), 'myriad-compare-'));
    const file = join(directory, 'slow.log');
    const log = [
      'mariadbd, Version: 10.11.19-MariaDB-log (Debian). started with:',
      'Tcp port: 3306  Unix socket: /run/mysqld/mysqld.sock',
      'Time                Id Command  Argument',
      "# User@Host: o'brien[o'brien] @ localhost []",
      'use cases;',
      'SET timestamp=1700000000;',
      "SELECT COUNT(*), ';' FROM kinds;",
      'DELETE FROM kinds;',
      'SET GLOBAL max_connections = 10;',
      'SELECT RAND() FROM kinds;',
      'SELECT NOW(6) FROM kinds LIMIT 1;',
    ];
    await writeFile(file, log.join('\n'));
    const args = [MAIN, 'compare', file, `--source=${harness.url}`, `--proxy=127.0.0.1:${harness.myriad.port}`];
    const result = await promisify(execFile)(process.execPath, args).catch((error: { stdout: string }) => error);
    await rm(directory, { recursive: true });
    expect(result).toMatchObject({ code: 1 });
    expect(result.stdout).toMatch(/^equal +line 7: [\d.]+x/);
    expect(result.stdout).toContain('RAND is not supported');
    expect(result.stdout).toContain('1 equal, 2 skipped, 1 declined, 1 different');
  },
  TIMEOUT_MS,
);
