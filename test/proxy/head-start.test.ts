import { once } from 'node:events';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { lastQuery, rowsOf, valueOf } from './clients.js';
import { ENGINE_ANSWER, resultOf } from './scripted-proxy.js';
import { admin, client, COUNT, proxy, SOURCE_ANSWER, useShop } from './scripted-shop.js';

useShop();

describe('a query whose like was just offloaded', () => {
  beforeEach(async () => {
    await client.query(COUNT);
    proxy.engine.reset();
  });

  test('begins before it is judged, and begins again if that takes long', async () => {
    proxy.engine.judged = proxy.engine.hang().then((signal) => {
      proxy.engine.run = async () => resultOf();
      return once(signal, 'abort');
    });
    expect(await valueOf(client, COUNT)).toBe(ENGINE_ANSWER);
    expect(proxy.engine.executed).toHaveLength(2);
  });

  test('runs once, and has the variables read only after something has run on the source', async () => {
    const selects = async () => Number((await rowsOf(client, "SHOW SESSION STATUS LIKE 'Com_select'"))[0]![1]);
    const before = await selects();
    for (let i = 0; i < 5; i++) await client.query(COUNT);
    expect([proxy.engine.executed.length, await selects()]).toEqual([5, before + 1]);
  });

  test('is stopped if it turns out to be light', async () => {
    proxy.engine.assessment = { kind: 'light', always: false };
    const begun = proxy.engine.hang();
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER);
    expect((await begun).aborted).toBe(true);
    expect(await lastQuery(client)).toMatchObject({ engine: 'source' });
  });

  test('runs again under variables that have changed unseen', async () => {
    await client.query('SET default_week_format = 3');
    await client.query(COUNT);
    expect(proxy.engine.executed.map(({ session }) => session.defaultWeekFormat)).toEqual([0, 3]);
  });

  test("runs again with the source's time if it reads the clock", async () => {
    await client.query('SET timestamp = 1000');
    proxy.engine.assessment = { kind: 'heavy', tables: [{ database: 'shop', name: 'items' }], readsClock: true };
    for (let i = 0; i < 2; i++) await client.query(COUNT);
    expect(proxy.engine.executed.map(({ startedAt }) => startedAt)).toEqual([null, 1e9, 1e9]);
  });

  test('is checked for temporary tables again if it now reads other tables', async () => {
    await client.query('CREATE TEMPORARY TABLE other (id INT)');
    proxy.engine.assessment = { kind: 'heavy', tables: ['items', 'other'].map((name) => ({ database: 'shop', name })) };
    expect(await valueOf(client, COUNT)).toBe(SOURCE_ANSWER);
  });

  test('does not begin for another user until the source has allowed it', async () => {
    await admin.query('GRANT INSERT ON shop.items TO bob');
    const bob = await proxy.connect({ user: 'bob', database: 'shop' });
    await expect(bob.query(COUNT)).rejects.toMatchObject({ errno: 1142 });
    expect(proxy.engine.executed).toEqual([]);
  });
});
