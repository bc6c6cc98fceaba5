/** Decides whether a query goes to several nodes. */
import type { Version } from '../../../store/version.js';
import type { Query } from '../../client.js';
import type { Planner } from '../../leader/planner.js';
import type { PlannedQuery } from '../../plan/plan-query.js';
import { fingerprintOf, type PlacedPlan, placeSlices } from './placement.js';
import type { Terms } from './protocol.js';

/** For each unit of its degree, a node reads this many rows in about the time that it takes to bring in another. */
const ROWS_WORTH_A_NODE = 2 ** 21;
const ROWS_WORTH_SHARING = 2 ** 17;

export interface Spread {
  readonly terms: Terms;
  readonly plan: PlacedPlan;
  readonly fingerprint: string;
  readonly nodes: number;
  /** Whether every node is to take part, busy or not. */
  readonly insists: boolean;
}

/** The plan that every node arrives at. It is parallel even at a degree of 1, which is for each node. */
export function planAcrossNodes({ query, leastRows }: Terms, version: Version, planner: Planner) {
  const { plan } = planner.plan({ ...query, settings: { ...query.settings, max_parallel_degree: 2 } }, version);
  return { plan: placeSlices(plan, version, leastRows), fingerprint: fingerprintOf(plan) };
}

/** Undefined for a query that stays on its leader. `available` counts the leader, and may be 1: others can still come. */
export function spreadOf(
  query: Query,
  { sourceWork, scannedRows }: PlannedQuery,
  available: number,
  version: Version,
  planner: Planner,
): Spread | undefined {
  const { settings, mostNodes = Infinity, startedAt = Date.now() * 1000 } = query;
  const { parallel_workers_policy: policy, max_parallel_degree: degree } = settings;
  const nodes = Math.min(available, mostNodes);
  if (policy === 'LOCAL' || degree === 0 || mostNodes < 2) return undefined;
  const insists = policy === 'MULTI_NODES';
  const { records_threshold_for_mpp: records, cost_threshold_for_mpp: cost } = settings;
  const isAdmitted =
    sourceWork.records >= (records || settings.records_threshold_for_parallelism * nodes) ||
    sourceWork.cost >= (cost || settings.cost_threshold_for_parallelism * nodes);
  if (!insists && !isAdmitted) return undefined;

  // Whoever sets a threshold has said what is large enough.
  const isAskedFor = insists || records > 0 || cost > 0;
  const terms = {
    query: { ...query, startedAt },
    versionId: version.id,
    leastRows: isAskedFor ? 0 : ROWS_WORTH_SHARING,
    totalDegree: degree * nodes,
  };
  const worthwhile = isAskedFor ? 0 : ROWS_WORTH_A_NODE * degree;
  if (scannedRows <= worthwhile) return undefined;
  const { plan, fingerprint } = planAcrossNodes(terms, version, planner);
  return plan.sharedRows > worthwhile ? { terms, plan, fingerprint, nodes, insists } : undefined;
}
