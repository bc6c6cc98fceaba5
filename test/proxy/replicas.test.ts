import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { Connection, ConnectionOptions } from 'mysql2/promise';
import { Command, Marker } from '../../mysql/protocol.js';
import type { EndpointConfig } from '../../proxy/config.js';
import { logIn } from '../console/client.js';
import { lastQuery, rowsOf, valueOf } from './clients.js';
import { ConfigFiles, eventually } from './config-files.js';
import { command, loggedIn } from './raw-client.js';
import { type ScriptedProxy, startScriptedProxy } from './scripted-proxy.js';
import { ON_MYSQL, type Source, startSource } from './sources.js';

const files = new ConfigFiles();
let servers: [primary: Source, heavy: Source, light: Source];
let admins: [primary: Connection, heavy: Connection, light: Connection];
let proxy: ScriptedProxy;

/** The first endpoint is read-only, and the offline one is read-write. */
async function start(endpoint: Partial<EndpointConfig> = {}): Promise<void> {
  const host = '127.0.0.1';
  const config = files.write('proxy.yaml', {
    replicas: [
      { name: 'heavy', host, port: servers[1].port, weight: 2 },
      { name: 'light', host, port: servers[2].port },
    ],
    endpoints: [
      { name: 'reads', port: 0, mode: 'read-only', parallel: false, ...endpoint },
      { name: 'writes', port: 0, workload: 'offline' },
    ],
  });
  proxy = await startScriptedProxy(`mysql://myriad:p%40ss@${host}:${servers[0].port}`, config);
}

const onPrimary = (options?: ConnectionOptions) => proxy.connect({ ...options, port: proxy.door.portOf('offline') });

async function serverOf(client: Connection): Promise<number> {
  const port = await valueOf(client, 'SELECT @@port');
  return servers.findIndex((server) => server.port === port);
}

const CHANGE = ON_MYSQL ? 'CHANGE REPLICATION SOURCE TO' : 'CHANGE MASTER TO';
const SOURCE = ON_MYSQL ? 'SOURCE' : 'MASTER';
const MONITORING = ON_MYSQL ? 'REPLICATION CLIENT, CONNECTION_ADMIN, SYSTEM_USER' : 'SLAVE MONITOR, CONNECTION ADMIN';

async function delayBy(admin: Connection, seconds: number): Promise<void> {
  await admin.query(`STOP REPLICA; ${CHANGE} ${SOURCE}_DELAY = ${seconds}; START REPLICA`);
  await eventually(async () => (await rowsOf(admin, 'SHOW REPLICA STATUS'))[0]!.slice(10, 12).join() === 'Yes,Yes');
}

beforeAll(async () => {
  servers = await Promise.all([startSource(), startSource({}, 1), startSource({}, 2)]);
  admins = (await Promise.all(servers.map((each) => each.connect({ multipleStatements: true })))) as typeof admins;
  const [primary, ...replicas] = admins;
  await primary.query(`
    CREATE USER myriad IDENTIFIED BY 'p@ss', ann, bob; GRANT PROCESS, ${MONITORING} ON *.* TO myriad;
    CREATE DATABASE shop; CREATE TABLE shop.items (id INT PRIMARY KEY); INSERT INTO shop.items VALUES (0)`);
  for (const replica of replicas) {
    await replica.query(
      `${CHANGE} ${SOURCE}_HOST = '127.0.0.1', ${SOURCE}_PORT = ${servers[0].port}, ${SOURCE}_USER = 'root'; START REPLICA`,
    );
    await eventually(() => valueOf(replica, 'SELECT COUNT(*) FROM shop.items'));
  }
});

afterEach(() => proxy.stop());

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  files.remove();
});

test('connections are shared out by weight, and fill the gaps that others leave', async () => {
  await start();
  const clients = await Promise.all(Array.from({ length: 6 }, () => proxy.connect()));
  const places = await Promise.all(clients.map(serverOf));
  expect(places.toSorted((a, b) => a - b)).toEqual([1, 1, 1, 1, 2, 2]);
  await Promise.all(clients.filter((_, i) => places[i] === 2).map((client) => client.end()));
  await eventually(async () =>
    (await proxy.door.metrics.registry.metrics()).includes(`:${servers[2].port}"} 0\n\n# HELP myriad_replica_lag`),
  );
  expect([await serverOf(await proxy.connect()), await serverOf(await proxy.connect())]).toEqual([2, 2]);
  expect(await serverOf(await onPrimary())).toBe(0);
});

test('a read-only endpoint refuses a write', async () => {
  await start();
  await expect((await proxy.connect()).query('DELETE FROM shop.items')).rejects.toMatchObject({ errno: 1792 });
});

test('a read sees the write that was acknowledged just before it', async () => {
  await start();
  const [reader, writer] = [await proxy.connect(), await onPrimary()];
  for (let id = 1; id <= 50; id++) {
    await writer.query('UPDATE shop.items SET id = ?', [id]);
    expect((await reader[id % 2 ? 'query' : 'execute']('SELECT id FROM shop.items'))[0]).toEqual([{ id }]);
  }
});

