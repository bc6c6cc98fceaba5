import { applyHints, type Hinted } from '../sql/hints.js';
import { assess } from './assess.js';
import { shapeKey } from './shape-map.js';
import { refreshSession, type SourceSession } from './source-session.js';
import { MOST_EXAMINED_BYTES, type Statement } from './statement.js';
import { declined, LIGHT, QUICKER, type Route, TABLELESS } from './verdicts.js';

const FROM = /from\b/i;
/** A statement of ours on the connection would change these. */
const ABOUT_LAST_STATEMENT = /\b(?:found_rows|row_count)\s*\(|\b(?:warning|error)_count\b/i;

export function mayBeRouted(text: string): boolean {
  return FROM.test(text) && !ABOUT_LAST_STATEMENT.test(text);
}

/** Decides where a SELECT should run, making the cheapest tests first. Most need no waiting, and get no promise. */
export function route(statement: Statement): Route | Promise<Route> {
  const { connection, text } = statement;
  const { state, endpoint } = connection;
  if (!FROM.test(text)) return TABLELESS;
  if (!endpoint.config.parallel) return { kind: 'source', reason: 'parallel query is off on this endpoint' };
  const hinted = applyHints(text, state.syntax, connection.variables.settings);
  const { settings } = hinted;
  if (settings.max_parallel_degree === 0) return { kind: 'source', reason: 'max_parallel_degree is 0' };
  // Without fallback, a light query must still be told from a heavy one.
  const { obstacle } = statement;
  if (obstacle && settings.parallel_fallback) return declined(settings, obstacle);
  if (!statement.isWhole) return declined(settings, `the query is longer than ${MOST_EXAMINED_BYTES} bytes`);
  if (ABOUT_LAST_STATEMENT.test(text)) return declined(settings, 'the query asks about the statement before it');
  if (!state.sessionIsStale) return routeByShape(statement, state.session!, hinted);
  return refreshSession(connection).then((session) =>
    session ? route(statement) : declined(settings, "the connection's variables could not be read"),
  );
}

function routeByShape(statement: Statement, session: SourceSession, hinted: Hinted): Route | Promise<Route> {
  const { settings } = hinted;
  const shape = session.charset && statement.shape(session);
  if (!shape) return askEngine(statement, session, hinted);
  const thresholds = settings.force_parallel_mode
    ? 'forced'
    : `${settings.records_threshold_for_parallelism} ${settings.cost_threshold_for_parallelism}`;
  const key = (statement.shapeKey = shapeKey(`${session.reading} ${thresholds} ${shape}`));
  // Without fallback the source is being protected, so nothing reaches it on a guess.
  const { proxy, endpoint } = statement.connection;
  const known = proxy.lightShapes.recall(key, settings.parallel_fallback);
  if (!known || (known.verdict === QUICKER && endpoint.config.workload === 'offline'))
    return askEngine(statement, session, hinted);
  statement.onlyReads = known.verdict === LIGHT || known.verdict === QUICKER;
  if (!known.certain) statement.guess = known;
  return known.verdict;
}

async function askEngine(statement: Statement, session: SourceSession, hinted: Hinted): Promise<Route> {
  return (await assess(statement, session, hinted)) ?? route(statement);
}
