import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { MyriadError } from '../../sql/errors.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { commandLine, lastQuery, rowsOf, valueOf } from './clients.js';
import { eventually } from './config-files.js';
import { ENGINE_ANSWER, resultOf, rowPacket, type ScriptedProxy, startScriptedProxy } from './scripted-proxy.js';

const COUNT = 'SELECT COUNT(id) FROM items';
const SOURCE_ANSWER = 3;
const WARNING = { level: 'Warning', code: 3126, message: 'a hint is ignored' } as const;

let source: Mariadb;
let admin: Connection;
let proxy: ScriptedProxy;
let client: Connection;

beforeAll(async () => {
  source = await startMariadb();
  admin = await source.connect({ multipleStatements: true });
  await admin.query(`
    CREATE DATABASE shop; USE shop;
    CREATE TABLE items (id INT PRIMARY KEY, cost INT); INSERT INTO items VALUES (1, 1), (2, 2), (3, 3);
    CREATE USER ann; CREATE USER bob;
    CREATE FUNCTION add_item() RETURNS INT DETERMINISTIC BEGIN INSERT INTO items VALUES (4, 4); RETURN 1; END;
    CREATE PROCEDURE add_and_fail() BEGIN DO add_item(); SIGNAL SQLSTATE '45000'; END;
    CREATE FUNCTION hide_items() RETURNS INT DETERMINISTIC BEGIN CREATE TEMPORARY TABLE items (id INT); RETURN 1; END`);
  proxy = await startScriptedProxy(source.url);
});

beforeEach(async () => {
  proxy.engine.reset();
  client = await proxy.connect({ database: 'shop', multipleStatements: true });
});

afterEach(() => client.destroy());

afterAll(async () => {
  await proxy?.stop();
  await source.stop();
});

describe('a heavy query', () => {
  test("runs on the engine, under the source's column names", async () => {
    expect((await client.query(COUNT))[0]).toEqual([{ 'COUNT(id)': ENGINE_ANSWER }]);
    expect(await lastQuery(client)).toMatchObject({ engine: 'parallel', workers: '3', nodes: '1', cost: '0.000000' });
    expect(await rowsOf(client, "SHOW STATUS LIKE 'Prepared_stmt_count'")).toEqual([['Prepared_stmt_count', '0']]);
  });

  test("runs under the connection's variables as they are now", async () => {
    await client.query(COUNT);
    await client.query('SET sql_select_limit = 0, character_set_results = latin1');
    await client.query(COUNT);
    expect(proxy.engine.executed[1]!.session).toMatchObject({ selectLimit: 0, resultCharset: 'latin1' });
  });

  test('follows USE', async () => {
    await client.query(COUNT);
    await client.query('USE mysql');
    await client.query('SELECT COUNT(id) FROM shop.items');
    expect(proxy.engine.assessed.map(({ session }) => session.database)).toEqual(['shop', 'mysql']);
  });

  test('needs the privileges that the source asks for', async () => {
    await admin.query('GRANT SELECT (id) ON items TO ann');
    const ann = await proxy.connect({ user: 'ann', database: 'shop' });
    expect(await valueOf(ann, COUNT)).toBe(ENGINE_ANSWER);
    await expect(ann.query('SELECT COUNT(cost) FROM items')).rejects.toMatchObject({ errno: 1143 });
    await admin.query('REVOKE SELECT (id) ON items FROM ann');
    await expect(ann.query(COUNT)).rejects.toMatchObject({ errno: 1142 });
    expect(proxy.engine.executed).toHaveLength(1);
  });

  test.each([0, 1, 10, 1234])('of %i rows leaves FOUND_ROWS() right, without running again', async (count) => {
    proxy.engine.run = async () => resultOf(Readable.from(Array.from({ length: count }, (_, i) => rowPacket(i))));
    await client.query('SELECT id FROM items');
    await client.query('SHOW WARNINGS');
    expect(await valueOf(client, 'SELECT FOUND_ROWS()')).toBe(count);
  });

  test('leaves FOUND_ROWS() counting the rows that it skipped', async () => {
    await client.query('SELECT id FROM items LIMIT 2, 1');
    expect(await valueOf(client, 'SELECT FOUND_ROWS()')).toBe(SOURCE_ANSWER);
  });

  test("shows the engine's warnings and not those of the statement before", async () => {
    proxy.engine.run = async () => ({ ...resultOf(), nodes: 2, warnings: [WARNING] });
    const printed = await commandLine(proxy.port, `DO 1/0; ${COUNT}`, '--show-warnings', '-N', 'shop');
    expect(printed.split('\n').slice(1)).toEqual([`${ENGINE_ANSWER}`, 'Warning (Code 3126): a hint is ignored', '']);
    await client.query(COUNT);
    expect(await valueOf(client, 'SHOW COUNT(*) WARNINGS')).toBe(1);
    expect((await client.execute('SHOW WARNINGS'))[0]).toEqual([
      { Level: 'Warning', Code: 3126, Message: WARNING.message },
    ]);
    expect(await valueOf(client, 'SELECT @@warning_count')).toBe(1);
    await client.query(COUNT);
    expect(await lastQuery(client)).toMatchObject({ nodes: '2' });
    expect(await rowsOf(client, 'SHOW WARNINGS')).toEqual([]);
  });

  test("is counted in the engine's status", async () => {
    await client.query(COUNT);
    expect(
      await rowsOf(client, "SHOW GLOBAL STATUS WHERE Variable_name IN ('scripted_queries', 'Compression')"),
    ).toEqual([
      ['Compression', 'OFF'],
      ['Scripted_queries', '1'],
    ]);
  });

  test('is produced no faster than the client reads', async () => {
    let batches = 0;
    const finished = new AbortController();
    async function* endless(): AsyncGenerator<Uint8Array> {
      try {
        for (; ; batches++) yield rowPacket('1'.repeat(2 ** 20));
      } finally {
        finished.abort();
      }
    }
    proxy.engine.run = async () => resultOf(endless());
    const { stream } = (client as unknown as { connection: { stream: Socket } }).connection;
    stream.pause();
    client.query(COUNT).catch(() => undefined);
    await sleep(300);
    expect(batches).toBeLessThan(32);
    stream.destroy();
    await once(finished.signal, 'abort');
  });
});

