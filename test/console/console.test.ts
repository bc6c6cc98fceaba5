import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { rowsOf } from '../proxy/clients.js';
import { ConfigFiles, eventually } from '../proxy/config-files.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';
import { logInOn, send, startBrowser } from './browser.js';
import { logIn, post } from './client.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const SETUP = `
  CREATE DATABASE shop; USE shop;
  CREATE TABLE sales (id INT PRIMARY KEY, region INT, amount DECIMAL(20,2));
  INSERT INTO sales SELECT seq, seq % 4, seq / 100 FROM seq_1_to_100000;
  CREATE TABLE salaries (id INT PRIMARY KEY);
  CREATE TABLE \`${MARKUP}\` (id INT PRIMARY KEY);
  CREATE USER ann IDENTIFIED BY 'a', watcher IDENTIFIED BY 'w', near@'127.0.0.1' IDENTIFIED BY 'n';
  GRANT SELECT ON shop.sales TO ann;
  GRANT PROCESS ON *.* TO watcher`;
const BY_REGION = 'SELECT region, SUM(amount) FROM shop.sales GROUP BY region ORDER BY region';
const ENDLESS =
  'SELECT /*+ SET_VAR(max_parallel_degree=1) */ COUNT(*) FROM shop.sales a, shop.sales b WHERE a.amount * b.amount % 7 = a.id + b.id';

const files = new ConfigFiles();
let source: Mariadb;
let myriad: Myriad;
const as = (user: string, options = {}) => logIn(myriad.httpPort, user, user === 'root' ? '' : user[0]!, options);
const typed = (sql: string) => ({ sql, database: '' });

beforeAll(async () => {
  source = await startMariadb();
  await (await source.connect({ multipleStatements: true })).query(SETUP);
  const endpoints = [
    { name: 'online', port: 0 },
    { name: 'offline', port: 0 },
    { name: 'sealed', port: 0, requireTls: true },
  ];
  const config = files.write('config.yaml', { endpoints, tls: files.certificate('proxy') });
  const args = [`--config=${config}`, '--console-hosts=db.example'];
  myriad = await startMyriad({ source: source.url, databases: ['shop'], args });
});

afterAll(async () => {
  await myriad.stop();
  await source.stop();
  files.remove();
});

describe('access', () => {
  test('needs a login, which ends at logout or with its connections', async () => {
    await expect(post(myriad.httpPort, 'queries')).rejects.toThrow(/^401/);
    await expect(logIn(myriad.httpPort, 'ann', 'wrong')).rejects.toThrow(/^401 Access denied for user 'ann'/);
    await expect(as('ann', { endpoint: 'other' })).rejects.toThrow("There is no endpoint 'other'");
    const [leaving, killed] = [await as('ann'), await as('ann')];
    await leaving.logOut();
    await expect(leaving.viewer()).rejects.toThrow(/^401/);
    const running = killed.run(typed('SELECT SLEEP(60)')).catch(String);
    await eventually(async () => (await killed.queries()).running.length);
    await (await source.connect()).query('KILL USER ann');
    expect(await running).toMatch(/401|killed/);
    await expect(killed.viewer()).rejects.toThrow(/^401/);
  });

  test('refuses other origins and host names', async () => {
    const welcome = (headers: Record<string, string>) => post(myriad.httpPort, 'welcome', null, { headers });
    await expect(welcome({ host: 'other.example' })).rejects.toThrow(/^403 .*--console-hosts/);
    for (const origin of ['http://other.example', 'http://127.0.0.1:1', 'null']) {
      await expect(welcome({ origin })).rejects.toThrow(/^403 .*other origins/);
    }
    for (const host of ['db.example', 'localhost:9', '[::1]:9']) {
      expect(await welcome({ host, origin: `https://${host}` })).toMatchObject({ isStandalone: false });
    }
  });

  test("judges the browser's own address, and takes plain HTTP for secure only from this machine", async () => {
    const elsewhere = { localAddress: '127.0.0.2' };
    expect(await (await as('near')).viewer()).toMatchObject({ account: 'near@127.0.0.1' });
    await expect(as('near', elsewhere)).rejects.toThrow("Access denied for user 'near'@'127.0.0.2'");
    expect(await (await as('ann', elsewhere)).viewer()).toMatchObject({ account: 'ann@%' });
    expect(await (await as('ann', { endpoint: 'sealed' })).viewer()).toMatchObject({ endpoint: 'sealed' });
    await expect(as('ann', { ...elsewhere, endpoint: 'sealed' })).rejects.toThrow('only connections that use TLS');
  });

  test('shows an account only its own tables and queries, and lets the source judge a cancel', async () => {
    const [ann, watcher, root] = await Promise.all([as('ann'), as('watcher'), as('root')]);
    expect((await ann.mirror()).tables).toMatchObject([{ name: 'sales', state: 'ready', rows: 100_000 }]);
    expect((await watcher.mirror()).tables).toEqual([]);
    await expect(ann.run(typed('SELECT * FROM shop.salaries'))).rejects.toThrow('Error 1142');

    await root.run(typed("SELECT SLEEP(0.06), 'private'"));
    const endless = root.run(typed(`${ENDLESS} -- private`)).catch(String);
    const query = await eventually(async () => (await watcher.queries()).running.find((q) => q.engine === 'parallel'));
    expect(JSON.stringify(await ann.queries())).not.toContain('private');
    await expect(ann.cancel(query)).rejects.toThrow(/^404/);
    await expect(watcher.cancel(query)).rejects.toThrow('not owner');
    await root.stop();
    expect(await endless).toContain('Error 1317');

    await root.run(typed('REVOKE PROCESS ON *.* FROM watcher'));
    expect(JSON.stringify(await watcher.queries())).not.toContain('private');
    await expect(ann.tune({ endpoint: 'online', parallel: false, degree: 1, policy: null })).rejects.toThrow(/^403/);
    await expect(root.tune({ endpoint: 'online', parallel: true, degree: -1, policy: null })).rejects.toThrow(/^400/);
  });
});

