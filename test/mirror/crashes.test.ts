/** TEST_FULL=1 runs the long form: 20 kills and 1,000 reads. */
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { secretOfStore } from '../../service/cluster-secret.js';
import { connectToStore } from '../../store/http/client.js';
import { Dice } from '../support/dice.js';
import { newDirectory } from '../store/tables.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { eventually, metricOf, textRows } from './mirrors.js';

const [KILLS, READS] = process.env.TEST_FULL ? [20, 1000] : [2, 100];
const ACCOUNTS = 30_000;
const TOTAL_AND_MARK = `SELECT (SELECT SUM(balance) FROM checking) + (SELECT SUM(balance) FROM savings),
  (SELECT MAX(n) FROM marks), (SELECT COUNT(*) FROM carts) * 2 - (SELECT COUNT(*) FROM items)`;

const dataDirectory = newDirectory();
const dice = new Dice(5);
const done = new AbortController();
let server: Mariadb;
let sql: Connection;
let writers: Promise<void>[];
let myriad: Myriad;
let client: Connection;
let mark = 0;

async function keepWriting(statement: (round: number) => string): Promise<void> {
  const connection = await server.connect({ database: 'bank', multipleStatements: true });
  for (let round = 1; !done.signal.aborted; round++)
    await connection.query(`BEGIN; ${statement(round)}; COMMIT`).then(() => sleep(10));
}

async function start(): Promise<void> {
  myriad = await startMyriad({ source: server.url, databases: ['bank'], dataDirectory });
  client = await myriad.connect({ database: 'bank' });
  await client.query(`${ENGINE_ONLY}, pq_max_queuing_time = 20000`);
}

async function writeThenRead(times: number): Promise<void> {
  for (let i = 0; i < times; i++) {
    await sql.query('UPDATE marks SET n = ?', [++mark]);
    expect(await textRows(client, TOTAL_AND_MARK)).toEqual([['0', String(mark), '0']]);
  }
}

beforeAll(async () => {
  server = await startMariadb();
  sql = await server.connect({ multipleStatements: true });
  await sql.query(`CREATE DATABASE bank; USE bank; CREATE TABLE marks (n INT); INSERT INTO marks VALUES (0);
    CREATE TABLE checking (id INT PRIMARY KEY, balance INT); INSERT INTO checking SELECT seq, 0 FROM seq_0_to_${ACCOUNTS};
    CREATE TABLE savings LIKE checking; INSERT INTO savings SELECT * FROM checking; CREATE TABLE carts (id INT PRIMARY KEY);
    CREATE TABLE items (id SERIAL PRIMARY KEY, cart INT, FOREIGN KEY (cart) REFERENCES carts (id) ON DELETE CASCADE)`);
  const transfer = (): string => `UPDATE checking SET balance = balance - 7 WHERE id = ${dice.below(ACCOUNTS)};
    UPDATE savings SET balance = balance + 7 WHERE id = ${dice.below(ACCOUNTS)}`;
  const shop = (cart: number): string =>
    `INSERT INTO carts VALUES (${cart}); INSERT INTO items (cart) VALUES (${cart}), (${cart}); DELETE FROM carts WHERE id = ${cart - 9}`;
  writers = [transfer, transfer, shop].map(keepWriting);
  await start();
});
afterAll(async () => {
  done.abort();
  await Promise.all(writers);
  await myriad.stop();
  await server.stop();
});

test('tables that were copied under writes show whole transactions, and every commit before a read', async () => {
  await writeThenRead(READS);
  expect(await metricOf(myriad, 'loads_total')).toBe(5);
});

test('after kill -9 the store resumes, with no reload', async () => {
  for (let kill = 0; kill < KILLS; kill++) {
    await sleep(dice.below(process.env.TEST_FULL ? 4000 : 200));
    client.destroy();
    process.kill(myriad.pid, 'SIGKILL');
    await myriad.exited;
    await start();
    await writeThenRead(READS / KILLS / 2);
    expect(await metricOf(myriad, 'loads_total')).toBe(0);
  }
});

test('a disk that takes no writes stops neither answers nor a later restart', async () => {
  execFileSync('prlimit', [`--pid=${myriad.pid}`, '--fsize=0']);
  await eventually(async () => expect(myriad.log()).toContain('cannot write to'));
  await writeThenRead(5);
  await myriad.stop();
  await start();
  await writeThenRead(5);
  expect(await metricOf(myriad, 'loads_total')).toBe(0);
});

test('verification under writes finds no difference', async () => {
  const secret = await secretOfStore(dataDirectory);
  const store = connectToStore(`http://127.0.0.1:${myriad.httpPort}`, secret);
  const verdicts = await store.client.verify().finally(() => store.close());
  expect(verdicts.map(({ outcome, reason }) => reason ?? outcome)).toEqual(Array(5).fill('same'));
});
