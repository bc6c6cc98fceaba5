import type { Query, QueryResult } from '../engine-node/client.js';
import { definitionAgrees } from '../mysql/columns.js';
import { failureOf } from '../mysql/running-queries.js';
import { log } from '../service/log.js';
import { decline, MyriadError } from '../sql/errors.js';
import { leaveToSource, refuse } from './fall-back.js';
import type { Statement } from './statement.js';

const FALLBACK_WAIT_MS = 30_000;

/** Runs a query that has passed its preflight on the engine, and sends its rows under the source's column definitions. */
export async function offload(
  statement: Statement,
  query: Query,
  definitions: readonly Buffer[],
  timeoutMs: number,
): Promise<void> {
  const { connection, message } = statement;
  const { endpoint, login } = connection;
  if (connection.client.closed) return;
  await endpoint.running.run(login.connectionId, login.dialect, timeoutMs, async (signal) => {
    const reply = connection.reply();
    let result: QueryResult;
    try {
      result = await endpoint.engine.execute(query, signal);
      await checkTypes(result, definitions);
    } catch (thrown) {
      if (signal.aborted) return reply.error(failureOf(thrown, signal));
      return fallBack(statement, query, MyriadError.from(thrown), signal);
    }
    connection.recordSelect({ engine: 'parallel', workers: result.workers });
    connection.state.offloaded = message.packets;
    await reply.stream(definitions, result.rows).catch((thrown: unknown) => reply.error(failureOf(thrown, signal)));
  });
}

async function checkTypes({ columns, rows }: QueryResult, definitions: readonly Buffer[]): Promise<void> {
  const differing = columns.findIndex(({ type }, i) => !definitions[i] || !definitionAgrees(definitions[i], type));
  if (differing < 0 && columns.length === definitions.length) return;
  // Leaving the loop stops the query.
  for await (const _ of rows) break;
  decline(differing < 0 ? 'the source has more columns' : `the source gives column ${differing + 1} another type`);
}

/** For a failure before the first row, when the client has seen nothing yet. */
async function fallBack(statement: Statement, query: Query, error: MyriadError, signal: AbortSignal): Promise<void> {
  const { connection } = statement;
  const { name, metrics, fallbackSlots } = connection.endpoint;
  metrics.fallbacks.inc({ endpoint: name, fault: error.fault });
  // The message may quote a value, whereas the stack's frames cannot.
  if (error.fault === 'bug') log(`The engine failed ${error.stack?.match(/^\s+(at .*)$/m)?.[1] ?? 'internally'}`);
  // The user's own mistake, such as an overflow, gets the source's own error.
  if (!query.settings.parallel_fallback && error.fault !== 'user') return refuse(statement, error.message);

  if (!(await fallbackSlots.acquire(FALLBACK_WAIT_MS, signal))) {
    const busy = new MyriadError(
      'unavailable',
      `Too many heavy queries are falling back to the source: ${error.message}`,
    );
    return connection.reply().error(failureOf(busy, signal));
  }
  try {
    await leaveToSource(statement, error.message);
  } finally {
    fallbackSlots.release();
  }
}
