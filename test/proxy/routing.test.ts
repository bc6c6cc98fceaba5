import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { MyriadError } from '../../sql/errors.js';
import { commandLine, lastQuery, rowsOf, valueOf } from './clients.js';
import { eventually } from './config-files.js';
import { ENGINE_ANSWER, resultOf, rowPacket } from './scripted-proxy.js';
import { admin, client, COUNT, proxy, SOURCE_ANSWER, useShop, WARNING } from './scripted-shop.js';
import { ON_MYSQL } from './sources.js';

useShop();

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
    expect(proxy.engine.executed.at(-1)!.session).toMatchObject({ selectLimit: 0, resultCharset: 'latin1' });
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
    for (const _ of ['with a head start', 'without'])
      await expect(ann.query(COUNT)).rejects.toMatchObject({ errno: 1142 });
    expect(proxy.engine.executed).toHaveLength(2);
  });

  test("needs a role's privileges at the moment that it runs", async () => {
    await admin.query('CREATE ROLE clerk; GRANT SELECT ON items TO clerk; CREATE USER dan; GRANT clerk TO dan');
    const dan = await proxy.connect({ user: 'dan' });
    const outcomes: unknown[] = [];
    const [enable, disable] = [() => dan.query('SET ROLE clerk'), () => dan.query('SET ROLE NONE')];
    for (const change of [enable, disable, enable, () => admin.query('REVOKE SELECT ON items FROM clerk')]) {
      await change();
      outcomes.push(await valueOf(dan, 'SELECT COUNT(id) FROM shop.items').catch(({ errno }) => errno));
    }
    expect(outcomes).toEqual([ENGINE_ANSWER, 1142, ENGINE_ANSWER, 1142]);
  });

  test.each([0, 1, 10, 1234])('of %i rows leaves FOUND_ROWS() right, without running again', async (count) => {
    proxy.engine.run = async () => resultOf(Readable.from(Array.from({ length: count }, (_, i) => rowPacket(i))));
    await client.query('SELECT id FROM items');
    for (const sql of ['SHOW WARNINGS', 'SET @a = 1', 'COMMIT']) await client.query(sql);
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
    // MySQL does not prepare it.
    expect((await client[ON_MYSQL ? 'query' : 'execute']('SHOW WARNINGS'))[0]).toEqual([
      { Level: 'Warning', Code: 3126, Message: WARNING.message },
    ]);
    expect(await valueOf(client, 'SELECT @@warning_count')).toBe(1);
    await client.query(COUNT);
    expect(await lastQuery(client)).toMatchObject({ nodes: '2' });
    expect(await rowsOf(client, 'SHOW WARNINGS')).toEqual([]);
  });

  test("is counted in the engine's status", async () => {
    await client.query(COUNT);
    expect(await rowsOf(client, "SHOW GLOBAL STATUS WHERE Variable_name IN ('scripted_queries', 'Uptime')")).toEqual([
      ['Scripted_queries', '1'],
      ['Uptime', expect.any(String)],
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
    expect(await rowsOf(client, `EXPLAIN FORMAT=TREE ${COUNT}`)).toEqual(
      await rowsOf(admin, `EXPLAIN ${ON_MYSQL ? 'FORMAT=TREE' : ''} ${COUNT}`),
    );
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

  test('by a KILL QUERY that came while it was being judged', async () => {
    const killer = await proxy.connect();
    void proxy.engine.hang();
    proxy.engine.judged = eventually(() => proxy.engine.assessed.length).then(() =>
      killer.query(`KILL QUERY ${client.threadId}`),
    );
    await expect(client.query(`${COUNT} WHERE id`)).rejects.toMatchObject({ errno: 1317 });
  });

  test("by the source's time limit", async () => {
    void proxy.engine.hang();
    await client.query(ON_MYSQL ? 'SET max_execution_time = 200' : 'SET max_statement_time = 0.2');
    await expect(client.query(COUNT)).rejects.toMatchObject({ errno: ON_MYSQL ? 3024 : 1969 });
  });

  test('when the client leaves', async () => {
    const begun = proxy.engine.hang();
    client.query(COUNT).catch(() => undefined);
    const signal = await begun;
    client.destroy();
    await once(signal, 'abort');
    expect(signal.aborted).toBe(true);
  });
});
