/** TEST_FULL=1 runs the long form: 20 kills and 1,000 reads. TEST_SOURCE_URL names another server, such as a MySQL 8. */
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { secretOfStore } from '../../service/cluster-secret.js';
import { connectToStore } from '../../store/http/client.js';
import { Bank } from '../support/bank.js';
import { Dice } from '../support/dice.js';
import { newDirectory } from '../store/tables.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';
import { startRole } from '../support/role.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { eventually, metricOf } from './mirrors.js';

const [KILLS, READS] = process.env.TEST_FULL ? [20, 1000] : [2, 100];
const LONGEST_LIFE_MS = process.env.TEST_FULL ? 4000 : 200;

const dataDirectory = newDirectory();
const dice = new Dice(5);
let server: Mariadb | undefined;
let source: string;
let bank: Bank;
let myriad: Myriad;
let client: Connection;

async function start(): Promise<void> {
  myriad = await startMyriad({ source, databases: ['bank'], dataDirectory });
  client = await myriad.connect({ database: 'bank' });
  client.on('error', () => undefined);
  await client.query(`${ENGINE_ONLY}, pq_max_queuing_time = 20000`);
}

/** As it opens the store or catches up. */
async function killWhileStarting(): Promise<void> {
  const ports = ['--port=0', '--offline-port=0', '--http-port=0'];
  const starting = startRole(['serve', `--data=${dataDirectory}`, `--source=${source}`, '--databases=bank', ...ports]);
  await Promise.race([starting.ready, sleep(300 + dice.below(LONGEST_LIFE_MS))]);
  await starting.stop('SIGKILL');
}

async function writeThenRead(times: number): Promise<void> {
  for (let i = 0; i < times; i++) await bank.writeThenRead(client);
}

beforeAll(async () => {
  source = process.env.TEST_SOURCE_URL ?? (server = await startMariadb()).url;
  bank = await Bank.open(source);
  await start();
});
afterAll(async () => {
  await bank.close();
  await myriad.stop();
  await server?.stop();
});

test('tables that were copied under writes show whole transactions, and every commit before a read', async () => {
  await writeThenRead(READS);
  expect(await metricOf(myriad, 'loads_total')).toBe(5);
});

test('after kill -9 the store resumes, with no reload', async () => {
  for (let kill = 0; kill < KILLS; kill++) {
    const reading = writeThenRead(Infinity).catch((thrown: unknown) => thrown);
    await sleep(dice.below(LONGEST_LIFE_MS));
    process.kill(myriad.pid, 'SIGKILL');
    expect(await reading).toMatchObject({ fatal: true });
    await myriad.exited;
    if (kill % 2 === 1) await killWhileStarting();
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
