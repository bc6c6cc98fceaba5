/**
 * The servers behind the proxy: new MariaDBs, or else the throwaway MySQL 8.4 servers whose loopback ports are in
 * MYRIAD_TEST_PROXY_MYSQL8. Those are emptied by each file, so the files must then run one at a time.
 */
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { type Mariadb, type MariadbOptions, startMariadb } from '../support/mariadb.js';
import { rowsOf } from './clients.js';

const PORTS = process.env.MYRIAD_TEST_PROXY_MYSQL8?.split(',').map(Number);
const OWN_DATABASES = ['mysql', 'sys', 'information_schema', 'performance_schema'];

export const ON_MYSQL = PORTS !== undefined;

export type Source = Mariadb;

export async function startSource(options: MariadbOptions = {}, index = 0): Promise<Source> {
  if (!PORTS) return startMariadb(options);
  const [host, port] = ['127.0.0.1', PORTS[index]!];
  const connections: Connection[] = [];
  const connect = async (overrides: ConnectionOptions = {}) => {
    const connection = await createConnection({ host, port, user: 'root', ...overrides });
    connections.push(connection);
    return connection;
  };
  await empty(await connect({ multipleStatements: true }));
  const stop = async () => connections.splice(0).forEach((connection) => connection.destroy());
  return { port, url: `mysql://root@${host}:${port}`, connect, stop };
}

async function empty(admin: Connection): Promise<void> {
  await admin.query('STOP REPLICA; RESET REPLICA ALL; SET GLOBAL local_infile = ON');
  for (const [name] of await rowsOf(admin, 'SHOW DATABASES')) {
    if (!OWN_DATABASES.includes(String(name))) await admin.query('DROP DATABASE ??', [name]);
  }
  const users = await rowsOf(admin, "SELECT user, host FROM mysql.user WHERE user NOT RLIKE '^(root$|mysql[.])'");
  for (const account of users) await admin.query('DROP USER ?@?', account);
  await admin.query('RESET BINARY LOGS AND GTIDS');
}
