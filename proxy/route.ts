import type { Assessment, Query } from '../engine-node/client.js';
import { decline, MyriadError } from '../sql/errors.js';
import { applyHints, type Hinted } from '../sql/hints.js';
import type { TableName } from '../sql/schema.js';
import type { ParallelSettings } from '../sql/settings.js';
import { HeadStart } from './head-start.js';
import { shapeKey } from './shape-map.js';
import { refreshSession, type SourceSession } from './source-session.js';
import { MOST_EXAMINED_BYTES, type Statement } from './statement.js';
import { learnZone } from './zone-rules.js';

export interface Heavy {
  readonly kind: 'heavy';
  readonly query: Query;
  readonly tables: readonly TableName[];
  /** The session as it was known when the query was judged. */
  readonly reading: string;
  readonly readsClock: boolean;
  /** Set if the source may answer it sooner: when it was routed. */
  readonly racingSince: number | undefined;
  readonly hintedTimeoutMs: number | undefined;
  readonly headStart?: HeadStart;
}

export type Route =
  | Heavy
  /** Was never the engine's to run. */
  | { readonly kind: 'source'; readonly reason: string }
  /** May fall back. */
  | { readonly kind: 'declined'; readonly reason: string }
  /** Declined, with `parallel_fallback` off. */
  | { readonly kind: 'refuse'; readonly reason: string };

export const TABLELESS = { kind: 'source', reason: 'the query reads no user table' } as const;
const LIGHT: Route = { kind: 'source', reason: 'the query is below the thresholds for parallelism' };
const QUICKER: Route = { kind: 'source', reason: 'the source has answered such queries sooner than the engine' };
const FROM = /from\b/i;
/** A statement of ours on the connection would change these. */
const ABOUT_LAST_STATEMENT = /\b(?:found_rows|row_count)\s*\(|\b(?:warning|error)_count\b/i;

export function mayBeRouted(text: string): boolean {
  return FROM.test(text) && !ABOUT_LAST_STATEMENT.test(text);
}

function declined(settings: ParallelSettings, reason: string): Route {
  return { kind: settings.parallel_fallback ? 'declined' : 'refuse', reason };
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
  if (!shape) return assess(statement, session, hinted);
  const thresholds = settings.force_parallel_mode
    ? 'forced'
    : `${settings.records_threshold_for_parallelism} ${settings.cost_threshold_for_parallelism}`;
  const key = (statement.shapeKey = shapeKey(`${session.reading} ${thresholds} ${shape}`));
  // Without fallback the source is being protected, so nothing reaches it on a guess.
  const { proxy, endpoint } = statement.connection;
  const known = proxy.lightShapes.recall(key, settings.parallel_fallback);
  if (!known || (known.verdict === QUICKER && endpoint.config.workload === 'offline'))
    return assess(statement, session, hinted);
  statement.onlyReads = known.verdict === LIGHT || known.verdict === QUICKER;
  if (!known.certain) statement.guess = known;
  return known.verdict;
}

async function assess(statement: Statement, source: SourceSession, hinted: Hinted): Promise<Route> {
  const { proxy, endpoint } = statement.connection;
  const { session, reading, charset } = source;
  const { settings, timeoutMs, foreignVariable } = hinted;
  const start = performance.now();
  let headStart: HeadStart | undefined;
  let chosen: Route;
  let unreadZone: string | undefined;
  try {
    statement.bind(source);
    const sql =
      charset?.decode(statement.bytes) ?? decline('the query is not text in a character set that Myriad reads');
    const query = { sql, session, settings, workload: endpoint.config.workload, mostNodes: endpoint.config.maxNodes };
    headStart = HeadStart.begin(statement, query);
    const assessment = await proxy.engine.assess(query);
    statement.onlyReads = assessment.kind === 'light' || assessment.kind === 'heavy';
    if (assessment.kind === 'declined' && assessment.zone !== undefined) {
      unreadZone = assessment.zone;
      chosen = declined(settings, assessment.reason);
    } else if (assessment.kind !== 'heavy') chosen = notHeavy(statement, assessment, settings);
    else {
      if (statement.shapeKey) {
        if (!assessment.marginal) proxy.lightShapes.forget(statement.shapeKey);
        proxy.weights.set(statement.shapeKey, 'heavy');
      }
      if (statement.obstacle) decline(statement.obstacle);
      if (foreignVariable) decline(`a hint sets ${foreignVariable}`);
      const { tables, readsClock = false } = assessment;
      const racingSince = assessment.marginal && query.workload === 'online' && !statement.explain ? start : undefined;
      chosen = { kind: 'heavy', query, tables, reading, readsClock, racingSince, hintedTimeoutMs: timeoutMs };
      if (!readsClock && headStart?.covers(tables)) return { ...chosen, headStart };
    }
  } catch (thrown) {
    chosen = declined(settings, MyriadError.from(thrown).message);
  }
  headStart?.abandon();
  // Its replies come before those of anything else that is sent.
  await headStart?.preflight;
  return unreadZone !== undefined && (await learnZone(statement, unreadZone)) ? route(statement) : chosen;
}

/** After the engine has answered a query. A busy shape that is only just heavy goes on to be tried on the source. */
export function noteOffloaded({ connection, shapeKey: key }: Statement, { racingSince }: Heavy): void {
  if (!key || racingSince === undefined) return;
  connection.proxy.lightShapes.note(key, {
    verdict: QUICKER,
    certain: false,
    engineMs: performance.now() - racingSince,
  });
}

function notHeavy(
  statement: Statement,
  assessment: Exclude<Assessment, { kind: 'heavy' }>,
  settings: ParallelSettings,
): Route {
  let verdict: Route = assessment.kind === 'light' ? LIGHT : TABLELESS;
  if (assessment.kind === 'declined') verdict = declined(settings, assessment.reason);
  if (assessment.kind !== 'tableless') statement.warnings = assessment.warnings ?? [];
  const { shapeKey: key, warnings, connection } = statement;
  const { lightShapes, weights } = connection.proxy;
  if (key && verdict === LIGHT) weights.set(key, 'light');
  if (key && verdict.kind !== 'refuse' && warnings.length === 0 && !settings.force_parallel_mode) {
    lightShapes.note(key, { verdict, certain: assessment.kind === 'light' && assessment.always });
  }
  return verdict;
}