test('gives values exactly, and only the first rows of many', async () => {
  const root = await as('root');
  const values = await root.run(typed("SELECT 9007199254740993, 1.10, NULL, 'é😀', x'00ff', DATE '2024-02-29'"));
  expect(values.tables[0]!.rows).toEqual([['9007199254740993', '1.10', null, 'é😀', '0x00ff', '2024-02-29']]);
  const many = await root.run({ sql: 'SELECT * FROM sales', database: 'shop' });
  expect([many.tables[0]!.rows.length, many.tables[0]!.rowCount]).toEqual([1000, 100_000]);
  expect(await root.run(typed('INSERT INTO salaries VALUES (1), (2)'))).toMatchObject({ affectedRows: 2, tables: [] });
  await expect(root.explain(typed('DELETE FROM salaries'))).rejects.toThrow('Only a SELECT');
  const declined = await root.explain(typed('SELECT SUM(SLEEP(60)) FROM sales'));
  expect(declined.ran).toEqual({ engine: 'source', reason: expect.stringMatching(/sleep/i) });
});

describe('in a browser', () => {
  let browser: Browser;
  let page: Page;
  const faults: string[] = [];
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  const visit = (name: string) => page.getByRole('link', { name }).click();
  const rowWith = (name: string, text: string) => card(name).getByRole('row').filter({ hasText: text });

  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (entry) => entry.text().includes('Content Security Policy') && faults.push(entry.text()));
    await page.goto(`http://127.0.0.1:${myriad.httpPort}`);
  });

  afterAll(() => browser.close());

  test('logs in, and shows the node and its history', async () => {
    await logInOn(page, 'root', 'wrong');
    expect(await page.getByRole('alert').innerText()).toContain('Access denied');
    await logInOn(page, 'root', '');
    expect(await rowWith('Nodes', 'this process').innerText()).toContain('0 of 2');
    await card('Demand').locator('canvas').waitFor();
  });

  test('runs SQL, and draws its plan with a time for each worker', async () => {
    await send(page, 'Run', BY_REGION);
    const total = rowWith('Result', '12500500.00');
    await total.waitFor();
    expect(await total.getByRole('cell').allInnerTexts()).toEqual(['0', '12500500.00']);
    await send(page, 'Explain', BY_REGION);
    const scan = card('Plan').locator('.slice', { hasText: 'Parallel table scan on sales' });
    await scan.waitFor();
    const time = expect.stringMatching(/\d m?s$/);
    expect(await scan.locator('.workers li').allInnerTexts()).toEqual([time, time]);
    expect(await card('Plan').locator('.exchange').first().innerText()).toMatch(/^Gather/);
  });

  test.each([
    ['the engine', ENDLESS],
    ['the source', 'SELECT SUM(SLEEP(60)) FROM shop.sales'],
  ])("cancels another client's query on %s", async (_, sql) => {
    const failure = (await myriad.connect({ user: 'ann', password: 'a' })).query(sql).catch(({ errno }) => errno);
    await visit('Queries');
    await rowWith('Running', sql).getByRole('button', { name: 'Cancel' }).click();
    expect(await failure).toBe(1317);
    expect(await rowWith('Recent', sql).filter({ hasText: 'ann@%' }).innerText()).toContain('failed');
  });

  test('says what stayed on the source and why, with names and SQL as text', async () => {
    const client = await myriad.connect();
    for (const id of [1, 2]) await client.query(`SELECT SLEEP(0.06), '${MARKUP}' FROM shop.sales WHERE id = ${id}`);
    const twice = rowWith('Heaviest on the source', MARKUP).filter({ has: page.getByText('2', { exact: true }) });
    expect(await twice.locator('.remark').innerText()).toMatch(/sleep/i);
    await visit('Mirror');
    expect(await rowWith('Tables', MARKUP).innerText()).toContain('ready');
    await send(page, 'Run', `SELECT '${MARKUP}'`);
    expect(await rowWith('Result', MARKUP).getByRole('cell').innerText()).toBe(MARKUP);
    expect(await page.locator('main img').count()).toBe(0);
  });

  test("changes an endpoint's settings", async () => {
    const apply = async (expected: string) => {
      await card('offline').getByRole('button', { name: 'Apply' }).click();
      await card('offline').getByText(expected).waitFor();
      const client = await myriad.connect({ port: myriad.offlinePort });
      await client.query(BY_REGION);
      const [status] = await rowsOf(client, "SHOW STATUS LIKE 'Last_query_engine'");
      return [status![1], ...(await rowsOf(client, 'SELECT @@max_parallel_degree, @@parallel_workers_policy'))[0]!];
    };
    await visit('Endpoints');
    await card('offline').getByLabel('Degree').fill('1');
    await card('offline').getByLabel('Policy').selectOption('LOCAL');
    expect(await apply('max_parallel_degree: 1')).toEqual(['parallel', 1, 'LOCAL']);
    await card('offline').getByLabel('Parallel query').uncheck();
    expect(await apply('parallel off')).toEqual(['source', 0, 'LOCAL']);
  });

  test('logs out, having met no fault', async () => {
    await page.getByRole('button', { name: 'Log out' }).click();
    await page.getByLabel('Password').waitFor();
    expect(faults).toEqual([]);
  });
});
