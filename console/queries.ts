/** The queries of all proxies, as one user may see and cancel them. */
import type { Tally } from '../service/activity.js';
import type { Queries, QueryName } from './api.js';
import type { Answerer } from './parts.js';
import type { Proxies } from './proxies.js';
import { Refusal } from './refusal.js';
import type { Session } from './sessions.js';

const MOST_LISTED = 100;

function merged(tallies: readonly Tally[]): Tally[] {
  const byKey = new Map<string, Tally>();
  for (const tally of tallies) {
    const key = JSON.stringify([tally.account, tally.shape, tally.reason]);
    const other = byKey.get(key) ?? { ...tally, count: 0, totalMs: 0 };
    const slowest = other.longestMs > tally.longestMs ? other : tally;
    byKey.set(key, { ...slowest, count: other.count + tally.count, totalMs: other.totalMs + tally.totalMs });
  }
  return [...byKey.values()];
}

function top<T>(items: readonly T[], by: (item: T) => number): T[] {
  return items.toSorted((a, b) => by(b) - by(a)).slice(0, MOST_LISTED);
}

export async function listQueries(proxies: Proxies, session: Session): Promise<Queries> {
  const { seesAll, account } = await session.viewer();
  const { answers, silentProxies } = await proxies.askAll((proxy) => proxy.activity(seesAll ? undefined : account));
  const all = (list: 'running' | 'recent') =>
    [...answers].flatMap(([proxy, report]) => report[list].map((query) => ({ ...query, proxy })));
  const tallies = merged([...answers.values()].flatMap(({ onSource }) => onSource));
  return {
    running: top(all('running'), ({ elapsedMs }) => elapsedMs),
    recent: top(all('recent'), ({ startedAt, elapsedMs }) => startedAt + elapsedMs),
    onSource: top(tallies, ({ totalMs }) => totalMs),
    silentProxies,
  };
}

/** A source decides who may kill what. Standalone has only root. */
export async function cancelQuery(proxies: Proxies, answerer: Answerer, session: Session, { proxy, id }: QueryName) {
  const { running } = await listQueries(proxies, session);
  const query = running.find((each) => each.proxy === proxy && each.id === id);
  if (!query) throw new Refusal(404, 'That query has already ended');
  if ('backends' in answerer) await session.control.run(`KILL QUERY ${query.connectionId}`);
  else await proxies.ask(proxy, (calls) => calls.interrupt(query.connectionId));
}
