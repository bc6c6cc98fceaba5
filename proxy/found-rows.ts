import { frameCommand } from '../mysql/payload.js';
import { Command } from '../mysql/protocol.js';
import { ReplyTracker } from '../mysql/reply-tracker.js';
import { tokenize } from '../sql/syntax/lexer.js';
import type { ProxyConnection } from './connection.js';

/** A statement that the engine answered, so that the source has not seen it. */
export interface Offloaded {
  readonly bytes: Buffer;
  readonly rows: number;
}

const TEN_ROWS = `(${Array.from({ length: 10 }, (_, i) => `SELECT ${i} digit`).join(' UNION ALL ')})`;

/** FOUND_ROWS() counts the rows that an offset skips, so this leaves it at `rows` while reading no table. */
function finding(rows: number): string {
  if (rows === 0) return 'SELECT 1 LIMIT 0';
  const tables = Array.from(String(rows), (_, i) => `${TEN_ROWS} t${i}`);
  return `SELECT 1 FROM ${tables.join(', ')} LIMIT ${rows - 1}, 1`;
}

/** Makes the source's FOUND_ROWS() what it would be had the source run the statement. */
export async function restoreFoundRows(
  { source, login, state }: ProxyConnection,
  { bytes, rows }: Offloaded,
): Promise<void> {
  const keys = tokenize(bytes.toString('latin1'), state.syntax).map(({ key }) => key);
  // Only running it again tells how many rows were skipped.
  const skips = keys.some(
    (key, i) => key === 'OFFSET' || key === 'SQL_CALC_FOUND_ROWS' || (key === 'LIMIT' && keys[i + 2] === ','),
  );
  source.write(frameCommand(Command.query, skips ? bytes : Buffer.from(finding(rows))));
  await source.relay(undefined, new ReplyTracker(Command.query, login.deprecateEof).isLast);
}
