import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { commandLine, lastQuery, rowsOf, valueOf } from '../proxy/clients.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { MAIN, type Myriad, startMyriad } from '../support/myriad.js';
import { freePort } from '../support/ports.js';

const HEAVY = 'SELECT kind, COUNT(*), SUM(price), AVG(price), MAX(sold) FROM shop.sales GROUP BY kind ORDER BY kind';
const scratch = mkdtempSync(join(tmpdir(), 'myriad-serve-'));
let source: Mariadb;
let myriad: Myriad;

beforeAll(async () => {
  source = await startMariadb();
  const admin = await source.connect({ multipleStatements: true });
  await admin.query(`
    CREATE DATABASE shop CHARACTER SET utf8mb4; USE shop;
    CREATE TABLE sales (id INT PRIMARY KEY, kind VARCHAR(9), price DECIMAL(9, 2), sold DATE);
    INSERT INTO sales SELECT seq, ELT(seq % 4, 'tea', 'café', 'milk'), seq / 7, '2020-01-01' + INTERVAL seq % 99 DAY
      FROM seq_1_to_20000`);
  myriad = await startMyriad({ source: source.url, databases: ['shop'] });
});

afterAll(async () => {
  await myriad?.stop();
  await source.stop();
  rmSync(scratch, { recursive: true });
});

test("the stock client gets the source's output from the engine", async () => {
  const output = await commandLine(myriad.port, `${HEAVY}; SHOW STATUS LIKE 'Last_query_engine'`);
  expect(output).toBe(`${await commandLine(source.port, HEAVY)}Variable_name\tValue\nLast_query_engine\tparallel\n`);
});

test('a lookup stays on the source unless forced', async () => {
  const client = await myriad.connect({ database: 'shop' });
  expect(await valueOf(client, 'SELECT price FROM sales WHERE id = 7')).toBe('1.00');
  expect(await lastQuery(client)).toMatchObject({ engine: 'source' });
  await client.query('SET force_parallel_mode = ON, parallel_fallback = OFF');
  expect(await valueOf(client, 'SELECT price FROM sales WHERE id = 7')).toBe('1.00');
  expect(await lastQuery(client)).toMatchObject({ engine: 'parallel' });
  await expect(client.query('SELECT id FROM sales FOR UPDATE')).rejects.toMatchObject({ errno: 1235 });
});

test('a write through the proxy shows in the next heavy query', async () => {
  const client = await myriad.connect();
  await client.query("INSERT INTO shop.sales VALUES (0, 'new', 1, NULL)");
  expect(await rowsOf(client, HEAVY)).toEqual(await rowsOf(await source.connect(), HEAVY));
});

test('the two ports wait for different times', async () => {
  const clients = [await myriad.connect(), await myriad.connect({ port: myriad.offlinePort })];
  const waits = await Promise.all(clients.map((client) => valueOf(client, 'SELECT @@pq_max_queuing_time')));
  expect(waits).toEqual([200, 60_000]);
});

test('health, readiness, metrics and the snapshot are reported', async () => {
  const get = (path: string): Promise<Response> => fetch(`http://127.0.0.1:${myriad.httpPort}${path}`);
  await (await myriad.connect()).query('SELECT 1');
  expect([(await get('/healthz')).status, (await get('/readyz')).status]).toEqual([200, 200]);
  expect(await (await get('/metrics')).text()).toMatch(
    /^myriad_selects_total\{endpoint="online",engine="source"\} \d/m,
  );
  expect(myriad.log()).toContain('Snapshot 100%: 20000 rows');
});

test.each(['SIGTERM', 'SIGINT'])('%s stops it cleanly while a client is connected', async (signal) => {
  const server = await startMyriad();
  (await server.connect()).on('error', () => undefined);
  process.kill(server.pid, signal);
  expect(await server.exited).toBe(0);
  await server.stop();
});

test.each<[string, () => Promise<string[]> | string[], RegExp]>([
  ['an unknown flag', () => ['--fast'], /--fast/],
  ['a bad size', () => ['--memory=lots'], /--memory must be a size/],
  ['a bad number', () => ['--workers=0'], /--workers must be a whole number/],
  ['a bad URL', () => ['--source=root:hunter2@127.0.0.1', '--databases=shop'], /--source must look like/],
  ['a busy port', () => [`--port=${myriad.port}`], /already in use/],
  [
    'an unreachable source',
    async () => [`--source=mysql://root:hunter2@127.0.0.1:${await freePort()}`, '--databases=shop'],
    /source/,
  ],
  [
    'an unwritable directory',
    () => {
      writeFileSync(join(scratch, 'file'), '');
      return [`--data=${join(scratch, 'file', 'data')}`];
    },
    /file\/data/,
  ],
])('%s gets one line and a failing exit', async (mistake, flags, message) => {
  const env = { MYRIAD_DATA: join(scratch, 'data'), MYRIAD_PORT: '0', MYRIAD_OFFLINE_PORT: '0', MYRIAD_HTTP_PORT: '0' };
  const args = [MAIN, 'serve', ...(await flags())];
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', timeout: 30_000 });
  expect(stderr).toMatch(/^myriad: .*\n$/);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('hunter2');
  expect(status).toBe(/bad|unknown/.test(mistake) ? 2 : 1);
});
