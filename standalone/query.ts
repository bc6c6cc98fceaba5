import { decline, MyriadError } from '../sql/errors.js';
import { tokenize } from '../sql/syntax/lexer.js';
import type { Token } from '../sql/syntax/token.js';
import { parseAssignments } from '../sql/variables/assignments.js';
import { assignsSetting } from '../sql/variables/parallel-variables.js';
import { firstKeyword, opensSelect, parseKill, splitStatements } from '../sql/variables/statements.js';
import { existingDatabase } from './catalog.js';
import type { StandaloneConnection } from './connection.js';
import { serveSelect } from './select.js';
import { serveShow } from './show.js';
import { afterAssignment } from './variables.js';

/** Nothing writes, so a transaction has nothing to keep or undo. */
const TRANSACTION_CONTROL = /^(?:BEGIN|COMMIT|ROLLBACK|START TRANSACTION)\b/;

/** What else a MySQL statement can start with. Any other start is a syntax error. */
const UNSUPPORTED = new Set(
  `ALTER ANALYZE CALL CHANGE CHECK CHECKSUM CREATE DEALLOCATE DELETE DESC DESCRIBE DO DROP EXECUTE EXPLAIN FLUSH GRANT
   HANDLER HELP INSERT INSTALL LOAD LOCK OPTIMIZE PREPARE PURGE RELEASE RENAME REPAIR REPLACE RESET REVOKE SAVEPOINT
   SHUTDOWN STOP TABLE TRUNCATE UNINSTALL UNLOCK UPDATE VALUES XA`.split(/\s+/),
);

/** Throws only if it has not replied. */
export async function serveQuery(connection: StandaloneConnection, sql: string): Promise<void> {
  const { session } = connection;
  const { key } = firstKeyword(sql, session);
  if (opensSelect(key)) return serveSelect(connection, sql);
  if (UNSUPPORTED.has(key)) decline(`A standalone server does not support ${key}`);

  const [tokens = [], ...others] = splitStatements(tokenize(sql, session));
  if (others.length > 0) decline('A standalone server takes one statement at a time');
  if (key === 'SHOW') return serveShow(connection, tokens);
  if (key === 'SET') set(connection, tokens);
  else if (key === 'KILL') kill(connection, tokens);
  else if (key === 'USE' && tokens.length === 2) {
    connection.database = await existingDatabase(connection.endpoint.store, tokens[1]!.value);
  } else if (!TRANSACTION_CONTROL.test(tokens.map((token) => token.key).join(' '))) {
    // The engine's parser says where the syntax goes wrong.
    return serveSelect(connection, sql);
  }
  connection.reply().ok();
}

function set(connection: StandaloneConnection, tokens: readonly Token[]): void {
  const assignments = parseAssignments(tokens);
  const settings = connection.parallel.settingsAfter(assignments);
  const others = assignments.filter((assignment) => !assignsSetting(assignment));
  connection.system = others.reduce(afterAssignment, connection.system);
  connection.parallel.settings = settings;
}

function kill({ endpoint }: StandaloneConnection, tokens: readonly Token[]): void {
  const { connectionId, queryOnly } = parseKill(tokens) ?? decline('A standalone server takes KILL with an id only');
  const client = endpoint.clients.get(connectionId);
  if (!client) throw new MyriadError('badValue', `Unknown thread id: ${connectionId}`);
  if (queryOnly) endpoint.running.interrupt(connectionId);
  else client.socket.destroy();
}
