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
  readonly busyPods: number;
  readonly smoothedOnlineLoad: number;
  readonly onlineLoad: Peaks;
}

export interface Decision extends Scale {
  readonly history: History;
}

/** Pods whose workers are busier than this call for one more, since even a single query can use it. */
const TARGET_CPU = 0.8;
/** A pod takes some seconds to start, so work that ends sooner calls for none. */
const CPU_SMOOTHING_MS = 10_000;
/** A query that came and went between two reports still counts as activity. */
const RECENT_MS = 2000;
/** A moment's burst of online load evicts no pod, and a moment's lull brings none back. */
const ONLINE_SMOOTHING_MS = 10_000;
const ONLINE_HOLD_MS = 60_000;

/** Knowing nothing of the past, it takes the pods that it finds as needed just now. */
export function newHistory(replicas: number, now: number): History {
  const needed = [{ at: now, value: replicas }];
  return { at: now, replicas, needed, busyPods: 0, smoothedOnlineLoad: 0, onlineLoad: [] };
}

/** `demand` is undefined when the store could not say, which is not the same as none. */
export function decide(policy: Autoscaling, demand: Demand | undefined, now: number, past: History): Decision {
  const busyPods = smoothed(past.busyPods, demand && busyPodsOf(demand), now - past.at, CPU_SMOOTHING_MS);
  const neededNow = demand ? podsNeeded(demand, busyPods, policy.queriesPerEngine) : past.replicas;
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
  return { ...scale, history: { at: now, replicas: scale.replicas, needed, busyPods, ...online } };
}

function busyPodsOf({ nodes }: Demand): number {
  return nodes.reduce((sum, node) => sum + (node.queries > 0 ? node.cpu : 0), 0);
}

function podsNeeded(demand: Demand, busyPods: number, queriesPerEngine: number): number {
  const { workloads, nodes, online } = demand;
  const queries = Object.values(workloads).reduce((sum, { queued, running }) => sum + queued + running, 0);
  // The average lags, and must not hold pods for work that is over.
  const cpu = Math.min(busyPods, busyPodsOf(demand));
  const isActive = online.unservedPerSecond > 0 || nodes.some((node) => node.idleMs < RECENT_MS);
  return Math.max(Math.ceil(queries / queriesPerEngine), Math.ceil(cpu / TARGET_CPU), Number(isActive));
}

function followOnlineLoad(demand: Demand | undefined, now: number, past: History) {
  const load = demand?.online.selectsPerSecond;
  const smoothedOnlineLoad = smoothed(past.smoothedOnlineLoad, load, now - past.at, ONLINE_SMOOTHING_MS);
  return { smoothedOnlineLoad, onlineLoad: withSample(past.onlineLoad, smoothedOnlineLoad, now, ONLINE_HOLD_MS) };
}

/** An exponential moving average, which stands still while there is no sample. */
function smoothed(average: number, sample: number | undefined, elapsedMs: number, overMs: number): number {
  return average + (1 - Math.exp(-Math.max(0, elapsedMs) / overMs)) * ((sample ?? average) - average);
}

/** In the order in which they are best removed: the least busy, and among idle ones the coldest cache. */
export function leastUsefulFirst(nodes: Demand['nodes']): Demand['nodes'] {
  return nodes
    .filter((node) => !node.draining)
    .sort((a, b) => a.queries - b.queries || a.busyWorkers - b.busyWorkers || a.cacheBytes - b.cacheBytes);
}
