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
import { DOUBTFUL_CASES } from './doubtful-cases.js';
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
  ['IFNULL(flags, 0)', 'BIT'],
])('%s is declined', async (expression, reason) => {
  expect(await harness.compare(`SELECT ${expression} FROM cases.kinds`)).toEqual({
    kind: 'declined',
    reason: expect.stringContaining(reason),
  });
});

test.each(DOUBTFUL_CASES)('%s is left to a source whose answer is in doubt', async (sql, reason, only = '') => {
  const isServed = only === (harness.isMysql ? 'mariadb' : 'mysql');
  const declined = { kind: 'declined', reason: expect.stringContaining(reason) };
  const alike = { kind: expect.stringMatching(/equal|invalid/) };
  expect(await harness.compare(sql)).toMatchObject(isServed ? alike : declined);
});

test('taking a later year from YEAR() overflows where the source takes that for unsigned', async () => {
  const outcome = await harness.compare('SELECT YEAR(noted) - 3000 FROM cases.visits');
  expect(outcome.kind).toBe(harness.isMysql ? 'invalid' : 'equal');
});

test('a root of a negative number fails as it does on the source', async () => {
  expect((await harness.compare('SELECT ROUND(POW(-id, 0.5), 3) FROM cases.kinds')).kind).toBe('invalid');
});

test('taking a larger number from a rank overflows where the source takes that for unsigned', async () => {
  const outcome = await harness.compare('SELECT RANK() OVER (ORDER BY id) - 3 FROM cases.visits');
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

test('a file is split as its sql_mode reads backslashes', () => {
  const script = String.raw`SELECT '\'; SET sql_mode = ''; SELECT '\';'; SET sql_mode = DEFAULT; SELECT '\'; DO 1`;
  expect(
    statementsIn(script, 'NO_BACKSLASH_ESCAPES').flatMap(({ kind, sql }) => (kind === 'select' ? sql : [])),
  ).toEqual([String.raw`SELECT '\'`, String.raw`SELECT '\';'`, String.raw`SELECT '\'`]);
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
