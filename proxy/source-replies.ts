/** Statements of our own on a client's source connection. Their replies are small, and the client never sees them. */
import { frameCommand, PayloadReader } from '../mysql/payload.js';
import { Command, Marker } from '../mysql/protocol.js';
import { ReplyTracker } from '../mysql/reply-tracker.js';
import type { ProxyConnection } from './connection.js';

export type Row = readonly (Buffer | null)[];

export interface Refusal {
  readonly kind: 'error';
  readonly code: number;
  readonly payload: Buffer;
}

/** An OK is a table without columns. */
export interface Table {
  readonly kind: 'table';
  readonly definitions: readonly Buffer[];
  readonly rows: readonly Row[];
}

export interface Prepared {
  readonly kind: 'prepared';
  readonly id: number;
  readonly parameters: readonly Buffer[];
  readonly definitions: readonly Buffer[];
  readonly warnings: number;
  /** The whole reply. */
  readonly payloads: readonly Buffer[];
}

async function readPayloads(connection: ProxyConnection, command: number): Promise<Buffer[] | Refusal> {
  const reply = new ReplyTracker(command, connection.login.deprecateEof);
  const payloads: Buffer[] = [];
  while (!reply.done) {
    const { payload } = await connection.source.read();
    if (payload[0] === Marker.error) return { kind: 'error', code: payload.readUInt16LE(1), payload };
    reply.isLast(payload, 0, payload.length);
    payloads.push(payload);
  }
  if (reply.status !== undefined) connection.state.status = reply.status;
  return payloads;
}

/** The reply to a statement that returns one result set or none. */
export async function readTable(connection: ProxyConnection): Promise<Table | Refusal> {
  const payloads = await readPayloads(connection, Command.query);
  if (!Array.isArray(payloads)) return payloads;
  const columns = new PayloadReader(payloads[0]!).lengthEncodedInteger();
  const definitions = payloads.slice(1, 1 + columns);
  const rows = payloads.slice(columns + (connection.login.deprecateEof ? 1 : 2), -1).map((payload) => {
    const reader = new PayloadReader(payload);
    return definitions.map(() => reader.nullableBytes());
  });
  return { kind: 'table', definitions, rows };
}

export function ask(connection: ProxyConnection, sql: string | Buffer): Promise<Table | Refusal> {
  connection.source.write(frameCommand(Command.query, Buffer.from(sql)));
  return readTable(connection);
}

/** The casts and the LIMIT keep the reply the same under any `character_set_results` and `sql_select_limit`. */
export function valuesQuery(expressions: readonly string[]): string {
  return `SELECT ${expressions.map((value) => `CAST(${value} AS BINARY) v`).join(', ')} LIMIT 1`;
}

/** Undefined if the source will not say, as when a password has expired. */
export function valuesOf(reply: Table | Refusal): (string | undefined)[] | undefined {
  return reply.kind === 'table' ? reply.rows[0]?.map((value) => value?.toString()) : undefined;
}

export async function readPrepared(connection: ProxyConnection): Promise<Prepared | Refusal> {
  const payloads = await readPayloads(connection, Command.prepare);
  if (!Array.isArray(payloads)) return payloads;
  const reader = new PayloadReader(payloads[0]!, 1);
  const [id, columns, parameters] = [reader.integer(4), reader.integer(2), reader.integer(2)];
  reader.bytes(1);
  const end = payloads.length - (connection.login.deprecateEof ? 0 : 1);
  return {
    kind: 'prepared',
    id,
    parameters: payloads.slice(1, 1 + parameters),
    definitions: payloads.slice(end - columns, end),
    warnings: reader.integer(2),
    payloads,
  };
}
