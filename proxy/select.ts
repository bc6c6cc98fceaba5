import { leaveToSource, refuse } from './fall-back.js';
import { offload } from './offload.js';
import { preflight } from './preflight.js';
import { route, type Route } from './route.js';
import type { Statement } from './statement.js';
import { withSettingValues } from './variables.js';

/** The statement cannot be prepared, or too many are prepared already. Neither says that it would fail if run. */
const UNPREPARABLE = [1295, 1461];
/** Several statements sent as one can run, but preparing them is a syntax error. */
const SYNTAX_ERROR = 1064;

export async function serveSelect(statement: Statement): Promise<void> {
  const edited = withSettingValues(statement);
  if (edited !== undefined) return leaveToSource(statement, 'the query reads a variable', edited);
  return follow(statement, await route(statement));
}

async function follow(statement: Statement, chosen: Route): Promise<void> {
  if (chosen.kind === 'source') return leaveToSource(statement, chosen.reason);

  // Even a refusal waits for the source's verdict: bad SQL gets the source's own error, and a reason may name a table.
  const { connection } = statement;
  const checked = await preflight(connection, statement.bytes, chosen.kind === 'heavy' ? chosen.tables : []);
  const { prepared, session, shadowed } = checked;
  if (prepared.kind === 'error' ? prepared.code === SYNTAX_ERROR : prepared.parameters > 0) {
    return leaveToSource(statement, 'the text is not one complete statement');
  }
  if (prepared.kind === 'error') {
    if (UNPREPARABLE.includes(prepared.code))
      return giveUp(statement, chosen, 'the source would not prepare the query');
    connection.recordSelect({ engine: 'source', reason: '' });
    return connection.reply().send(prepared.payload);
  }
  if (chosen.kind === 'refuse') return refuse(statement, chosen.reason);

  if (!session) return giveUp(statement, chosen, "the connection's variables could not be read");
  if (session.reading !== chosen.reading) {
    connection.state.unshadowed.clear();
    return serveSelect(statement);
  }
  const obstacle = connection.state.obstacle ?? session.obstacle;
  if (obstacle) return giveUp(statement, chosen, obstacle);
  if (shadowed) return giveUp(statement, chosen, `a temporary table may hide ${shadowed}`);
  const query = { ...chosen.query, session: session.session, startedAt: session.readAt };
  // MariaDB reads the hint as a comment until version 12.
  const { flavor, version } = connection.login.dialect;
  const hintedTimeoutMs = flavor === 'mysql' || version >= 120000 ? chosen.hintedTimeoutMs : undefined;
  return offload(statement, query, prepared.definitions, hintedTimeoutMs || session.timeoutMs);
}

async function giveUp(statement: Statement, chosen: Route, reason: string): Promise<void> {
  const mayFallBack = chosen.kind === 'heavy' && chosen.query.settings.parallel_fallback;
  return mayFallBack ? leaveToSource(statement, reason) : refuse(statement, reason);
}
