/** Has the engine judge a statement, and keeps what that teaches about its shape. */
import type { Assessment } from '../engine-node/client.js';
import { decline, MyriadError } from '../sql/errors.js';
import type { Hinted } from '../sql/hints.js';
import type { ParallelSettings } from '../sql/settings.js';
import { HeadStart } from './head-start.js';
import type { SourceSession } from './source-session.js';
import type { Statement } from './statement.js';
import { declined, type Heavy, LIGHT, QUICKER, type Route, TABLELESS } from './verdicts.js';
import { learnZone } from './zone-rules.js';

/** Undefined if the session has changed on the way, so that the statement must be routed again. */
export async function assess(statement: Statement, source: SourceSession, hinted: Hinted): Promise<Route | undefined> {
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
  return unreadZone !== undefined && (await learnZone(statement, unreadZone)) ? undefined : chosen;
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
