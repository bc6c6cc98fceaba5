/** The autoscaler: a pure function of demand, the clock and what it saw before. */
import type { Autoscaling } from '../api/autoscaling.js';
import { highest, type Peaks, withSample } from './peaks.js';
import type { Demand } from './store-reports.js';
import { openWindow } from './windows.js';

export interface Scale {
  readonly replicas: number;
  /** Has no figures that change by the second, since each change is a write to the status. */
  readonly reason: string;
}

export interface History {
  readonly at: number;
  readonly replicas: number;
  readonly needed: Peaks;
  readonly smoothedOnlineLoad: number;
  readonly onlineLoad: Peaks;
}

export interface Decision extends Scale {
  readonly history: History;
}

/** Pods whose workers are busier than this call for one more, since even a single query can use it. */
const TARGET_CPU = 0.8;
/** A query that came and went between two reports still counts as activity. */
const RECENT_MS = 2000;
/** A moment's burst of online load evicts no pod, and a moment's lull brings none back. */
const ONLINE_SMOOTHING_MS = 10_000;
const ONLINE_HOLD_MS = 60_000;

/** Knowing nothing of the past, it takes the pods that it finds as needed just now. */
export function newHistory(replicas: number, now: number): History {
  return { at: now, replicas, needed: [{ at: now, value: replicas }], smoothedOnlineLoad: 0, onlineLoad: [] };
}

/** `demand` is undefined when the store could not say, which is not the same as none. */
export function decide(policy: Autoscaling, demand: Demand | undefined, now: number, past: History): Decision {
  const neededNow = demand ? podsNeeded(demand, policy.queriesPerEngine) : past.replicas;
  const online = followOnlineLoad(demand, now, past);
  const window = openWindow(policy.windows, now);
  const { minReplicas, maxReplicas } = window ?? policy;
  const bound = (name: string): string => (window ? `the ${name} of window ${window.name}` : `the ${name}`);

  const needed = withSample(past.needed, neededNow, now, policy.scaleInAfterSeconds * 1000);
  // Past demand keeps pods, but adds none when a ceiling lifts.
  const kept = Math.min(highest(needed), past.replicas);
  const wanted = Math.max(neededNow, kept);
  let scale: Scale = { replicas: wanted, reason: wanted > 0 ? 'following demand' : 'no demand' };
  if (!demand) scale = { replicas: wanted, reason: 'demand is unknown' };
  if (minReplicas > 0 && wanted <= minReplicas) scale = { replicas: minReplicas, reason: bound('floor') };
  if (wanted >= maxReplicas && wanted > minReplicas) scale = { replicas: maxReplicas, reason: bound('ceiling') };
  for (const limit of policy.onlineLimits) {
    if (highest(online.onlineLoad) < limit.selectsPerSecond || limit.maxReplicas > scale.replicas) continue;
    scale = { replicas: limit.maxReplicas, reason: `online load is above ${limit.selectsPerSecond} SELECTs a second` };
  }
  return { ...scale, history: { at: now, replicas: scale.replicas, needed, ...online } };
}

function podsNeeded({ workloads, nodes, online }: Demand, queriesPerEngine: number): number {
  const queries = Object.values(workloads).reduce((sum, { queued, running }) => sum + queued + running, 0);
  const cpu = nodes.reduce((sum, node) => sum + (node.queries > 0 ? node.cpu : 0), 0);
  const isActive = online.unservedPerSecond > 0 || nodes.some((node) => node.idleMs < RECENT_MS);
  return Math.max(Math.ceil(queries / queriesPerEngine), Math.ceil(cpu / TARGET_CPU), Number(isActive));
}

function followOnlineLoad(demand: Demand | undefined, now: number, past: History) {
  const weight = 1 - Math.exp(-Math.max(0, now - past.at) / ONLINE_SMOOTHING_MS);
  const load = demand?.online.selectsPerSecond ?? past.smoothedOnlineLoad;
  const smoothedOnlineLoad = past.smoothedOnlineLoad + weight * (load - past.smoothedOnlineLoad);
  return { smoothedOnlineLoad, onlineLoad: withSample(past.onlineLoad, smoothedOnlineLoad, now, ONLINE_HOLD_MS) };
}

/** In the order in which they are best removed: the least busy, and among idle ones the coldest cache. */
export function leastUsefulFirst(nodes: Demand['nodes']): Demand['nodes'] {
  return nodes
    .filter((node) => !node.draining)
    .sort((a, b) => a.queries - b.queries || a.busyWorkers - b.busyWorkers || a.cacheBytes - b.cacheBytes);
}