describe('a query stays on the source', () => {
  test.each([
    ['BEGIN', 'in a transaction', 'COMMIT'],
    ['SET autocommit = 0', 'autocommit is off', 'SET autocommit = 1'],
    ['LOCK TABLES items READ', 'LOCK TABLES', 'UNLOCK TABLES'],
    ['DO 1; /*!40000 LOCK TABLES items READ */', 'LOCK TABLES', 'DO 1; UNLOCK TABLES'],
    ['SET TRANSACTION ISOLATION LEVEL SERIALIZABLE', 'SET TRANSACTION', 'DO 1'],
    ["SET tx_isolation = 'READ-UNCOMMITTED'", 'READ UNCOMMITTED', 'SET tx_isolation = DEFAULT'],
    ['SET sql_log_bin = 0', 'sql_log_bin', 'SET sql_log_bin = 1'],
    ['SET NAMES gbk', 'character set', 'SET NAMES utf8mb4'],
    ['SET max_parallel_degree = 0', 'max_parallel_degree', 'SET max_parallel_degree = DEFAULT'],
  ])('after %s', async (before, reason, undo) => {
    await client.query(before);
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER);
    expect(await lastQuery(client)).toMatchObject({
      engine: 'source',
      fallback_reason: expect.stringContaining(reason),
    });
    await client.query(undo);
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
  });

  test('while a temporary table hides its table, even one that a function made', async () => {
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
    await client.query('SELECT hide_items()');
    expect(await valueOf(client, COUNT)).toBe(0);
    await client.query('DROP TEMPORARY TABLE items');
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
  });

  test('when the source gives a column another type', async () => {
    expect(await valueOf(client, 'SELECT AVG(id) FROM items')).toBe('2.0000');
  });

  test('on a guess after a long run of its shape, until one is slow or fallback is off', async () => {
    proxy.engine.assessment = { kind: 'light', always: false };
    const isAssessed = async (seconds = 0): Promise<boolean> => {
      proxy.engine.assessed = [];
      await client.query(`SELECT SLEEP(${seconds}) FROM items WHERE id = 1`);
      return proxy.engine.assessed.length > 0;
    };
    for (let i = 0; i < 32; i++) expect(await isAssessed()).toBe(true);
    await eventually(async () => !(await isAssessed()));
    await client.query('SET parallel_fallback = OFF');
    expect(await isAssessed()).toBe(true);
    await client.query('SET parallel_fallback = ON');
    await eventually(async () => !(await isAssessed(0.05)));
    expect(await isAssessed()).toBe(true);
  });

  test('without being assessed again, when its shape is always light', async () => {
    proxy.engine.assessment = { kind: 'light', always: true };
    for (const id of [1, 2, 3]) expect(await valueOf(client, `SELECT cost FROM items WHERE id = ${id}`)).toBe(id);
    expect(proxy.engine.assessed).toHaveLength(1);
    await client.query('SET force_parallel_mode = ON');
    await client.query('SELECT cost FROM items WHERE id = 1');
    expect(proxy.engine.assessed).toHaveLength(2);
  });
});

