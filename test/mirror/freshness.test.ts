import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import type { StoreThread } from '../../cli/store-thread.js';
import { startStoreThread } from '../../dist/cli/store-thread.js';
import { BackOff } from '../../mirror/back-off.js';
import { liveRowsOf } from '../../store/version.js';
import { newDirectory, printColumn } from '../store/tables.js';
import { eventually, textRows } from './mirrors.js';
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

async function mirrorOf(
  url: string,
  dataDirectory = newDirectory(),
  onWarning?: (message: string) => void,
): Promise<StoreThread> {
  const thread = await startStoreThread({ dataDirectory, source: { url, databases: ['db'] }, onWarning });
  started.push(thread);
  await thread.mirrored;
  return thread;
}

const loadsOf = async (mirror: StoreThread): Promise<number> => (await mirror.counters())!.loads;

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

const reloadedIds = (mirror: StoreThread) => eventually(() => currentIds(mirror, PATIENT_MS));

test('GLOBAL sees each commit that was acknowledged, while others commit and snapshots begin', async () => {
  const mirror = await mirrorOf(server.url);
  await sql.query('CREATE DATABASE elsewhere; CREATE TABLE elsewhere.noise (n INT)');
  const done = new AbortController();
  const noise = ['INSERT INTO elsewhere.noise VALUES (1)', "SHOW STATUS LIKE 'binlog_snapshot%'"].map(
    async (statement, i) => {
      const connection = await server.connect();
      if (i > 0) await connection.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
      while (!done.signal.aborted) await connection.query(statement);
    },
  );
  for (let id = 2; id < 150; id++) {
    await sql.query('UPDATE t SET id = ?', [id]);
    expect(await currentIds(mirror, PATIENT_MS)).toEqual([String(id)]);
  }
  done.abort();
  await Promise.all(noise);
  expect(await loadsOf(mirror)).toBe(1);
});

test('a mirror that cannot catch up in time declines, and never shows part of a transaction', async () => {
  const mirror = await mirrorOf(server.url);
  await sql.query('INSERT INTO t SELECT 1000 + seq FROM seq_1_to_100000');
  const { versionId } = await mirror.client.acquire('EVENTUAL', 0);
  expect([1, 100_001]).toContain(liveRowsOf((await mirror.client.version(versionId)).tables[0]!));
  const answer = await currentIds(mirror, 0).then(
    ({ length }) => length,
    ({ message }: Error) => message,
  );
  expect(String(answer)).toMatch(/^100001$|could not catch up/);
  expect(await currentIds(mirror, PATIENT_MS)).toHaveLength(100_001);
  await sql.query('TRUNCATE t; INSERT INTO t VALUES (1)');
});

test('a position that recurs after a reset of the binlog is not taken for the old one', async () => {
  await sql.query('RESET MASTER; UPDATE t SET id = 3');
  const mirror = await mirrorOf(server.url);
  await sql.query('RESET MASTER; UPDATE t SET id = 4');
  expect(await reloadedIds(mirror)).toEqual(['4']);
});

test('a restart resumes from the binlog, unless that was purged or belongs to another server', async () => {
  const directory = newDirectory();
  const restarted = async (url: string): Promise<unknown[]> => {
    const mirror = await mirrorOf(url, directory);
    const found = [await currentIds(mirror, PATIENT_MS), await loadsOf(mirror)];
    await mirror.stop();
    return found;
  };
  await restarted(server.url);
  await sql.query('UPDATE t SET id = 5; FLUSH BINARY LOGS');
  expect(await restarted(server.url)).toEqual([['5'], 0]);
  await sql.query('UPDATE t SET id = 6; FLUSH BINARY LOGS');
  await eventually(async () => {
    const [[, logs]] = (await sql.query("PURGE BINARY LOGS BEFORE '2037-01-01'; SHOW BINARY LOGS")) as unknown as [
      unknown[][],
    ];
    expect(logs).toHaveLength(1);
  });
  expect(await restarted(server.url)).toEqual([['6'], 1]);
  const other = await otherServer({});
  await other.sql.query('FLUSH BINARY LOGS; FLUSH BINARY LOGS; INSERT INTO t VALUES (7)');
  expect(await restarted(other.url)).toEqual([['1', '7'], 1]);
});

async function restartedAs(running: Mariadb, setting: string): Promise<Mariadb> {
  const connection = await running.connect();
  connection.on('error', () => undefined);
  const [[datadir, pidFile]] = (await textRows(connection, 'SELECT @@datadir, @@pid_file')) as [string[]];
  process.kill(Number(readFileSync(pidFile!, 'utf8')), 'SIGKILL');
  const next = await startMariadb({ args: [setting, `--datadir=${datadir}`, '--innodb-flush-log-at-trx-commit=2'] });
  started.push(next);
  return next;
}

