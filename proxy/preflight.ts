import { frameCommand, integer } from '../mysql/payload.js';
import { Command } from '../mysql/protocol.js';
import type { TableName } from '../sql/schema.js';
import { quoteTable } from '../sql/syntax/quoted.js';
import { type Prepared, readPrepared, readTable, type Refusal, type Table } from './source-replies.js';
import { readSession, sessionQuery, type SourceSession } from './source-session.js';
import type { Statement } from './statement.js';

const TABLE_ACCESS_DENIED = 1142;

export interface Preflight {
  readonly session: SourceSession | undefined;
  /** A table that a temporary table may be hiding. */
  readonly shadowed: string | undefined;
  /** Preparing checks table, column and view privileges exactly as running does. */
  readonly prepared: Prepared | Refusal;
}

function isBaseTable(shown: Table | Refusal): boolean {
  // A temporary table needs no privilege, whereas a user with column privileges only is refused a base table.
  if (shown.kind === 'error') return shown.code === TABLE_ACCESS_DENIED;
  return /^CREATE (TABLE|ALGORITHM|VIEW)/.test(shown.rows[0]?.[1]?.toString('latin1') ?? '');
}

/** Asks the client's own source connection, in one round trip, all that we must know before answering in its place. */
export async function preflight(
  { connection, bytes, explain }: Statement,
  tables: readonly TableName[],
  needsClock: boolean,
): Promise<Preflight> {
  const { source, state, login } = connection;
  const unchecked = tables.map(quoteTable).filter((table) => !state.unshadowed.has(table));
  const shows = unchecked.map((table) => {
    const sql = Buffer.from(`SHOW CREATE TABLE ${table}`);
    return frameCommand(Command.query, state.session?.charset?.encode(sql) ?? sql);
  });
  // The source may not know the format that was asked for.
  const statement = explain ? Buffer.concat([Buffer.from('EXPLAIN '), bytes.subarray(explain.end)]) : bytes;
  const reads = needsClock || !state.sessionIsExact ? [sessionQuery(login.dialect)] : [];
  // The PREPARE goes last, so that SHOW WARNINGS reports on the client's statement.
  source.write(Buffer.concat([...shows, ...reads, frameCommand(Command.prepare, statement)]));

  let shadowed: string | undefined;
  for (const table of unchecked) {
    if (isBaseTable(await readTable(connection))) state.unshadowed.add(table);
    else shadowed = table;
  }
  const session = reads.length > 0 ? await readSession(connection) : state.session;
  const prepared = await readPrepared(connection);
  // Closing has no reply to wait for.
  if (prepared.kind === 'prepared') source.writeSoon(frameCommand(Command.closeStatement, integer(prepared.id, 4)));
  return { shadowed, session, prepared };
}
