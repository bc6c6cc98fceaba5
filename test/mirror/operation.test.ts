import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { newDirectory } from '../store/tables.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';
import { MAIN } from '../support/role.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { eventually, metricOf, textRows } from './mirrors.js';

const dataDirectory = newDirectory();
let server: Mariadb;
let sql: Connection;
let myriad: Myriad;
let client: Connection;

beforeAll(async () => {
  server = await startMariadb();
  sql = await server.connect({ multipleStatements: true });
  await sql.query(`CREATE DATABASE outside; CREATE TABLE outside.p (id INT PRIMARY KEY); CREATE DATABASE my_db; USE my_db;
    CREATE TABLE users (id INT PRIMARY KEY, secret TEXT); INSERT INTO users VALUES (1, 'x'), (2, 'y');
    CREATE TABLE log_1 (id INT PRIMARY KEY); INSERT INTO log_1 VALUES (1), (2);
    CREATE TABLE line (log INT, FOREIGN KEY (log) REFERENCES log_1 (id) ON DELETE CASCADE); INSERT INTO line VALUES (1), (2);
    CREATE TABLE orphan (p INT, FOREIGN KEY (p) REFERENCES outside.p (id) ON DELETE CASCADE);
    CREATE TABLE unread (n INT); INSERT INTO unread VALUES (123456)`);
  const args = ['--exclude=my_db.log_*', '--exclude=*.*.SECRET'];
  myriad = await startMyriad({ source: server.url, databases: ['my_db'], dataDirectory, args });
  client = await myriad.connect({ database: 'my_db' });
  await client.query(`${ENGINE_ONLY}, pq_max_queuing_time = 20000`);
});
afterAll(async () => {
  await myriad.stop();
  await server.stop();
});

function run(...args: string[]): Promise<{ failed: boolean; output: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], (error, output, errors) =>
      resolve({ failed: error !== null, output: output || errors }),
    );
  });
}

const ask = (command: string) => run(command, `--store=http://127.0.0.1:${myriad.httpPort}`, `--data=${dataDirectory}`);

test('patterns leave out tables and columns, and status tells why', async () => {
  await sql.query('DELETE FROM log_1 WHERE id = 1');
  expect(await textRows(client, 'SELECT log FROM line')).toEqual([['2']]);
  await expect(client.query('SELECT MAX(secret) FROM users')).rejects.toThrow('excluded');
  await expect(client.query('SELECT COUNT(*) FROM log_1')).rejects.toThrow('--exclude');
  const { output } = await ask('status');
  expect(output).toMatch(/my_db.users +ready +2 +\d+ ms/);
  expect(output).toMatch(/my_db.orphan +excluded +foreign keys let outside.p change it/);
  const mistaken = await run(
    'serve',
    '--data=unused',
    `--source=${server.url}`,
    '--databases=my_db',
    '--exclude=users.secret',
  );
  expect(mistaken).toEqual({ failed: true, output: expect.stringContaining('does not start with one of --databases') });
});

test('damaged files are noticed, and their table is copied again', async () => {
  const objects = join(dataDirectory, 'objects');
  for (const name of readdirSync(objects)) writeFileSync(join(objects, name), 'damaged');
  await expect(client.query('SELECT n FROM unread')).rejects.toThrow('damaged');
  expect(await eventually(() => textRows(client, 'SELECT n FROM unread'))).toEqual([['123456']]);
  await eventually(async () => expect((await ask('verify')).failed).toBe(false));
});

test('verify finds an unlogged write, which is counted and repaired', async () => {
  await sql.query('SET sql_log_bin = 0; UPDATE users SET id = 3 WHERE id = 2; SET sql_log_bin = 1');
  expect(await ask('verify')).toEqual({
    failed: true,
    output: expect.stringMatching(/users +reloading +its rows differ/),
  });
  expect(await metricOf(myriad, 'mismatches_total')).toBe(1);
  expect(await eventually(() => textRows(client, 'SELECT MAX(id) FROM users'))).toEqual([['3']]);
});

test('a view that the source cannot show holds up nothing else', async () => {
  await sql.query(`SET NAMES utf8mb4 COLLATE utf8mb4_unicode_520_ci;
    CREATE VIEW mixed AS SELECT HEX(id) LIKE 'a%' AS x FROM users; CREATE TABLE later (n INT); INSERT INTO later VALUES (7)`);
  expect(await eventually(() => textRows(client, 'SELECT n FROM later'))).toEqual([['7']]);
  await eventually(async () => expect((await ask('status')).output).toMatch(/mixed +excluded .*the source cannot/));
});

test("doctor's output is the statements that make a source fit", async () => {
  await sql.query("CREATE USER m@localhost; SET GLOBAL binlog_format = 'MIXED'");
  const doctor = () => run('doctor', `--source=${server.url.replace('root', 'm')}`, '--databases=my_db');
  const { failed, output } = await doctor();
  expect([failed, ...output.split('\n').filter((line) => /^\w/.test(line))]).toEqual([
    true,
    "SET GLOBAL binlog_format = 'ROW';",
    'GRANT BINLOG MONITOR ON *.* TO `m`@`localhost`;',
    'GRANT REPLICATION SLAVE ON *.* TO `m`@`localhost`;',
    'GRANT SELECT, SHOW VIEW ON `my\\_db`.* TO `m`@`localhost`;',
  ]);
  await sql.query(output);
  expect(await doctor()).toEqual({ failed: false, output: expect.stringContaining('can be mirrored') });
});