test('a source that has crashed is followed on and verified at once, and reloaded if its server id is new', async () => {
  const directory = newDirectory();
  const first = await otherServer({ args: ['--server-id=7', '--innodb-flush-log-at-trx-commit=2'] });
  await (await mirrorOf(first.url, directory)).stop();
  await first.sql.query('INSERT INTO t VALUES (2)');
  first.sql.destroy();
  const second = await restartedAs(first, '--server-id=7');
  await (await second.connect()).query('INSERT INTO db.t VALUES (3)');
  const mirror = await mirrorOf(second.url, directory);
  expect([await currentIds(mirror, PATIENT_MS), await loadsOf(mirror)]).toEqual([['1', '2', '3'], 0]);
  await mirror.stop();

  const third = await restartedAs(second, '--server-id=7');
  await (await third.connect({ multipleStatements: true })).query('SET sql_log_bin = 0; DELETE FROM db.t WHERE id = 3');
  const verifying = await mirrorOf(third.url, directory);
  await eventually(async () => expect(await currentIds(verifying, PATIENT_MS)).toEqual(['1', '2']));
  await verifying.stop();

  const renamed = await mirrorOf((await restartedAs(third, '--server-id=8')).url, directory);
  expect([await currentIds(renamed, PATIENT_MS), await loadsOf(renamed)]).toEqual([['1', '2'], 1]);
});

test('verification reloads a table for unlogged DDL alone, whatever other DDL it meets', async () => {
  const keys = Array.from({ length: 30 }, (_, i) => `c${i} INT, KEY (c${i})`);
  await sql.query(`CREATE TABLE indexed (${keys.join()}); CREATE TABLE indexed_2 LIKE indexed`);
  const warnings: string[] = [];
  const mirror = await mirrorOf(server.url, newDirectory(), (warning) => warnings.push(warning));
  for (let round = 0; round < 5; round++) {
    const verified = mirror.client.verify();
    for (let step = 0; step <= round; step++) await sql.query(`ALTER TABLE indexed COMMENT '${step}'`);
    await verified;
    await eventually(async () => expect(await mirror.client.tables()).toMatchObject(Array(3).fill({ state: 'ready' })));
  }
  await mirror.client.verify();
  expect(warnings.join()).not.toContain('definition differs');
  await sql.query('SET sql_log_bin = 0; ALTER TABLE indexed_2 ADD n INT; SET sql_log_bin = 1');
  await mirror.client.verify();
  expect(warnings.at(-1)).toMatch(/indexed_2 .* definition differs/);
  await sql.query('DROP TABLE indexed, indexed_2');
});

test('views are kept current through DDL', async () => {
  await sql.query('CREATE VIEW v (a) AS SELECT id FROM t');
  const mirror = await mirrorOf(server.url);
  const expectViews = (views: unknown[]) =>
    eventually(async () => expect((await mirror.client.latest()).views).toMatchObject(views));
  await expectViews([
    {
      database: 'db',
      name: 'v',
      columns: ['a'],
      collation: 'utf8mb4_unicode_ci',
      definition: expect.stringContaining('`db`.`t`'),
    },
  ]);
  await sql.query('ALTER VIEW v AS SELECT 1 AS b; RENAME TABLE v TO w');
  await expectViews([{ database: 'db', name: 'w', columns: ['b'], definition: 'select 1 AS `b`' }]);
  await sql.query('DROP VIEW w');
  await expectViews([]);
  expect(await loadsOf(mirror)).toBe(1);
});

test('a lost connection is replaced, and a source that is down means decline', async () => {
  const other = await otherServer({});
  await other.sql.query(
    'CREATE USER m@localhost; GRANT SELECT, BINLOG MONITOR, REPLICATION SLAVE ON *.* TO m@localhost',
  );
  const mirror = await mirrorOf(other.url.replace('root', 'm'));
  await other.sql.query('KILL USER m');
  await other.sql.query('INSERT INTO t VALUES (2)');
  expect([await currentIds(mirror, PATIENT_MS), await loadsOf(mirror)]).toEqual([['1', '2'], 1]);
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

test('the pause before a reload doubles while reloads are wasted, up to five minutes, and ends once one has lasted', async () => {
  let time = 0;
  const backOff = new BackOff(undefined, () => time);
  const pauseAfterLoad = async (idleMs: number): Promise<number> => {
    time += idleMs;
    await backOff.attempt(async () => (time += 16_000));
    return backOff.waitMs;
  };
  const pauses = [];
  while (pauses.length < 11) pauses.push((await pauseAfterLoad(backOff.waitMs)) / 1000);
  expect(pauses).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  expect(await pauseAfterLoad(3_600_000)).toBe(1000);
});
