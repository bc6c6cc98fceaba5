import { TLSSocket } from 'node:tls';
import { decline, MyriadError } from '../sql/errors.js';
import type { Dialect } from '../sql/session.js';
import type { PacketSocket } from './packet-socket.js';
import { integer, PayloadReader, terminated } from './payload.js';
import { Capability, FULL_PACKET, Marker, Status } from './protocol.js';

const PROTOCOL_VERSION = 10;
const UTF8MB4_GENERAL_CI = 45;
/** From the lower half of a greeting's capabilities to the upper half, and to MariaDB's extended ones. */
const [UPPER_FLAGS, EXTENDED_FLAGS] = [5, 14];
const LOGIN_EXTENDED_FLAGS = 28;
const LOGIN_USER = 32;
const SCRAMBLE_BYTES = 20;

/** What a client may send, and how long it may take, before it has logged in. */
export const MOST_LOGIN_BYTES = 128 * 1024;
/** Less than a server's default `connect_timeout`, so that a proxy gives up before its source does. */
export const LOGIN_TIMEOUT_MS = 8000;

export interface Greeting {
  readonly serverVersion: string;
  readonly connectionId: number;
  readonly capabilities: number;
}

export interface Login {
  readonly capabilities: number;
  readonly collationId: number;
  readonly user: string;
  readonly authResponse: Buffer;
  readonly database: string | null;
  readonly plugin: string;
}

export function greetingPayload(greeting: Greeting, plugin: string, scramble: Buffer): Buffer {
  return Buffer.concat([
    integer(PROTOCOL_VERSION, 1),
    terminated(greeting.serverVersion),
    integer(greeting.connectionId, 4),
    terminated(scramble.subarray(0, 8)),
    integer(greeting.capabilities & 0xffff, 2),
    integer(UTF8MB4_GENERAL_CI, 1),
    integer(Status.autocommit, 2),
    integer(greeting.capabilities >>> 16, 2),
    integer(scramble.length + 1, 1),
    Buffer.alloc(10),
    terminated(scramble.subarray(8)),
    terminated(plugin),
  ]);
}

export function authSwitchPayload(plugin: string, scramble: Buffer): Buffer {
  return Buffer.concat([integer(Marker.eof, 1), terminated(plugin), terminated(scramble)]);
}

/** The scramble in a request to switch to another plugin. */
export function scrambleOfAuthSwitch(payload: Buffer): Buffer {
  return Buffer.from(payload.subarray(payload.indexOf(0) + 1).subarray(0, SCRAMBLE_BYTES));
}

export function parseGreeting(payload: Buffer): Greeting & { readonly scramble: Buffer } {
  const reader = new PayloadReader(payload, 1);
  const serverVersion = reader.terminatedBytes().toString();
  const connectionId = reader.integer(4);
  const start = reader.bytes(9).subarray(0, 8);
  const { at } = reader;
  const capabilities = payload.readUInt16LE(at) | (payload.readUInt16LE(at + UPPER_FLAGS) << 16);
  const scramble = Buffer.concat([start, payload.subarray(at + EXTENDED_FLAGS + 4)], SCRAMBLE_BYTES);
  return { serverVersion, connectionId, capabilities, scramble };
}

/** Changes a greeting in place, and clears all of MariaDB's extended capabilities. */
export function editGreeting(payload: Buffer, connectionId: number, capabilities: number): void {
  // The first part of the scramble lies between the two.
  const at = payload.writeUInt32LE(connectionId, payload.indexOf(0, 1) + 1) + 9;
  payload.writeUInt16LE(capabilities & 0xffff, at);
  payload.writeUInt16LE(capabilities >>> 16, at + UPPER_FLAGS);
  payload.writeUInt32LE(0, at + EXTENDED_FLAGS);
}

/** The same for the client's answer. */
export function editLogin(payload: Buffer, capabilities: number): void {
  payload.writeInt32LE(capabilities, 0);
  payload.writeUInt32LE(0, LOGIN_EXTENDED_FLAGS);
}

/** The answer of a client that gives no password. */
export function loginPayload(user: string, capabilities: number): Buffer {
  const fixed = [integer(capabilities, 4), integer(FULL_PACKET, 4), integer(UTF8MB4_GENERAL_CI, 1)];
  const plugin = capabilities & Capability.pluginAuth ? [terminated('mysql_native_password')] : [];
  return Buffer.concat([Buffer.concat(fixed, LOGIN_USER), terminated(user), integer(0, 1), ...plugin]);
}

/** A client asks for TLS by sending the start of its answer in the clear. */
export function tlsRequestOf(login: Buffer): Buffer {
  return login.subarray(0, LOGIN_USER);
}

/** The capability to add to a greeting for this client. */
export function tlsCapability({ tls }: PacketSocket): number {
  return tls ? Capability.tls : 0;
}

/** The client's answer to the greeting, over TLS if it asks for that. */
export async function readLogin(client: PacketSocket): Promise<Buffer> {
  const { tls } = client;
  const { payload } = await client.read(MOST_LOGIN_BYTES);
  const claimed = payload.readInt32LE(0);
  if (!(claimed & Capability.protocol41)) decline('Myriad needs a client of protocol 4.1 or later');
  if (!(claimed & Capability.tls)) {
    if (tls?.required && !client.secure)
      throw new MyriadError('insecureTransport', 'This endpoint takes only connections that use TLS');
    return payload;
  }
  if (!tls) decline('This endpoint does not offer TLS');
  client.wrap((plain) => new TLSSocket(plain, { isServer: true, secureContext: tls.context }));
  return (await client.read(MOST_LOGIN_BYTES)).payload;
}

export function parseLogin(payload: Buffer, offered: number): Login {
  const capabilities = payload.readInt32LE(0) & offered;
  const reader = new PayloadReader(payload, LOGIN_USER);
  const textIf = (capability: number): string => (capabilities & capability ? reader.terminatedBytes().toString() : '');
  return {
    capabilities,
    collationId: payload.readUInt8(8),
    user: reader.terminatedBytes().toString(),
    authResponse: reader.bytes(
      capabilities & Capability.longAuthData ? reader.lengthEncodedInteger() : reader.integer(1),
    ),
    database: textIf(Capability.connectWithDatabase) || null,
    plugin: textIf(Capability.pluginAuth),
  };
}

export function dialectOfGreeting({ serverVersion }: Greeting): Dialect {
  // MariaDB 10 puts a false version first, for the sake of old replicas.
  const [, major = 0, minor = 0, patch = 0] = /^(?:5\.5\.5-)?(\d+)\.(\d+)\.(\d+)/.exec(serverVersion) ?? [];
  return {
    flavor: serverVersion.includes('MariaDB') ? 'mariadb' : 'mysql',
    version: Number(major) * 10_000 + Number(minor) * 100 + Number(patch),
  };
}
