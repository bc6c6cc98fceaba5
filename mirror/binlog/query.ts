import { isAscii } from 'node:buffer';
import { PayloadReader } from '../../mysql/payload.js';
import { EventType, type LogEvent, uncompress } from './events.js';

/** A statement, with what is needed to read it as the source did. */
export interface LoggedQuery {
  readonly sql: string;
  readonly database: string;
  readonly sqlMode: string;
  /** False if the text is in a character set that we have not decoded. */
  readonly namesAreExact: boolean;
}

const [SQL_MODE, CHARSETS, CATALOG] = [1, 4, 6];
/** Of the status variables that are written before the character sets. */
const VARIABLE_SIZES: Readonly<Record<number, number>> = { 0: 4, 3: 4 };
const MODE_BITS = { ANSI_QUOTES: 1 << 2, NO_BACKSLASH_ESCAPES: 1 << 20 };
const UTF8_COLLATION_IDS = [
  [33, 33],
  [45, 46],
  [83, 83],
  [192, 247],
  [255, 323],
  [2048, 2559],
] as const;

export function readQuery({ type, body }: LogEvent): LoggedQuery {
  const reader = new PayloadReader(body, 8);
  const databaseLength = reader.integer(1);
  reader.bytes(2);
  const { modes, collationId } = readVariables(new PayloadReader(reader.bytes(reader.integer(2))));
  const database = reader.bytes(databaseLength).toString();
  const stored = body.subarray(reader.at + 1);
  const text = type === EventType.compressedQuery ? uncompress(stored) : stored;
  const isUtf8 =
    isAscii(text) || UTF8_COLLATION_IDS.some(([first, last]) => collationId >= first && collationId <= last);
  const sqlMode = Object.entries(MODE_BITS).flatMap(([name, bit]) => (modes & bit ? [name] : []));
  return { sql: text.toString(isUtf8 ? 'utf8' : 'latin1'), database, sqlMode: sqlMode.join(), namesAreExact: isUtf8 };
}

function readVariables(variables: PayloadReader): { modes: number; collationId: number } {
  let modes = 0;
  while (!variables.done) {
    const code = variables.integer(1);
    if (code === CHARSETS) return { modes, collationId: variables.integer(2) };
    if (code === SQL_MODE) modes = variables.bytes(8).readUInt32LE();
    else if (code === CATALOG) variables.bytes(variables.integer(1));
    else if (code in VARIABLE_SIZES) variables.bytes(VARIABLE_SIZES[code]!);
    else break;
  }
  return { modes, collationId: 0 };
}
