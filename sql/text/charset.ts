import { isAscii, isUtf8 } from 'node:buffer';
import type { Dialect } from '../session.js';

export interface Charset {
  readonly name: string;
  readonly maxBytes: number;
  defaultCollation(dialect: Dialect): string;
  /** Undefined if the bytes are not valid in this character set. `binary` is read as UTF-8, as the server reads names. */
  decode(bytes: Uint8Array): string | undefined;
  /** Converts valid UTF-8 as the server converts results, with `?` for what cannot be held. May return its argument. */
  encode(utf8: Uint8Array): Uint8Array;
}

/** The server's latin1 is Windows-1252 at 0x80 to 0x9F, with that code page's five gaps mapped to themselves. */
const LATIN1_80_TO_9F = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

const QUESTION_MARK = 0x3f;

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function decodeUtf8(bytes: Uint8Array): string | undefined {
  return isUtf8(bytes) ? asBuffer(bytes).toString() : undefined;
}

function hasFourByteCharacter(utf8: Uint8Array): boolean {
  return !isAscii(utf8) && utf8.some((byte) => byte >= 0xf0);
}

function encodeSingleBytes(utf8: Uint8Array, byteOf: (code: number) => number): Uint8Array {
  if (isAscii(utf8)) return utf8;
  return Uint8Array.from(asBuffer(utf8).toString(), (character) => byteOf(character.charCodeAt(0)));
}

function latin1Byte(code: number): number {
  if (code < 0x80 || (code >= 0xa0 && code <= 0xff)) return code;
  const index = LATIN1_80_TO_9F.indexOf(String.fromCharCode(code));
  return index < 0 ? QUESTION_MARK : 0x80 + index;
}

/** MariaDB 11.5 made the UCA 14 collations the default of its Unicode character sets. */
function defaultsToUca14(dialect: Dialect): boolean {
  return dialect.flavor === 'mariadb' && dialect.version >= 110500;
}

const CHARSETS: readonly Charset[] = [
  {
    name: 'utf8mb4',
    maxBytes: 4,
    defaultCollation(dialect) {
      if (dialect.flavor === 'mysql') return 'utf8mb4_0900_ai_ci';
      return defaultsToUca14(dialect) ? 'utf8mb4_uca1400_ai_ci' : 'utf8mb4_general_ci';
    },
    decode: decodeUtf8,
    encode: (utf8) => utf8,
  },
  {
    name: 'utf8mb3',
    maxBytes: 3,
    defaultCollation: (dialect) => (defaultsToUca14(dialect) ? 'utf8mb3_uca1400_ai_ci' : 'utf8mb3_general_ci'),
    decode: (bytes) => (hasFourByteCharacter(bytes) ? undefined : decodeUtf8(bytes)),
    encode(utf8) {
      if (!hasFourByteCharacter(utf8)) return utf8;
      const text = asBuffer(utf8).toString();
      return Buffer.from(text.replace(/[\u{10000}-\u{10ffff}]/gu, '?'));
    },
  },
  {
    name: 'latin1',
    maxBytes: 1,
    defaultCollation: () => 'latin1_swedish_ci',
    decode: (bytes) =>
      asBuffer(bytes)
        .toString('latin1')
        .replace(/[\x80-\x9f]/g, (character) => LATIN1_80_TO_9F.charAt(character.charCodeAt(0) - 0x80)),
    encode: (utf8) => encodeSingleBytes(utf8, latin1Byte),
  },
  {
    name: 'ascii',
    maxBytes: 1,
    defaultCollation: () => 'ascii_general_ci',
    decode: (bytes) => (isAscii(bytes) ? asBuffer(bytes).toString('latin1') : undefined),
    encode: (utf8) => encodeSingleBytes(utf8, (code) => (code < 0x80 ? code : QUESTION_MARK)),
  },
  { name: 'binary', maxBytes: 1, defaultCollation: () => 'binary', decode: decodeUtf8, encode: (bytes) => bytes },
];

/** Undefined for a character set that we do not convert. `utf8` is `utf8mb3`. */
export function findCharset(name: string): Charset | undefined {
  const lowerCase = name.toLowerCase();
  const canonical = lowerCase === 'utf8' ? 'utf8mb3' : lowerCase;
  return CHARSETS.find((charset) => charset.name === canonical);
}