describe('under READ COMMITTED', () => {
  beforeEach(() => client.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; SET autocommit = 0'));

  test('a transaction uses the engine while it has only read', async () => {
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
    const { assessment } = proxy.engine;
    proxy.engine.assessment = { kind: 'light', always: false };
    for (const sql of ['BEGIN', 'SELECT cost FROM items', 'SELECT VERSION()', 'SAVEPOINT a']) await client.query(sql);
    proxy.engine.assessment = assessment;
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
  });

  test.each([
    ['INSERT INTO items VALUES (4, 4)'],
    ['SELECT add_item()'],
    ['SET @a = add_item()'],
    ['CALL add_and_fail()'],
    ['DO 1; INSERT INTO items VALUES (4, 4); nonsense'],
    ['SET STATEMENT max_statement_time = 9 FOR INSERT INTO items SET id = 4'],
  ])('a transaction sees what it wrote with %s', async (write) => {
    await client.query(write).catch(() => undefined);
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER + 1);
    await client.query('ROLLBACK');
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
  });

  test.each([
    ['SET TRANSACTION ISOLATION LEVEL REPEATABLE READ', 'BEGIN'],
    ["SET tx_isolation = 'REPEATABLE-READ'", 'BEGIN', "SET tx_isolation = 'READ-COMMITTED'"],
  ])('a transaction at another level stays on the source: %s', async (...statements) => {
    for (const sql of statements) await client.query(sql);
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER);
  });
});

describe('EXPLAIN', () => {
  test.each(['EXPLAIN', 'EXPLAIN FORMAT=TREE', 'EXPLAIN ANALYZE', 'ANALYZE FORMAT=JSON'])(
    "%s of a heavy query is the engine's, given the privileges",
    async (prefix) => {
      expect((await client.query(`${prefix} ${COUNT}`))[0]).toEqual([{ ignored: ENGINE_ANSWER }]);
      await admin.query('GRANT SELECT (id) ON items TO ann');
      const ann = await proxy.connect({ user: 'ann', database: 'shop' });
      await expect(ann.query(`${prefix} SELECT COUNT(cost) FROM items`)).rejects.toMatchObject({ errno: 1143 });
      expect(proxy.engine.executed.map(({ sql }) => sql)).toEqual([`${prefix} ${COUNT}`]);
    },
  );

  test("of a view needs what the source asks for, since the plan shows the view's tables", async () => {
    await admin.query('CREATE VIEW cheap AS SELECT id FROM items; CREATE USER cat; GRANT SELECT ON cheap TO cat');
    proxy.engine.assessment = { kind: 'heavy', tables: ['cheap', 'items'].map((name) => ({ database: 'shop', name })) };
    const cat = await proxy.connect({ user: 'cat', database: 'shop' });
    expect(await valueOf(cat, 'SELECT COUNT(id) FROM cheap')).toBe(ENGINE_ANSWER);
    await expect(cat.query('EXPLAIN SELECT COUNT(id) FROM cheap')).rejects.toMatchObject({ errno: 1345 });
  });

  test("of a light query is the source's, with a note that says why", async () => {
    proxy.engine.assessment = { kind: 'light', always: true, warnings: [WARNING] };
    expect(await rowsOf(client, `EXPLAIN FORMAT=TREE ${COUNT}`)).toEqual(await rowsOf(admin, `EXPLAIN ${COUNT}`));
    expect(await rowsOf(client, 'SHOW WARNINGS')).toEqual([
      ['Warning', 3126, WARNING.message],
      ['Note', 1235, expect.stringContaining('below the thresholds')],
    ]);
    expect(await commandLine(proxy.port, COUNT, '--show-warnings', 'shop')).toContain(WARNING.message);
  });
});

