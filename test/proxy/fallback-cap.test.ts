import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from '@jest/globals';
import { MyriadError } from '../../sql/errors.js';
import { valueOf } from './clients.js';
import { eventually } from './config-files.js';
import { admin, client, proxy, SOURCE_ANSWER, useShop } from './scripted-shop.js';

useShop();

const DECLINED = { kind: 'declined', reason: 'the table is loading' } as const;
const BLOCKED = "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User lock'";

let shapes = 0;
/** A query of a shape that the proxy has not seen. Its function waits at a gate, but only when the source runs it. */
const newQuery = (seconds = 0) => `SELECT COUNT(*) n${shapes} FROM shop.items WHERE cost + shop.pass(${seconds}) > 0`;

beforeEach(async () => {
  shapes++;
  await admin.query(`DROP FUNCTION IF EXISTS pass; CREATE FUNCTION pass(seconds DOUBLE) RETURNS INT DETERMINISTIC BEGIN
    DO SLEEP(seconds), GET_LOCK('gate', 60), RELEASE_LOCK('gate'); RETURN 0; END`);
});

/** Sends ten at once, and checks how many of them reach the source while none can end. */
async function expectAtOnce(count: number, sql: string, meanwhile?: () => Promise<void>) {
  await admin.query("DO GET_LOCK('gate', 60)");
  const clients = await Promise.all(Array.from({ length: 10 }, () => proxy.connect({ database: 'shop' })));
  const answers = Promise.all(clients.map((each) => valueOf(each, sql)));
  try {
    await eventually(async () => Number(await valueOf(admin, BLOCKED)) >= count);
    await sleep(100);
    expect(await valueOf(admin, BLOCKED)).toBe(count);
    await meanwhile?.();
  } finally {
    await admin.query("DO RELEASE_LOCK('gate')");
  }
  expect(await answers).toEqual(clients.map(() => SOURCE_ANSWER));
}

test('queries that the engine fails at wait their turn', async () => {
  proxy.engine.run = () => Promise.reject(new MyriadError('unavailable', 'down'));
  await expectAtOnce(8, newQuery());
});

test('so do declined ones whose shape it last found heavy, and a lookup does not wait behind them', async () => {
  await client.query(newQuery());
  proxy.engine.assessment = DECLINED;
  await expectAtOnce(8, newQuery(), async () => {
    for (const id of [1, 2]) expect(await valueOf(client, `SELECT cost FROM items WHERE id = ${id}`)).toBe(id);
  });
  expect(await proxy.door.metrics.registry.metrics()).toContain('fault="declined"} 10\n');
});

test('so do declined ones of a new shape, until one has been quick', async () => {
  proxy.engine.assessment = DECLINED;
  await expectAtOnce(8, newQuery());
  await eventually(async () => {
    const start = Date.now();
    await client.query(newQuery());
    return Date.now() - start < 500;
  });
  await expectAtOnce(10, newQuery());
});

test('and again once one has been a slow scan', async () => {
  proxy.engine.assessment = DECLINED;
  for (const seconds of [0, 1]) await client.query(newQuery(seconds));
  await expectAtOnce(8, newQuery());
});

test('a locking read never waits', async () => {
  proxy.engine.assessment = DECLINED;
  await expectAtOnce(10, `${newQuery()} LOCK IN SHARE MODE`);
});
