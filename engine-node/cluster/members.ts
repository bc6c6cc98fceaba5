/** What the processes of a cluster tell each other about themselves. */
import type { Workload } from '../../sql/settings.js';
import type { EngineStatus } from '../client.js';
import type { DemandReport, NodeLoad, WorkloadDemand } from './demand.js';

export interface NodeReport {
  readonly role: 'engine';
  readonly url: string;
  readonly load: NodeLoad;
  readonly status: EngineStatus;
  readonly workloads: Readonly<Record<Workload, WorkloadDemand>>;
}

export interface ProxyReport {
  readonly role: 'proxy';
  readonly workloads: Readonly<Record<Workload, WorkloadDemand>>;
  readonly online: DemandReport['online'];
}

export type Report = NodeReport | ProxyReport | { readonly role: 'store' };

/** The id is new at each start of a process. */
export type Member<Role extends Report = Report> = Role & { readonly id: string; readonly release: string };

export const NO_DEMAND: WorkloadDemand = { queued: 0, running: 0, longestWaitMs: 0 };
