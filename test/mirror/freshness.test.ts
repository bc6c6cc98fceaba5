import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import type { StoreThread } from '../../cli/store-thread.js';
import { startStoreThread } from '../../dist/cli/store-thread.js';
import { pauseAfter } from '../../mirror/snapshot-schedule.js';
import { newDirectory, printColumn } from '../store/tables.js';
import { type Mariadb, type MariadbOptions, startMariadb } from '../support/mariadb.js';
import { freePort } from '../support/ports.js';

const SETUP = 'CREATE DATABASE db; USE db; CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)';
const PATIENT_MS = 60_000;

let server: Mariadb;
let sql: Connection;
const started: { stop(): Promise<void> }[] = [];

beforeAll(async () => {
  server = await startMariadb();
  sql = await server.connect({ multipleStatements: true });
  await sql.query(SETUP);
});
afterEach(async () => {
  for (const service of started.splice(0).toReversed()) await service.stop();
});
afterAll(() => server.stop());

async function mirrorOf(url: string, dataDirectory = newDirectory()): Promise<StoreThread & { copies: number }> {
  const onProgress = ({ fraction }: { fraction: number }): void => void (mirror.copies += Math.floor(fraction));
  const thread = await startStoreThread({ dataDirectory, source: { url, databases: ['db'] }, onProgress });
  const mirror = { ...thread, copies: 0 };
  started.push(thread);
  await thread.mirrored;
  return mirror;
}

async function otherServer(options: MariadbOptions): Promise<Mariadb & { sql: Connection }> {
  const other = await startMariadb(options);
  started.push(other);
  const connection = await other.connect({ multipleStatements: true });
  await connection.query(SETUP);
  return { ...other, sql: connection };
}

async function currentIds({ client }: StoreThread, waitMs: number): Promise<(string | null)[]> {
  const lease = await client.acquire('GLOBAL', waitMs);
  const ids = await printColumn(client, (await client.version(lease.versionId)).tables[0]!, 0);
  await client.release(lease.id);
  return ids;
}

test('after a write, GLOBAL declines or waits for a new copy, while EVENTUAL goes on', async () => {
  const mirror = await mirrorOf(server.url);
  expect(await currentIds(mirror, 0)).toEqual(['1']);
  const { id } = await mirror.client.latest();
  await sql.query('UPDATE t SET id = 2');
  await expect(currentIds(mirror, 0)).rejects.toThrow('the source has moved on');
  expect((await mirror.client.acquire('EVENTUAL', 0)).versionId).toBe(id);
  expect(await currentIds(mirror, PATIENT_MS)).toEqual(['2']);
});

test('a position that recurs after a reset of the binlog is not taken for the old one', async () => {
  await sql.query('RESET MASTER; UPDATE t SET id = 3');
  const mirror = await mirrorOf(server.url);
  await sql.query('RESET MASTER; UPDATE t SET id = 4');
  expect(await currentIds(mirror, PATIENT_MS)).toEqual(['4']);
});

test('a restart copies again only if the source has moved', async () => {
  const directory = newDirectory();
  await (await mirrorOf(server.url, directory)).stop();
  const unchanged = await mirrorOf(server.url, directory);
  expect([(await currentIds(unchanged, 0)).length, unchanged.copies]).toEqual([1, 0]);
  await unchanged.stop();
  await sql.query('UPDATE t SET id = 5');
  const moved = await mirrorOf(server.url, directory);
  expect([await currentIds(moved, 0), moved.copies]).toEqual([['5'], 1]);
});

test('a lost connection is replaced, and a source that is down means decline', async () => {
  const other = await otherServer({});
  await other.sql.query('CREATE USER m@localhost; GRANT SELECT, BINLOG MONITOR ON *.* TO m@localhost');
  const mirror = await mirrorOf(other.url.replace('root', 'm'));
  await other.sql.query('KILL USER m');
  expect(await currentIds(mirror, 0)).toEqual(['1']);
  await other.stop();
  await expect(currentIds(mirror, 0)).rejects.toMatchObject({ fault: 'declined' });
});

test.each([
  ['--log-bin', { binlog: false }],
  ['--binlog-ignore-db', { args: ['--binlog-ignore-db=db'] }],
  ['--binlog-do-db', { args: ['--binlog-do-db=other'] }],
])('a source whose position proves nothing is declined, naming %s', async (setting, options) => {
  const mirror = await mirrorOf((await otherServer(options)).url);
  await expect(mirror.client.acquire('GLOBAL', PATIENT_MS)).rejects.toThrow(setting);
  await expect(mirror.client.acquire('EVENTUAL', PATIENT_MS)).rejects.toThrow(setting);
  expect((await mirror.client.latest()).unavailable[0]!.reason).toContain(setting);
});

async function writeThroughReplica(args: string[]): Promise<StoreThread> {
  const [primary, replica] = await Promise.all([otherServer({}), otherServer({ args })]);
  const mirror = await mirrorOf(replica.url);
  const position = async (): Promise<unknown> => {
    const [rows] = await primary.sql.query({ sql: 'SELECT @@gtid_binlog_pos', rowsAsArray: true });
    return (rows as unknown[][])[0]![0];
  };
  await replica.sql.query(
    `SET GLOBAL gtid_slave_pos = ?; CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = ?, MASTER_USER = 'root',
      MASTER_USE_GTID = slave_pos; START SLAVE`,
    [await position(), primary.port],
  );
  await primary.sql.query('INSERT INTO t VALUES (2)');
  await replica.sql.query('SELECT MASTER_GTID_WAIT(?, 30)', [await position()]);
  return mirror;
}

test('a replica serves only if it logs what it applies', async () => {
  await expect(currentIds(await writeThroughReplica([]), PATIENT_MS)).rejects.toThrow('--log-slave-updates');
  expect(await currentIds(await writeThroughReplica(['--log-slave-updates']), PATIENT_MS)).toEqual(['1', '2']);
});

test('an account that may not read the position is told which privilege it lacks', async () => {
  await sql.query('CREATE USER reader@localhost; GRANT SELECT ON db.* TO reader@localhost');
  await expect(currentIds(await mirrorOf(server.url.replace('root', 'reader')), 0)).rejects.toThrow('BINLOG MONITOR');
});

test('a bad source is refused at the start, without showing the password', async () => {
  const failure = async (url: string, databases = ['db']): Promise<string> =>
    startStoreThread({ dataDirectory: newDirectory(), source: { url, databases } }).then(String, String);
  const messages = [
    await failure(`mysql://root:hunter2@127.0.0.1:${await freePort()}`),
    await failure(server.url.replace('root', 'root:hunter2')),
    await failure('root:hunter2@127.0.0.1'),
    await failure(server.url, ['missing']),
  ];
  const expected = [/cannot connect.*ECONNREFUSED/, /Access denied/, /must be a URL/, /no database missing/];
  expect(messages).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(messages.join()).not.toContain('hunter2');
});

test('the pause between snapshots doubles while they are wasted, up to five minutes', () => {
  expect([0, 1, 2, 2000].map((wasted) => pauseAfter(1000, wasted))).toEqual([2000, 4000, 8000, 300_000]);
});
