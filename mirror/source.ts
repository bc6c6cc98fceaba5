import { type Connection, createConnection, type QueryError } from 'mysql2';
import { MyriadError } from '../sql/errors.js';
import type { TableName } from '../sql/schema.js';

export interface Source {
  /** `mysql://user:password@host:port` */
  readonly url: string;
  /** When empty, all but the server's own. */
  readonly databases: readonly string[];
}

/** Every value is text, as the server printed it. */
export type Row = Readonly<Record<string, string | null>>;

const CONNECT_TIMEOUT_MS = 10_000;
const LACKS_PRIVILEGE = new Set([1044, 1142, 1143, 1227]);

// A server's defaults could otherwise pad CHAR values, cut results short or end a long read.
const SETTINGS = `SET NAMES utf8mb4, sql_mode = '', time_zone = '+00:00', autocommit = 1,
  sql_select_limit = 18446744073709551615, sql_big_selects = 1,
  net_write_timeout = 3600 /*M! , max_statement_time = 0 */ /*!80000 , max_execution_time = 0 */;
  SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`;

/** A statement that the source refused, or a connection that failed. */
export class SourceError extends MyriadError {
  readonly lacksPrivilege: boolean;

  constructor(doing: string, { message, code, errno = 0 }: QueryError) {
    super('unavailable', `${doing}: ${message || code}`);
    this.lacksPrivilege = LACKS_PRIVILEGE.has(errno);
  }
}

/** One of the mirror's own connections to the source. */
export class SourceConnection {
  private constructor(private readonly connection: Connection) {
    // Statements report their own failures, and an idle connection's shows at its next statement.
    connection.on('error', () => undefined);
  }

  static async open(url: string): Promise<SourceConnection> {
    const address = addressOf(url);
    const connection = createConnection({
      uri: url,
      multipleStatements: true,
      connectTimeout: CONNECT_TIMEOUT_MS,
      // MySQL 8's default login needs the server's public key unless the URL asks for TLS.
      allowPublicKeyRetrieval: true,
    });
    const opened = new SourceConnection(connection);
    await new Promise<void>((resolve, reject) => {
      connection.connect((error) =>
        error ? reject(new SourceError(`cannot connect to the source at ${address}`, error)) : resolve(),
      );
    });
    await opened.query(SETTINGS).catch((thrown: unknown) => {
      opened.close();
      throw thrown;
    });
    return opened;
  }

  /** The rows of all the statements in `sql`, which take one round trip together. */
  query(sql: string, timeout?: number): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      this.connection.query({ sql, timeout, typeCast: (field) => field.string('utf8') }, (error, result) => {
        if (error) reject(new SourceError('the source failed', error));
        else resolve([result].flat(2).filter((row) => row.constructor.name !== 'ResultSetHeader') as Row[]);
      });
    });
  }

  /** Hands over each row as it arrives. The socket is not read while `onRow` runs, so rows never pile up. */
  scan(sql: string, onRow: (fields: readonly (Uint8Array | null)[]) => void): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      const fail = (error: QueryError): void => reject(new SourceError('the source failed', error));
      this.connection.once('error', fail);
      this.connection
        .query({ sql, typeCast: false, rowsAsArray: true })
        .on('result', (fields) => {
          try {
            onRow(fields as unknown as (Uint8Array | null)[]);
          } catch (thrown) {
            reject(MyriadError.from(thrown));
            this.close();
          }
        })
        .on('error', fail)
        .on('end', () => {
          this.connection.off('error', fail);
          resolve();
        });
    });
  }

  /** Says goodbye where it can, since the source logs connections that just vanish. */
  close(): void {
    this.connection.end(() => undefined);
    setImmediate(() => this.connection.destroy());
  }
}

/** The part of the URL that is safe to show. */
function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.hostname || !['mysql:', 'mariadb:'].includes(parsed.protocol)) {
    throw new MyriadError('unavailable', 'the source must be a URL like mysql://user:password@host:port');
  }
  return `${parsed.hostname}:${parsed.port || 3306}`;
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

export function quoteTable({ database, name }: TableName): string {
  return `${quoteName(database)}.${quoteName(name)}`;
}

/** Spelled in hexadecimal, which needs no escaping. */
export function quoteText(text: string | Uint8Array, charset = 'utf8mb4'): string {
  return `_${charset} X'${Buffer.from(text).toString('hex')}'`;
}
