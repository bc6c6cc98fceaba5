import type { Duplex } from 'node:stream';
import mysql, { type Connection, type FieldPacket, type ResultSetHeader, type TypeCast } from 'mysql2';
import type { Endpoint } from '../proxy/endpoint.js';
import type { Endpoints } from '../proxy/endpoints.js';
import type { Credentials, ResultTable } from './api.js';
import { localSocket, type Peer } from './local-socket.js';
import { Refusal } from './refusal.js';

const BINARY_COLLATION = 63;
const typesNamed = (...names: (keyof typeof mysql.Types)[]) => new Set(names.map((name) => mysql.Types[name]));
const NUMBERS = typesNamed('TINY', 'SHORT', 'INT24', 'LONG', 'LONGLONG', 'FLOAT', 'DOUBLE', 'NEWDECIMAL');
const STRINGS = typesNamed('STRING', 'VAR_STRING', 'BLOB', 'TINY_BLOB', 'MEDIUM_BLOB', 'LONG_BLOB', 'BIT', 'GEOMETRY');

/** How much of a result is kept. The rest is read, so that the statement runs as it would for any client. */
export interface Limits {
  readonly rows: number;
  readonly cellBytes: number;
}

export const FOR_DISPLAY: Limits = { rows: 1000, cellBytes: 2000 };
const WHOLE: Limits = { rows: Infinity, cellBytes: Infinity };

export interface Results {
  readonly tables: ResultTable[];
  affectedRows: number;
}

const asBytes: TypeCast = (field) => field.buffer();

function cellOf(bytes: Buffer | null, { columnType, characterSet }: FieldPacket, { cellBytes }: Limits): string | null {
  if (!bytes) return null;
  const isBinary = characterSet === BINARY_COLLATION && STRINGS.has(columnType!);
  const kept = bytes.subarray(0, cellBytes);
  return (isBinary ? `0x${kept.toString('hex')}` : kept.toString()) + (kept.length < bytes.length ? '…' : '');
}

/** A client of one of this process's endpoints, like any other, on behalf of a browser. */
export class UserConnection {
  private constructor(
    private readonly connection: Connection,
    private readonly stream: Duplex,
  ) {}

  static async open(endpoints: Endpoints, endpoint: Endpoint, { user, password }: Credentials, peer: Peer) {
    const { client, server } = localSocket(peer);
    const connection = mysql.createConnection({
      user,
      password,
      stream: client,
      // The driver then treats the leg as secure, as the proxy does.
      socketPath: peer.encrypted ? 'in-process' : undefined,
      allowPublicKeyRetrieval: true,
      charset: 'utf8mb4_general_ci',
      flags: ['-LOCAL_FILES', '-IGNORE_SPACE', '-FOUND_ROWS'],
    });
    connection.on('error', () => client.destroy());
    endpoints.admit(server, endpoint);
    await connection.promise().connect();
    delete connection.config.password;
    return new UserConnection(connection, client);
  }

  get id(): number {
    return this.connection.threadId;
  }

  run(sql: string, limits = WHOLE): Promise<Results> {
    const results: Results = { tables: [], affectedRows: 0 };
    let fields: FieldPacket[] = [];
    return new Promise((resolve, reject) => {
      // The driver tells a query with no callback nothing of a lost connection.
      const lose = (): void => reject(new Refusal(401, 'The connection was closed: log in again'));
      if (this.stream.destroyed) return lose();
      this.stream.once('close', lose);
      this.connection
        .query({ sql, rowsAsArray: true, typeCast: asBytes })
        .on('fields', (announced?: FieldPacket[]) => {
          fields = announced ?? [];
          const columns = fields.map(({ name, columnType }) => ({ name, isNumber: NUMBERS.has(columnType!) }));
          if (announced) results.tables.push({ columns, rows: [], rowCount: 0 });
        })
        .on('result', (row: (Buffer | null)[] | ResultSetHeader) => {
          if (!Array.isArray(row)) return void (results.affectedRows += row.affectedRows);
          const table = results.tables.at(-1)!;
          if (table.rowCount++ < limits.rows) table.rows.push(row.map((cell, i) => cellOf(cell, fields[i]!, limits)));
        })
        .on('error', reject)
        .on('end', () => {
          this.stream.off('close', lose);
          resolve(results);
        });
    });
  }

  async rows(sql: string): Promise<(string | null)[][]> {
    return (await this.run(sql)).tables[0]?.rows ?? [];
  }

  async firstColumn(sql: string): Promise<string[]> {
    return (await this.rows(sql)).map(([cell]) => cell ?? '');
  }

  reset(): Promise<void> {
    return this.connection.promise().reset();
  }

  onClose(listener: () => void): void {
    this.stream.once('close', listener);
  }

  close(): void {
    this.stream.destroy();
  }
}
