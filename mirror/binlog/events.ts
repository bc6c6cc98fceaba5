import { inflateSync } from 'node:zlib';

/** Both servers' event types. MariaDB's own start at 160. */
export const EventType = {
  query: 2,
  rotate: 4,
  formatDescription: 15,
  xid: 16,
  tableMap: 19,
  heartbeat: 27,
  xaPrepare: 38,
  partialUpdate: 39,
  transactionPayload: 40,
  mariadbGtid: 162,
  startEncryption: 164,
  compressedQuery: 165,
} as const;

/**
 * Events that change no row: a stop, what a following statement needs (and that statement is judged), the text behind
 * row events, GTIDs and their lists, group replication's bookkeeping, and checkpoints.
 */
export const HARMLESS_TYPES: ReadonlySet<number> = new Set([
  3, 5, 9, 11, 13, 14, 17, 28, 29, 33, 34, 35, 36, 37, 41, 42, 160, 161, 163,
]);

export interface LogEvent {
  readonly type: number;
  readonly timestamp: number;
  readonly serverId: number;
  /** Where it ends in its file, modulo 2^32. Zero if that is not told. */
  readonly end: number;
  /** With its header and checksum. */
  readonly size: number;
  /** Whether a reader that does not know the type may skip it. */
  readonly ignorable: boolean;
  readonly body: Buffer;
}

/** A change that the mirror cannot repeat exactly. The message says why, to users. */
export class Inexact extends Error {}

/** MariaDB's compressed part of an event: a byte that tells the size of a length, the length, and a zlib stream. */
export function uncompress(bytes: Buffer): Buffer {
  return inflateSync(bytes.subarray(1 + (bytes[0]! & 7)));
}
