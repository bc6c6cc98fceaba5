import { failureOf } from '../mysql/running-queries.js';
import { applyHints } from '../sql/hints.js';
import { decline } from '../sql/errors.js';
import { tokenize } from '../sql/syntax/lexer.js';
import type { Token } from '../sql/syntax/token.js';
import { readReference, type Replacement, substitute, type VariableValue } from '../sql/variables/references.js';
import type { StandaloneConnection } from './connection.js';
import { DEFAULT_VARIABLES, DIALECT, knownVariable, SERVER_VERSION } from './variables.js';

/** With no source to fall back on, a busy moment must not become an error. */
const SHORTEST_WAIT_MS = 60_000;

const SESSION_FUNCTIONS = new Map<string, (connection: StandaloneConnection) => VariableValue>([
  ['CONNECTION_ID', ({ id }) => id],
  ['CURRENT_USER', () => 'root@%'],
  ['DATABASE', ({ database }) => database],
  ['SCHEMA', ({ database }) => database],
  ['USER', ({ client }) => `root@${client.socket.remoteAddress}`],
  ['VERSION', () => SERVER_VERSION],
]);
const MENTIONS_SESSION = new RegExp(['@@', ...SESSION_FUNCTIONS.keys()].join('|'), 'i');

function sessionValueAt(
  connection: StandaloneConnection,
  tokens: readonly Token[],
  at: number,
): Replacement | undefined {
  const reference = readReference(tokens, at);
  if (reference) {
    const system = reference.global ? DEFAULT_VARIABLES : connection.system;
    const value = connection.parallel.read(reference) ?? system[knownVariable(reference.name)];
    return { value, length: reference.length };
  }
  const call = SESSION_FUNCTIONS.get(tokens[at]!.key);
  const hasNoArguments = tokens[at + 1]?.key === '(' && tokens[at + 2]?.key === ')';
  return call && hasNoArguments ? { value: call(connection), length: 3 } : undefined;
}

/** The engine knows nothing of a connection, so variables and functions such as DATABASE() reach it as literals. */
function withSessionValues(connection: StandaloneConnection, sql: string): string {
  if (!MENTIONS_SESSION.test(sql)) return sql;
  const tokens = tokenize(sql, connection.session);
  return substitute(sql, tokens, (at) => sessionValueAt(connection, tokens, at));
}

export async function serveSelect(connection: StandaloneConnection, sql: string): Promise<void> {
  const { session, parallel, id } = connection;
  const { engine, running, metrics, name } = connection.endpoint;
  const { settings, timeoutMs, foreignVariable } = applyHints(sql, session, parallel.settings);
  if (foreignVariable) decline(`A standalone server does not support a hint that sets ${foreignVariable}`);
  const patient = { ...settings, pq_max_queuing_time: Math.max(settings.pq_max_queuing_time, SHORTEST_WAIT_MS) };
  const query = { sql: withSessionValues(connection, sql), session, settings: patient };
  const reply = connection.reply();
  await running.run(id, DIALECT, timeoutMs || connection.system.max_execution_time, async (signal) => {
    try {
      const { columns, rows, workers } = await engine.execute(query, signal);
      parallel.lastQuery = { engine: 'parallel', workers };
      metrics.selects.inc({ endpoint: name, engine: 'parallel' });
      await reply.stream(connection.definitionsOf(columns), rows);
    } catch (thrown) {
      reply.error(failureOf(thrown, signal));
    }
  });
}
