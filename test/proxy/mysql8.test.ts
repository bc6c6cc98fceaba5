/** Runs when MYRIAD_TEST_MYSQL8 is the loopback port of a throwaway MySQL 8, with TLS on and a root without a password. */
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Connection, createConnection } from 'mysql2/promise';
import { type Myriad, startMyriad } from '../support/myriad.js';
import { commandLine, lastQuery, rowsOf, valueOf } from './clients.js';
import { ConfigFiles, trusting } from './config-files.js';
import { GROUPED, type Case, COMPARED, COMPUTED, createSales, EXACT_VALUES, executed } from './sales.js';
import { startScriptedProxy } from './scripted-proxy.js';

const port = Number(process.env.MYRIAD_TEST_MYSQL8);
const url = `mysql://root@127.0.0.1:${port}`;

(port ? describe : describe.skip)('before MySQL 8', () => {
  let files: ConfigFiles;
  let admin: Connection;
  let myriad: Myriad;
  let client: Connection;

  beforeAll(async () => {
    files = new ConfigFiles();
    const { database: _, ...exact } = EXACT_VALUES;
    admin = await createConnection({ uri: url, ...exact, multipleStatements: true });
    await admin.query(`
      DROP DATABASE IF EXISTS shop; DROP USER IF EXISTS cold, secure;
      CREATE USER cold IDENTIFIED BY 'a password that is longer than the scramble'; CREATE USER secure REQUIRE SSL`);
    await createSales(admin);
    myriad = await startMyriad({ source: url, databases: ['shop'] });
    client = await myriad.connect({ ...EXACT_VALUES, port: myriad.offlinePort });
  });

  afterAll(async () => {
    await myriad?.stop();
    await admin.query(
      'SET GLOBAL ssl_cert = DEFAULT, GLOBAL ssl_key = DEFAULT; DROP DATABASE shop; DROP USER cold, secure',
    );
    await admin.end();
    files.remove();
  });

  test.each([
    [false, false],
    [true, false],
    [false, true],
    [true, true],
  ])(
    'caching_sha2_password works cold and warm, with TLS from the client: %s, to the source: %s',
    async (near, far) => {
      const tls = files.certificate('both');
      await admin.query('SET GLOBAL ssl_cert = ?, GLOBAL ssl_key = ?; ALTER INSTANCE RELOAD TLS', [
        tls.certFile,
        tls.keyFile,
      ]);
      const proxy = await startScriptedProxy(
        url,
        files.write('proxy.yaml', { ...(near && { tls }), ...(far && { sourceTls: { caFile: tls.certFile } }) }),
      );
      const leg = near ? trusting(tls) : { allowPublicKeyRetrieval: true };
      const cold = { user: 'cold', password: 'a password that is longer than the scramble' };
      try {
        await admin.query('FLUSH PRIVILEGES');
        await expect(proxy.connect({ ...leg, ...cold, password: 'wrong' })).rejects.toMatchObject({ errno: 1045 });
        for (const _ of ['cold', 'warm'])
          expect(await valueOf(await proxy.connect({ ...leg, ...cold }), 'SELECT CURRENT_USER()')).toBe('cold@%');
        await admin.query('FLUSH PRIVILEGES');
        await (await proxy.connect(leg)).changeUser(cold);
        await admin.query('FLUSH PRIVILEGES');
        const flags = ['--user=cold', `--password=${cold.password}`, '-N'];
        expect(await commandLine(proxy.port, 'SELECT 7', ...flags)).toBe('7\n');
        const secure = await Promise.allSettled([proxy.connect({ ...leg, user: 'secure' })]);
        expect(secure[0].status).toBe(near && far ? 'fulfilled' : 'rejected');
      } finally {
        await proxy.stop();
      }
    },
  );

  const cases = (list: readonly Case[], engine: string) => list.map((each) => [engine, each[0], each] as const);
  test.each([...cases(COMPARED, 'parallel'), ...cases(COMPUTED, 'source')])('%s: %s', async (engine, _, each) => {
    expect(await executed(client, each)).toEqual(await executed(admin, each));
    expect(await lastQuery(client)).toMatchObject({ engine });
  });

  test('EXPLAIN, warnings and FOUND_ROWS() follow an offloaded query', async () => {
    expect(await valueOf(client, `EXPLAIN FORMAT=TREE ${GROUPED.replace('?', '0')}`)).toContain('sales');
    expect(await lastQuery(client)).toMatchObject({ engine: 'parallel' });
    await client.query('DO 1/0');
    const rows = await rowsOf(client, 'SELECT id FROM sales WHERE tiny = 3');
    expect(await rowsOf(client, 'SHOW WARNINGS')).toEqual([]);
    expect(Number(await valueOf(client, 'SELECT FOUND_ROWS()'))).toBe(rows.length);
  });
});
