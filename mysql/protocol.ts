/** The numbers of the client/server protocol. */

export const HEADER_BYTES = 4;
/** A payload of this length is continued by the next packet. */
export const FULL_PACKET = 0xffffff;

/** What the first byte of a payload from the server can mean. */
export const Marker = { ok: 0x00, moreAuthData: 0x01, localFile: 0xfb, null: 0xfb, eof: 0xfe, error: 0xff } as const;

export const Capability = {
  /** MariaDB clears this to say that its extended flags are in use. */
  longPassword: 1 << 0,
  foundRows: 1 << 1,
  longFlag: 1 << 2,
  connectWithDatabase: 1 << 3,
  compress: 1 << 5,
  localFiles: 1 << 7,
  protocol41: 1 << 9,
  tls: 1 << 11,
  transactions: 1 << 13,
  secureConnection: 1 << 15,
  multiResults: 1 << 17,
  pluginAuth: 1 << 19,
  longAuthData: 1 << 21,
  deprecateEof: 1 << 24,
  optionalMetadata: 1 << 25,
  zstd: 1 << 26,
  queryAttributes: 1 << 27,
  multiFactor: 1 << 28,
  extension: 1 << 29,
} as const;

export const Command = {
  quit: 0x01,
  initDatabase: 0x02,
  query: 0x03,
  fieldList: 0x04,
  statistics: 0x09,
  processInfo: 0x0a,
  processKill: 0x0c,
  ping: 0x0e,
  changeUser: 0x11,
  binlogDump: 0x12,
  prepare: 0x16,
  execute: 0x17,
  sendLongData: 0x18,
  closeStatement: 0x19,
  resetStatement: 0x1a,
  fetch: 0x1c,
  binlogDumpGtid: 0x1e,
  resetConnection: 0x1f,
} as const;

export const Status = {
  inTransaction: 1 << 0,
  autocommit: 1 << 1,
  moreResults: 1 << 3,
  /** The statement read a whole table. */
  scanned: 1 << 5,
  cursorExists: 1 << 6,
  noBackslashEscapes: 1 << 9,
  inReadOnlyTransaction: 1 << 13,
  ansiQuotes: 1 << 15,
} as const;

/** The flags that describe the connection, as opposed to its last statement. */
export const LASTING_STATUS =
  Status.inTransaction |
  Status.autocommit |
  Status.noBackslashEscapes |
  Status.inReadOnlyTransaction |
  Status.ansiQuotes;

/** A `MyriadError` is one. */
export interface ErrorReply {
  readonly code: number;
  readonly sqlState: string;
  readonly message: string;
}
