import { decline, MyriadError } from '../../sql/errors.js';
import { parseQuery } from '../../sql/syntax/parse.js';
import { findCharset } from '../../sql/text/charset.js';
import type { StoreClient } from '../../store/client.js';
import type { Version } from '../../store/version.js';
import type { Assessment, Query } from '../client.js';
import { type PlannedQuery, planQuery } from '../plan/plan-query.js';
import { readsUserTable } from '../plan/user-tables.js';
import { RecentlyUsed } from '../recently-used.js';

/** How old a version may be when it is used only to judge a query. */
const JUDGING_AGE_MS = 1000;
const MOST_PLANS = 64;

/** Plans statements against versions of the store. A query that is judged and then run is planned once. */
export class Planner {
  private readonly plans = new RecentlyUsed<PlannedQuery>(MOST_PLANS);
  private newest: { version: Version; seenAt: number } | undefined;

  constructor(private readonly store: StoreClient) {}

  async versionNamed(id: string): Promise<Version> {
    return this.see(this.newest?.version.id === id ? this.newest.version : await this.store.version(id));
  }

  plan({ sql, session, settings, startedAt = Date.now() * 1000 }: Query, version: Version): PlannedQuery {
    const parallel = settings.max_parallel_degree > 1;
    const key = `${version.id} ${parallel} ${JSON.stringify(session)} ${sql}`;
    let readsClock = false;
    const statementTime = (): number => {
      readsClock = true;
      return startedAt;
    };
    const planned = this.plans.obtain(key, () => {
      if (!findCharset(session.resultCharset)) decline(`results in ${session.resultCharset} are not supported`);
      return planQuery(parseQuery(sql, session), version, session, parallel, statementTime);
    });
    if (readsClock) this.plans.forget(key);
    return planned;
  }

  async assess(query: Query): Promise<Assessment> {
    const { newest } = this;
    const recent = newest && performance.now() - newest.seenAt < JUDGING_AGE_MS && this.judge(query, newest.version);
    // A table that has only just been mirrored must not be declined.
    if (recent && recent.kind !== 'declined') return recent;
    const latest = this.see(await this.store.latest());
    return recent && latest === newest.version ? recent : this.judge(query, latest);
  }

  private see(version: Version): Version {
    // What has been worked out about a version is kept by its identity.
    const known = this.newest?.version.id === version.id ? this.newest.version : version;
    this.newest = { version: known, seenAt: performance.now() };
    return known;
  }

  private judge(query: Query, version: Version): Assessment {
    const { settings } = query;
    let planned: PlannedQuery;
    try {
      planned = this.plan(query, version);
    } catch (thrown) {
      if (!readsUserTable(query.sql, query.session)) return { kind: 'tableless' };
      return { kind: 'declined', reason: MyriadError.from(thrown).message };
    }
    const { tables, sourceWork } = planned;
    if (tables.length === 0) return { kind: 'tableless' };
    const isHeavy = ({ records, cost }: typeof sourceWork.worst): boolean =>
      records >= settings.records_threshold_for_parallelism || cost >= settings.cost_threshold_for_parallelism;
    if (settings.force_parallel_mode || isHeavy(sourceWork)) return { kind: 'heavy', tables };
    return { kind: 'light', always: !isHeavy(sourceWork.worst) };
  }
}
