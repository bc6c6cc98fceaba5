import { connect } from 'node:net';
import { type ConnectionOptions, createConnection, createPool, type Pool, type PoolConnection } from 'mysql2/promise';
import { MyriadError } from '../../sql/errors.js';
import type { SourceTls } from '../config-file.js';
import { type Address, CONNECT_TIMEOUT_MS } from './source-link.js';

const MOST_CONNECTIONS = 4;
const QUERY_TIMEOUT_MS = 5000;

export type OwnRow = Readonly<Record<string, string | null>>;

/** Connections to one backend as the account in `--source`, opened when needed. No client's statement runs on them. */
export class OwnAccount {
  private readonly options: ConnectionOptions;
  private readonly pool: Pool;

  constructor(url: string, address: Address, tls: SourceTls | undefined) {
    const { username, password } = new URL(url);
    this.options = {
      user: decodeURIComponent(username),
      password: decodeURIComponent(password),
      // The name that the certificate must have, which need not be where the server is.
      host: tls?.serverName ?? address.host,
      stream: () => connect({ ...address, noDelay: true, keepAlive: true }),
      ...(tls && { ssl: { ca: tls.ca, verifyIdentity: true } }),
      connectTimeout: CONNECT_TIMEOUT_MS,
      allowPublicKeyRetrieval: true,
      typeCast: (field) => field.string('utf8'),
    };
    this.pool = createPool({ ...this.options, connectionLimit: MOST_CONNECTIONS });
  }

  async query(sql: string): Promise<OwnRow[]> {
    let connection: PoolConnection | undefined;
    try {
      connection = await this.pool.getConnection();
      const [rows] = await connection.query({ sql, timeout: QUERY_TIMEOUT_MS });
      connection.release();
      return Array.isArray(rows) ? (rows as OwnRow[]) : [];
    } catch (thrown) {
      // After a timeout it would still be waiting for the reply.
      connection?.destroy();
      const { message, code } = thrown as NodeJS.ErrnoException;
      throw new MyriadError('unavailable', message || String(code));
    }
  }

  /** Logs in afresh, and stays logged in while `use` runs with the connection's id. */
  async visit<T>(use: (connectionId: number) => Promise<T>): Promise<T> {
    const connection = await createConnection(this.options);
    connection.on('error', () => undefined);
    try {
      return await use(connection.threadId);
    } finally {
      await connection.end().catch(() => undefined);
    }
  }

  close(): void {
    this.pool.end().catch(() => undefined);
  }
}
