import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { statementsIn } from '../../cli/compare/statements.js';
import { MAIN } from '../support/myriad.js';
import { Harness, TIMEOUT_MS } from './harness.js';

const read = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');
const harness = new Harness(() => ({ cases: read('setup.sql') }));

test(
  'every type and conversion is served',
  async () => {
    await harness.set('USE cases');
    const outcomes = [];
    for (const statement of statementsIn(read('served.sql'))) {
      if (statement.kind === 'setting') await harness.set(statement.sql);
      else outcomes.push({ name: statement.name, ...(await harness.compare(statement.sql)) });
    }
    expect(outcomes.filter(({ kind }) => kind !== 'equal')).toEqual([]);
  },
  TIMEOUT_MS,
);

test.each([
  ['LN(id)', 'C library'],
  ["CONVERT_TZ(ts, 'UTC', 'Europe/Paris')", 'constant offset'],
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