describe('when the engine fails', () => {
  test('before the first row, the source answers unless fallback is off', async () => {
    proxy.engine.run = () => Promise.reject(new MyriadError('outOfMemory', 'no memory'));
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER);
    expect(await lastQuery(client)).toMatchObject({ engine: 'source', fallback_reason: 'no memory' });
    await client.query('SET parallel_fallback = OFF');
    await expect(client.query(COUNT)).rejects.toMatchObject({
      errno: 1235,
      message: expect.stringMatching('no memory'),
    });
  });

  test('no more than eight queries fall back at once', async () => {
    proxy.engine.run = () => Promise.reject(new MyriadError('unavailable', 'down'));
    const waiting = "SELECT GET_LOCK('gate', 60) + RELEASE_LOCK('gate') FROM shop.items LIMIT 1";
    const onSource = (): Promise<unknown> =>
      valueOf(admin, "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User lock'");
    await admin.query("DO GET_LOCK('gate', 0)");
    const answers = Array.from({ length: 10 }, async () => valueOf(await proxy.connect(), waiting));
    while (proxy.engine.executed.length < 10 || Number(await onSource()) < 8) await sleep(10);
    await sleep(100);
    expect(await onSource()).toBe(8);
    await admin.query("DO RELEASE_LOCK('gate')");
    expect(await Promise.all(answers)).toEqual(answers.map(() => 2));
  });

  test('after the first row, the client gets the error and keeps its connection', async () => {
    async function* failing(): AsyncGenerator<Uint8Array> {
      yield rowPacket(1);
      throw new MyriadError('outOfMemory', 'no memory');
    }
    proxy.engine.run = async () => resultOf(failing());
    await expect(client.query(COUNT)).rejects.toMatchObject({ errno: 1037 });
    expect(await valueOf(client, 'SELECT 7')).toBe(7);
  });

  test.each(['ON', 'OFF'])("bad SQL gets the source's error with parallel_fallback %s", async (fallback) => {
    proxy.engine.assessment = { kind: 'declined', reason: 'column cost is private' };
    await client.query(`SET parallel_fallback = ${fallback}`);
    await expect(client.query('SELECT FROM items')).rejects.toMatchObject({ errno: 1064 });
    await expect(client.query('SELECT ? FROM items')).rejects.toMatchObject({ errno: 1064 });
    await expect(client.query('SELECT nothing FROM items')).rejects.toMatchObject({ errno: 1054 });

    const bob = await proxy.connect({ user: 'bob' });
    await bob.query(`SET parallel_fallback = ${fallback}`);
    await expect(bob.query('SELECT cost FROM shop.items')).rejects.toMatchObject({ errno: 1142 });
    expect(await lastQuery(bob)).toMatchObject({ fallback_reason: '' });
  });
});

describe("the engine's query is aborted", () => {
  test('by KILL QUERY, if the source allows it', async () => {
    const begun = proxy.engine.hang();
    const failure = client.query(COUNT).catch((error: unknown) => error);
    const signal = await begun;
    const kill = `KILL QUERY ${client.threadId}`;
    await expect((await proxy.connect({ user: 'bob' })).query(kill)).rejects.toMatchObject({ errno: 1095 });
    expect(signal.aborted).toBe(false);
    await (await proxy.connect()).query(kill);
    expect(await failure).toMatchObject({ errno: 1317 });
    expect(await valueOf(client, 'SELECT 7')).toBe(7);
  });

  test('by max_statement_time', async () => {
    void proxy.engine.hang();
    await client.query('SET max_statement_time = 0.2');
    await expect(client.query(COUNT)).rejects.toMatchObject({ errno: 1969 });
  });

  test('when the client leaves', async () => {
    const begun = proxy.engine.hang();
    client.query(COUNT).catch(() => undefined);
    const signal = await begun;
    client.destroy();
    await once(signal, 'abort');
    expect(signal.reason).toMatchObject({ code: 1317 });
  });
});

describe('the parallel variables', () => {
  test("are set, read and shown beside the source's", async () => {
    await client.query("SET @a = 1, SESSION max_parallel_degree = 2, @@force_parallel_mode := 'on', wait_timeout = 99");
    const [rows] = await client.query(
      'SELECT @a, @@max_parallel_degree, @@GLOBAL.max_parallel_degree g, @@wait_timeout',
    );
    expect(rows).toEqual([{ '@a': 1, '@@max_parallel_degree': 2, g: 3, '@@wait_timeout': 99 }]);
    expect(await rowsOf(client, "SHOW VARIABLES LIKE 'for%'")).toEqual([
      ['force_parallel_mode', 'ON'],
      ['foreign_key_checks', 'ON'],
    ]);
  });

  test.each([
    ['SET max_parallel_degree = 1, parallel_fallback = 7', 1231],
    ['SET max_parallel_degree = -1', 1231],
    ['SET max_parallel_degree = 1, no_such_variable = 1', 1193],
    ['SET max_parallel_degree = 1, max_parallel_workers = 99', 1238],
    ['SET GLOBAL max_parallel_degree = 1', 1235],
  ])('keep their values when %s fails', async (sql, errno) => {
    await expect(client.query(sql)).rejects.toMatchObject({ errno });
    expect(await valueOf(client, 'SELECT @@max_parallel_degree')).toBe(3);
  });

  test('yield to a hint, for one statement', async () => {
    await client.query('SET max_parallel_degree = 2');
    await client.query("SELECT /*+ SET_VAR(max_parallel_degree=7) SET_VAR(pdq_priority='x') */ COUNT(id) FROM items");
    await client.query("SELECT COUNT(id) FROM items WHERE '/*+ SET_VAR(max_parallel_degree=7) */' > ''");
    expect(proxy.engine.executed.map(({ settings }) => settings.max_parallel_degree)).toEqual([7, 2]);
  });
});
