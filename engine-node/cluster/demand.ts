/**
 * What the cluster is asked to do and how busy its nodes are. `myriad store` serves it as JSON at `GET /demand` on its
 * HTTP port, to requests with `Authorization: Bearer <cluster secret>`. While Redis is down the answer is 503, since
 * demand is then unknown, not zero. Its figures are about a second old at most.
 */
import type { Workload } from '../../sql/settings.js';

export interface WorkloadDemand {
  /** Queries that wait on a node for workers, or in a proxy for a node to wake. */
  readonly queued: number;
  readonly running: number;
  /** How long the oldest query that waits for a node to wake has waited. */
  readonly longestWaitMs: number;
}

export interface NodeLoad {
  /** The host's name, which in Kubernetes is the pod's. */
  readonly name: string;
  readonly workers: number;
  /** At most `workers`. Shares of other nodes' queries count. */
  readonly busyWorkers: number;
  /** The queries that it leads or shares in. */
  readonly queries: number;
  /** The share of its workers' time that the process used lately, from 0 to 1. */
  readonly cpu: number;
  readonly memoryBytes: number;
  readonly cacheBytes: number;
  readonly queryBytes: number;
  /** Since it last had a query; 0 while it has one. */
  readonly idleMs: number;
  /** It is finishing its work and takes no more. */
  readonly draining: boolean;
}

export interface DemandReport {
  readonly workloads: Readonly<Record<Workload, WorkloadDemand>>;
  readonly nodes: readonly NodeLoad[];
  readonly online: {
    /** SELECTs a second on the online endpoints of all proxies, wherever they ran. */
    readonly selectsPerSecond: number;
    /** Open connections to the online endpoints. */
    readonly connections: number;
    /** Heavy online queries a second that found no engine node awake. */
    readonly unservedPerSecond: number;
  };
}
