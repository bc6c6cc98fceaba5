import { type Connection, createConnection, type QueryError } from 'mysql2';
import { MyriadError } from '../sql/errors.js';
import { namedRowsOf, type OnPayload, type OnRow, RawCommand, textRowsOf } from './raw-command.js';

export interface Source {
  /** `mysql://user:password@host:port` */
  readonly url: string;
  /** When empty, all but the server's own. */
  readonly databases: readonly string[];
  /** Patterns as in `parsePattern`. Without any to include, all is. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  /** The pause between two comparisons with the source. 0 turns them off. */
  readonly verifyIntervalSeconds?: number;
}

/** Every value is text, as the server printed it. */
export type Row = Readonly<Record<string, string | null>>;

const COM_QUERY = '\x03';
const CONNECT_TIMEOUT_MS = 10_000;
const LACKS_PRIVILEGE = new Set([1044, 1045, 1142, 1143, 1227]);

// A server's defaults could otherwise pad CHAR values, cut results short or end a long read.
const SETTINGS = `SET NAMES utf8mb4, sql_mode = '', time_zone = '+00:00', autocommit = 1,
  sql_quote_show_create = 1, sql_select_limit = 18446744073709551615, sql_big_selects = 1,
  net_write_timeout = 3600 /*M! , max_statement_time = 0 */ /*!80000 , max_execution_time = 0 */;
  SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`;

/** Shortages of memory, a shutdown, lock waits, KILL and timeouts. */
const PASSING = new Set([1037, 1038, 1041, 1053, 1205, 1213, 1317, 1927, 1969, 3024, 4031]);

/** A statement that the source refused, or a connection that failed. */
export class SourceError extends MyriadError {
  readonly errno: number;
  readonly lacksPrivilege: boolean;
  /** Whether the same statement may succeed when it is tried again. */
  readonly mayPass: boolean;

  constructor(doing: string, { message, code, errno = 0, fatal }: QueryError) {
    super('unavailable', `${doing}: ${message || code}`);
    this.errno = errno;
    this.lacksPrivilege = LACKS_PRIVILEGE.has(errno);
    this.mayPass = fatal || errno <= 0 || PASSING.has(errno);
  }
}

/** One of the mirror's own connections to the source. */
export class SourceConnection {
  private running: RawCommand | undefined;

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
      // They would change the layout of the commands that we write ourselves.
      flags: ['-CLIENT_QUERY_ATTRIBUTES'],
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

  static async using<T>(url: string, use: (connection: SourceConnection) => Promise<T>): Promise<T> {
    const connection = await SourceConnection.open(url);
    return use(connection).finally(() => connection.close());
  }

  /** The rows of all the statements in `sql`, which take one round trip together. */
  query(sql: string): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      this.connection.query({ sql, typeCast: (field) => field.string('utf8') }, (error, result) => {
        if (error) reject(new SourceError('the source failed', error));
        else resolve([result].flat(2).filter((row) => row.constructor.name !== 'ResultSetHeader') as Row[]);
      });
    });
  }

  /** As `query` at a fraction of the cost, and with a time limit. A statement that the source refuses leaves the connection open. */
  async poll(statements: readonly string[], timeoutMs: number): Promise<Row[]> {
    const rows: Row[] = [];
    const giveUp = (): void =>
      this.running?.fail(new SourceError('the source failed', new Error('it did not answer') as QueryError));
    const timer = setTimeout(giveUp, timeoutMs);
    try {
      await this.run(
        Buffer.from(COM_QUERY + statements.join(';')),
        namedRowsOf(statements.length, (row) => rows.push(row)),
      );
      return rows;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Hands over each row as it arrives. The socket is not read while `onRow` runs, so rows never pile up. */
  scan(sql: string, onRow: OnRow): Promise<void> {
    return this.command(Buffer.from(COM_QUERY + sql), textRowsOf(onRow));
  }

  /** A failure leaves the connection closed. */
  async command(request: Buffer, onPayload: OnPayload): Promise<void> {
    try {
      await this.run(request, onPayload);
    } catch (thrown) {
      this.close();
      throw thrown;
    }
  }

  pause(): void {
    this.connection.pause();
  }

  resume(): void {
    this.connection.resume();
  }

  /** Says goodbye where it can, since the source logs connections that just vanish. */
  close(): void {
    if (this.running) this.running.fail(new MyriadError('unavailable', 'the connection to the source was closed'));
    else this.connection.end(() => undefined);
    setImmediate(() => this.connection.destroy());
  }

  private async run(request: Buffer, onPayload: OnPayload): Promise<void> {
    const command = (this.running = new RawCommand(request, onPayload));
    try {
      await command.run(this.connection, (error) => new SourceError('the source failed', error));
    } finally {
      this.running = undefined;
    }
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

/** Spelled in hexadecimal, which needs no escaping. */
export function quoteText(text: string | Uint8Array, charset = 'utf8mb4'): string {
  return `_${charset} X'${Buffer.from(text).toString('hex')}'`;
}
