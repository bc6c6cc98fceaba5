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

export interface Table {
  readonly kind: 'table';
  readonly definitions: readonly Buffer[];
  readonly rows: readonly Row[];
}

export interface Prepared {
  readonly kind: 'prepared';
  readonly definitions: readonly Buffer[];
  readonly parameters: number;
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
  connection.state.status = reply.status ?? connection.state.status;
  return payloads;
}

/** The reply to a statement that returns one result set. */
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

/** The reply to a PREPARE. The statement is closed again, which has no reply to wait for. */
export async function readPrepared(connection: ProxyConnection): Promise<Prepared | Refusal> {
  const payloads = await readPayloads(connection, Command.prepare);
  if (!Array.isArray(payloads)) return payloads;
  const reader = new PayloadReader(payloads[0]!, 1);
  const [id, columns, parameters] = [reader.bytes(4), reader.integer(2), reader.integer(2)];
  connection.source.writeSoon(frameCommand(Command.closeStatement, id));
  const end = payloads.length - (connection.login.deprecateEof ? 0 : 1);
  return { kind: 'prepared', definitions: payloads.slice(end - columns, end), parameters };
}
