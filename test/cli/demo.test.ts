import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { createConnection } from 'mysql2/promise';
import { answerOf } from '../support/answers.js';
import { MAIN } from '../support/myriad.js';

const data = mkdtempSync(join(tmpdir(), 'myriad-demo-'));
let demo: ChildProcess;

afterAll(() => void demo.kill('SIGKILL'));

/** Starts the demo, connects as it says to, and interrupts it. */
async function visitDemo() {
  const anyFreePorts = ['--port=0', '--offline-port=0', '--http-port=0'];
  demo = spawn(process.execPath, [MAIN, 'demo', '--scale=0.01', `--data=${data}`, ...anyFreePorts]);
  const closed = once(demo, 'close');

  let output = '';
  const [, host, port, user, database] = await new Promise<string[]>((resolve, reject) => {
    demo.once('close', () => reject(new Error(`The demo ended early:\n${output}`)));
    for (const stream of [demo.stdout!, demo.stderr!]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const invitation = /mysql --host (\S+) --port (\d+) --user (\w+) (\w+)\n/.exec(output);
        if (invitation) resolve(invitation);
      });
    }
  });

  const connection = await createConnection({ host, port: Number(port), user, database });
  const { rows } = await answerOf(connection, 'SELECT COUNT(*) FROM orders');
  await connection.end();
  demo.kill('SIGINT');
  const [exitCode] = await closed;
  return { output, rows, exitCode };
}

test('generates data once, prints times, and serves until it is interrupted', async () => {
  const first = await visitDemo();
  expect(first).toMatchObject({ rows: [['15000']], exitCode: 0 });
  expect(first.output).toContain('Generating');
  expect(first.output).toMatch(/Q1 +Pricing summary +\d+ ms +\d+ ms/);

  const second = await visitDemo();
  expect(second).toMatchObject({ rows: [['15000']], exitCode: 0 });
  expect(second.output).not.toContain('Generating');
});
