import type { Message } from '../mysql/packet-socket.js';
import { Command } from '../mysql/protocol.js';
import { ReplyTracker } from '../mysql/reply-tracker.js';
import { opensSelect, parseKill } from '../sql/variables/statements.js';
import type { ProxyConnection } from './connection.js';
import { serveSelect } from './select.js';
import { Statement } from './statement.js';
import { serveSet, serveShow } from './variables.js';

const FOUND_ROWS = /\bfound_rows\s*\(/i;

export async function serveQuery(connection: ProxyConnection, message: Message): Promise<void> {
  const statement = new Statement(connection, message);
  const { keyword, text } = statement;
  const { offloaded } = connection.state;
  if (offloaded && FOUND_ROWS.test(text)) await repeatOnSource(connection, offloaded);
  if (opensSelect(keyword)) await serveSelect(statement);
  else if (keyword === 'SET') await serveSet(statement);
  else if (keyword === 'SHOW') await serveShow(statement);
  else if (keyword === 'KILL') await serveKill(statement);
  else await statement.relay();
}

/** The source counts only the rows that it found itself. */
async function repeatOnSource({ source, login }: ProxyConnection, query: Buffer): Promise<void> {
  source.write(query);
  await source.relay(undefined, new ReplyTracker(Command.query, login.deprecateEof).isLast);
}

/** The source decides who may kill what. To it, a connection whose query we are running is idle. */
async function serveKill(statement: Statement): Promise<void> {
  const kill = parseKill(statement.tokens() ?? []);
  const { failed } = await statement.relay();
  if (kill && !failed) statement.connection.endpoint.running.interrupt(kill.connectionId);
}
