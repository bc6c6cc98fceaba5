/** How busy the engine nodes are: a cluster's, or else the one in this process. */
import { hostname } from 'node:os';
import type { EngineClient } from '../engine-node/client.js';
import { cpuSeconds } from '../engine-node/cluster/cluster-metrics.js';
import { Rate } from '../engine-node/cluster/rate.js';
import type { ResourceView } from '../engine-node/cluster/resource-view.js';
import { demandOf } from '../engine-node/cluster/serve-demand.js';
import { sumOf } from '../engine-node/cluster/sum.js';
import type { Node } from './api.js';

export interface Load {
  readonly nodes: readonly Node[];
  readonly isCurrent: boolean;
  readonly running: number;
  readonly queued: number;
}

export function clusterLoad(view: ResourceView): () => Promise<Load> {
  return async () => {
    const members = view.members();
    const workloads = Object.values(demandOf(members).workloads);
    return {
      nodes: members.flatMap((each) =>
        each.role === 'engine' ? { ...each.load, address: new URL(each.url).host } : [],
      ),
      isCurrent: !view.isDown,
      running: sumOf(workloads, ({ running }) => running),
      queued: sumOf(workloads, ({ queued }) => queued),
    };
  };
}

export function localLoad(engine: EngineClient): () => Promise<Load> {
  const cpu = new Rate();
  return async () => {
    const { workers, grantedWorkers, runningQueries, queuedQueries, counters: _, ...memory } = await engine.status();
    const node = {
      ...memory,
      name: hostname(),
      address: 'this process',
      workers,
      busyWorkers: Math.min(workers, grantedWorkers),
      queries: runningQueries + queuedQueries,
      cpu: Math.min(1, cpu.of(cpuSeconds()) / workers),
      draining: false,
    };
    return { nodes: [node], isCurrent: true, running: runningQueries, queued: queuedQueries };
  };
}
