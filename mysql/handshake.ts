import type { Dialect } from '../sql/session.js';
import { integer, PayloadReader, terminated } from './payload.js';
import { Capability, Marker, Status } from './protocol.js';

const PROTOCOL_VERSION = 10;
const UTF8MB4_GENERAL_CI = 45;
/** From the lower half of a greeting's capabilities to the upper half, and to MariaDB's extended ones. */
const [UPPER_FLAGS, EXTENDED_FLAGS] = [5, 14];
const LOGIN_EXTENDED_FLAGS = 28;
const LOGIN_USER = 32;

/** What a client may send, and how long it may take, before it has logged in. */
export const MOST_LOGIN_BYTES = 128 * 1024;
export const LOGIN_TIMEOUT_MS = 10_000;

export interface Greeting {
  readonly serverVersion: string;
  readonly connectionId: number;
  readonly capabilities: number;
}

export interface Login {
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

/** Reads a greeting, and clears in place the given capabilities and all of MariaDB's extended ones. */
export function maskGreeting(payload: Buffer, masked: number): Greeting {
  const reader = new PayloadReader(payload, 1);
  const serverVersion = reader.terminatedBytes().toString();
  const connectionId = reader.integer(4);
  reader.bytes(9); // The first part of the scramble.
  const { at } = reader;
  const capabilities = (payload.readUInt16LE(at) | (payload.readUInt16LE(at + UPPER_FLAGS) << 16)) & ~masked;
  payload.writeUInt16LE(capabilities & 0xffff, at);
  payload.writeUInt16LE(capabilities >>> 16, at + UPPER_FLAGS);
  payload.writeUInt32LE(0, at + EXTENDED_FLAGS);
  return { serverVersion, connectionId, capabilities };
}

/** The same for the client's answer, which may claim what was never offered. Returns what it had claimed. */
export function maskLogin(payload: Buffer, masked: number): number {
  const claimed = payload.readInt32LE(0);
  payload.writeInt32LE(claimed & ~masked, 0);
  payload.writeUInt32LE(0, LOGIN_EXTENDED_FLAGS);
  return claimed;
}

export function parseLogin(payload: Buffer, offered: number): Login {
  const capabilities = payload.readInt32LE(0) & offered;
  const reader = new PayloadReader(payload, LOGIN_USER);
  const textIf = (capability: number): string => (capabilities & capability ? reader.terminatedBytes().toString() : '');
  return {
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
