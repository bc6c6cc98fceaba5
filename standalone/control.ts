/** Statements about the session itself. Each write is its own transaction, so a longer one can only read. */
import { decline, MyriadError } from '../sql/errors.js';
import { tokenize } from '../sql/syntax/lexer.js';
import { parseName } from '../sql/syntax/names.js';
import { parseKill, splitStatements } from '../sql/variables/statements.js';
import { expectEnd, skipItem, unsupported } from './grammar.js';
import type { StandaloneSession, Statement } from './session.js';

export async function useDatabase(session: StandaloneSession, name: string): Promise<void> {
  session.database = (await session.endpoint.catalog.read()).database(name).name;
}

export async function use({ session, cursor, client }: Statement): Promise<void> {
  const name = parseName(cursor);
  expectEnd(cursor);
  await useDatabase(session, name);
  client.ok();
}

export function begin({ session, cursor, client }: Statement): void {
  if (cursor.sees('WITH')) unsupported('a snapshot that lasts longer than a statement');
  void (cursor.accept('WORK') || cursor.accept('READ', 'ONLY') || cursor.accept('READ', 'WRITE'));
  expectEnd(cursor);
  [session.inTransaction, session.hasWritten] = [true, false];
  client.ok();
}

export function commit({ session, cursor, client }: Statement): void {
  cursor.accept('WORK');
  expectEnd(cursor);
  session.inTransaction = session.hasWritten = false;
  client.ok();
}

export function rollback(statement: Statement): void {
  if (statement.cursor.sees('TO')) unsupported('savepoints');
  if (statement.session.hasWritten) decline('A standalone server cannot roll back: the rows are already committed');
  commit(statement);
}

/** Refuses a write that the client would expect to be able to roll back. */
export function beginWrite(session: StandaloneSession): void {
  if (!session.inTransaction && session.system.autocommit) return;
  if (!session.isRestoring) unsupported('writes inside a transaction: leave out BEGIN, and turn autocommit on');
  session.hasWritten = true;
}

export function lockTables({ session, cursor, client }: Statement): void {
  if (!session.isRestoring) unsupported('LOCK TABLES');
  cursor.list(skipItem);
  expectEnd(cursor);
  client.ok();
}

export function kill({ session, sql, client }: Statement): void {
  const { hangUps, running } = session.endpoint;
  const [tokens, ...others] = splitStatements(tokenize(sql, session.context));
  const target = others.length === 0 ? parseKill(tokens!) : undefined;
  const { connectionId, queryOnly } = target ?? unsupported('KILL with anything but an id');
  const hangUp = hangUps.get(connectionId);
  if (!hangUp) throw new MyriadError('badValue', `Unknown thread id: ${connectionId}`);
  if (queryOnly) running.interrupt(connectionId);
  else hangUp();
  client.ok();
}
