import { Gauge } from 'prom-client';
import type { InternalApi } from '../../service/internal-api.js';
import type { Metrics } from '../../service/metrics.js';
import type { Workload } from '../../sql/settings.js';
import type { DemandReport, WorkloadDemand } from './demand.js';
import type { Member } from './members.js';
import type { ResourceView } from './resource-view.js';
import { sumOf } from './sum.js';

export function demandOf(members: readonly Member[]): DemandReport {
  const proxies = members.filter((member) => member.role === 'proxy');
  const nodes = members.filter((member) => member.role === 'engine');
  const demandFor = (workload: Workload): WorkloadDemand => {
    const parts = [...proxies, ...nodes].map(({ workloads }) => workloads[workload]);
    return {
      queued: sumOf(parts, ({ queued }) => queued),
      running: sumOf(parts, ({ running }) => running),
      longestWaitMs: Math.max(0, ...parts.map(({ longestWaitMs }) => longestWaitMs)),
    };
  };
  return {
    workloads: { online: demandFor('online'), offline: demandFor('offline') },
    nodes: nodes.map(({ load }) => load),
    online: {
      selectsPerSecond: sumOf(proxies, ({ online }) => online.selectsPerSecond),
      connections: sumOf(proxies, ({ online }) => online.connections),
      unservedPerSecond: sumOf(proxies, ({ online }) => online.unservedPerSecond),
    },
  };
}

/** Serves the whole cluster's demand, as a report and as metrics. */
export function serveDemand(api: InternalApi, view: ResourceView, { registry }: Metrics): void {
  api.report('/demand', () => (view.isCurrent ? demandOf(view.members()) : undefined));
  new Gauge({
    name: 'myriad_cluster_queries',
    help: "The whole cluster's queries, queued or running.",
    labelNames: ['workload', 'state'],
    registers: [registry],
    collect() {
      for (const [workload, demand] of Object.entries(demandOf(view.members()).workloads)) {
        for (const state of ['queued', 'running'] as const) this.set({ workload, state }, demand[state]);
      }
    },
  });
}
