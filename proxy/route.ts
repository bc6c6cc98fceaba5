import type { Query } from '../engine-node/client.js';
import { MyriadError } from '../sql/errors.js';
import { applyHints, type Hinted } from '../sql/hints.js';
import type { TableName } from '../sql/schema.js';
import type { ParallelSettings } from '../sql/settings.js';
import { digestOf } from '../sql/syntax/digest.js';
import { sessionForRouting, type SourceSession } from './source-session.js';
import { MOST_EXAMINED_BYTES, type Statement } from './statement.js';

interface Heavy {
  readonly kind: 'heavy';
  readonly query: Query;
  readonly tables: readonly TableName[];
  /** The session as it was known when the query was judged. */
  readonly reading: string;
  readonly hintedTimeoutMs: number | undefined;
}

export type Route =
  | Heavy
  /** Was never the engine's to run, or may fall back. */
  | { readonly kind: 'source'; readonly reason: string }
  /** Declined, with `parallel_fallback` off. */
  | { readonly kind: 'refuse'; readonly reason: string };

const TABLELESS: Route = { kind: 'source', reason: 'the query reads no user table' };
const LIGHT: Route = { kind: 'source', reason: 'the query is below the thresholds for parallelism' };
const FROM = /from\b/i;
/** A statement of ours on the connection would change these. */
const ABOUT_LAST_STATEMENT = /\b(?:found_rows|row_count)\s*\(|\b(?:warning|error)_count\b/i;

function declined(settings: ParallelSettings, reason: string): Route {
  return { kind: settings.parallel_fallback ? 'source' : 'refuse', reason };
}

/** Decides where a SELECT should run, making the cheapest tests first. */
export async function route(statement: Statement): Promise<Route> {
  const { connection, text } = statement;
  const { state } = connection;
  const hinted = applyHints(text, state.syntax, connection.variables.settings);
  const { settings } = hinted;
  if (!FROM.test(text)) return TABLELESS;
  if (settings.max_parallel_degree === 0) return { kind: 'source', reason: 'max_parallel_degree is 0' };
  // Without fallback, a light query must still be told from a heavy one.
  if (state.obstacle && settings.parallel_fallback) return declined(settings, state.obstacle);
  if (!statement.isWhole) return declined(settings, `the query is longer than ${MOST_EXAMINED_BYTES} bytes`);
  if (ABOUT_LAST_STATEMENT.test(text)) return declined(settings, 'the query asks about the statement before it');

  const session = await sessionForRouting(connection);
  if (!session) return declined(settings, "the connection's variables could not be read");
  const sql = session.charset?.decode(statement.bytes);
  if (sql === undefined) return declined(settings, 'the query is not text in a character set that Myriad reads');
  return assess(statement, sql, session, hinted);
}

async function assess(
  { connection }: Statement,
  sql: string,
  { session, reading }: SourceSession,
  { settings, timeoutMs, foreignVariable }: Hinted,
): Promise<Route> {
  const { engine, lightShapes } = connection.endpoint;
  const thresholds = `${settings.records_threshold_for_parallelism} ${settings.cost_threshold_for_parallelism}`;
  const shape = settings.force_parallel_mode ? undefined : `${reading} ${thresholds} ${digestOf(sql, session)}`;
  if (shape !== undefined && lightShapes.has(shape)) return LIGHT;

  const query = { sql, session, settings };
  const assessment = await engine
    .assess(query)
    .catch((thrown: unknown) => ({ kind: 'declined', reason: MyriadError.from(thrown).message }) as const);
  switch (assessment.kind) {
    case 'tableless':
      return TABLELESS;
    case 'light':
      if (shape !== undefined && assessment.always) lightShapes.add(shape);
      return LIGHT;
    case 'declined':
      return declined(settings, assessment.reason);
    case 'heavy':
      if (connection.state.obstacle) return declined(settings, connection.state.obstacle);
      if (foreignVariable) return declined(settings, `a hint sets ${foreignVariable}`);
      return { kind: 'heavy', query, tables: assessment.tables, reading, hintedTimeoutMs: timeoutMs };
  }
}