test('a replica that is behind gives an error or, if asked, old data; and then loses its new connections', async () => {
  await delayBy(admins[2], 3600);
  await start({ replicas: ['light'], catchUpSeconds: 0.2, maxLagSeconds: 0.5, parallel: true });
  const reader = await proxy.connect();
  await admins[0].query('INSERT INTO shop.items VALUES (-1)');
  await expect(reader.query('SELECT COUNT(*) FROM shop.items')).rejects.toThrow('The replica may be behind');
  await reader.query('SET parallel_consistency = EVENTUAL');
  expect(await valueOf(reader, 'SELECT COUNT(*) FROM shop.items')).toBe(1);
  expect(await lastQuery(reader)).toMatchObject({ fallback_reason: expect.stringContaining('check privileges') });
  await eventually(async () => (await proxy.connect().then(serverOf, () => undefined)) === 0);
  await delayBy(admins[2], 0);
  await eventually(async () => (await serverOf(await proxy.connect())) === 2);
});

test('a login waits for its replica to have the accounts as they are now', async () => {
  await delayBy(admins[2], 1);
  await start({ replicas: ['light'] });
  await admins[0].query('CREATE USER cleo');
  expect(await serverOf(await proxy.connect({ user: 'cleo' }))).toBe(2);
  await admins[0].query('DROP USER cleo');
  await expect(proxy.connect({ user: 'cleo' })).rejects.toThrow('Access denied');
  await delayBy(admins[2], 0);
});

test('a change of database waits for its replica to have that database', async () => {
  await delayBy(admins[2], 1);
  await start({ replicas: ['light'] });
  const reader = await loggedIn(proxy.port);
  await admins[0].query('CREATE DATABASE annex');
  reader.write(command(Command.initDatabase, 'annex'));
  expect((await reader.read()).payload[0]).toBe(Marker.ok);
  reader.close();
  await delayBy(admins[2], 0);
});

test('an endpoint may spare the primary when its replicas have stopped', async () => {
  await admins[2].query('STOP REPLICA');
  await start({ replicas: ['light'], usePrimary: false });
  await expect(proxy.connect()).rejects.toThrow('Endpoint reads has no healthy replica');
  await delayBy(admins[2], 0);
});

describe('KILL', () => {
  /** MySQL's SLEEP returns 1 where MariaDB's fails. */
  const SLEEP_KILLED = ON_MYSQL ? 1 : 1317;

  async function sleeping(client: Connection): Promise<{ ended: Promise<unknown> }> {
    const admin = admins[await serverOf(client)]!;
    const ended = valueOf(client, 'SELECT SLEEP(60)').catch(({ errno }: { errno: number }) => errno);
    await eventually(() => valueOf(admin, "SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'"));
    return { ended };
  }

  test("reaches a connection on another backend, under the source's rules", async () => {
    await start();
    const victim = await proxy.connect({ user: 'ann' });
    expect(await valueOf(victim, 'SELECT CONNECTION_ID()')).toBe(victim.threadId);
    const kill = `KILL QUERY ${victim.threadId}`;
    const killers = [await proxy.connect({ user: 'ann' }), await proxy.connect({ user: 'ann' }), await onPrimary()];
    expect(await Promise.all([victim, ...killers].map(serverOf))).toEqual([1, 1, 2, 0]);
    for (const stranger of [await proxy.connect({ user: 'bob' }), await onPrimary({ user: 'bob' })]) {
      await expect(stranger.query(kill)).rejects.toMatchObject({ errno: 1095 });
    }
    for (const killer of killers) {
      const { ended } = await sleeping(victim);
      await killer.query(kill);
      expect(await ended).toBe(SLEEP_KILLED);
    }
    await killers[1]!.execute(`KILL ${victim.threadId}`);
    await expect(victim.query('DO 1')).rejects.toMatchObject({ fatal: true });
    await eventually(() =>
      killers[1]!.query(kill).then(
        () => false,
        ({ errno }: { errno: number }) => errno === 1094,
      ),
    );
  });

  test("by the console on a replica reaches the primary's connection", async () => {
    await start();
    const { ended } = await sleeping(await onPrimary({ user: 'ann' }));
    const ann = await logIn(proxy.door.httpPort, 'ann', '', { endpoint: 'reads' });
    await ann.cancel((await ann.queries()).running[0]!);
    expect(await ended).toBe(SLEEP_KILLED);
  });

  test("stops the engine's query for a connection on another backend", async () => {
    await start({ parallel: true });
    const victim = await proxy.connect();
    const begun = proxy.engine.hang();
    const failure = victim.query('SELECT COUNT(*) FROM shop.items').catch((error: unknown) => error);
    await begun;
    await (await onPrimary()).query(`KILL QUERY ${victim.threadId}`);
    expect(await failure).toMatchObject({ errno: 1317 });
  });
});
