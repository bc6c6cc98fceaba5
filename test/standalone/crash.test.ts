import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { rowsOf } from '../proxy/clients.js';
import { MAIN, startMyriad } from '../support/myriad.js';
import { fileWith, myriad as command, newPath } from './commands.js';

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 3);
const BATCH_ROWS = 300;

const rowsOfBatch = (batch: number): number[][] => Array.from({ length: BATCH_ROWS }, (_, row) => [batch, row]);

test(
  'kill -9 during inserts and loads loses no acknowledged statement, and keeps no part of another',
  async () => {
    const dataDirectory = newPath('data');
    const acknowledged: number[] = [];
    let batches = 0;
    for (let round = 0; round <= ROUNDS; round++) {
      const myriad = await startMyriad({ dataDirectory, workers: 1 });
      try {
        const client = await myriad.connect();
        await client.query('CREATE DATABASE IF NOT EXISTS d');
        await client.query('CREATE TABLE IF NOT EXISTS d.t (batch INT, n INT, PRIMARY KEY (batch, n))');
        const kept = await rowsOf(client, 'SELECT batch, COUNT(*) FROM d.t GROUP BY batch');
        expect(kept.filter(([, rows]) => rows !== BATCH_ROWS)).toEqual([]);
        expect(kept.map(([batch]) => batch)).toEqual(expect.arrayContaining(acknowledged));
        if (round === ROUNDS) break;

        const goal = acknowledged.length + 8 + (round % 5);
        const write = async (loads: boolean): Promise<never> => {
          const writer = await myriad.connect();
          for (;;) {
            const batch = batches++;
            const infileStreamFactory = () =>
              Readable.from(rowsOfBatch(batch).map((row) => Buffer.from(`${row.join('\t')}\n`)));
            if (loads) await writer.query({ sql: "LOAD DATA LOCAL INFILE 'f' INTO TABLE d.t", infileStreamFactory });
            else await writer.query('INSERT INTO d.t VALUES ?', [rowsOfBatch(batch)]);
            if (acknowledged.push(batch) === goal)
              setTimeout(() => process.kill(myriad.pid, 'SIGKILL'), (round * 7) % 20);
          }
        };
        await Promise.allSettled([false, false, true, true].map(write));
        expect(acknowledged.length).toBeGreaterThanOrEqual(goal);
      } finally {
        await myriad.stop();
      }
    }
  },
  ROUNDS * 40_000,
);

test('kill -9 during myriad load leaves the old table', async () => {
  const directory = newPath('data');
  const where = ['--data', directory, '--database', 'd'];
  command('load', ...where, fileWith('n\n1\n'));
  const load = spawn(process.execPath, [
    MAIN,
    'load',
    ...where,
    '--replace',
    fileWith(`n\n${'2\n'.repeat(20_000_000)}`),
  ]);
  const exited = once(load, 'exit');
  const files = (): string[] => readdirSync(directory, { recursive: true, encoding: 'utf8' });
  const hasStaged = (): boolean =>
    files().some((file) => file.startsWith(join('staging', 'write-')) && file.split('/').length > 2);
  while (load.exitCode === null && !hasStaged()) await sleep(10);
  load.kill('SIGKILL');
  expect(await exited).toEqual([null, 'SIGKILL']);
  expect(command('query', ...where, '--format', 'csv', 'SELECT n FROM t').stdout).toBe('n\n1\n');
  expect(hasStaged()).toBe(false);
});
