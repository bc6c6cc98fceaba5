import type { V1Deployment, V1Service, V1StatefulSet } from '@kubernetes/client-node';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import type { Condition, MirrorStatus, Status } from '../api/status.js';
import type { Scale } from '../autoscale/decide.js';
import { COMPONENT_LABEL, hostOf, labelsOf, type Manifest, selectorText } from '../resources/naming.js';

/** Why a spec could not be applied. */
export class Problem extends Error {
  constructor(
    readonly reason: 'InvalidSpec' | 'SecretMissing' | 'NameTaken' | 'RequestFailed',
    message: string,
  ) {
    super(message);
  }
}

export interface Findings {
  readonly children: readonly Manifest[];
  readonly problem: Problem | undefined;
  readonly scale: Scale | undefined;
  readonly mirror: MirrorStatus | undefined;
}

type Verdict = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;
type Workload = V1Deployment | V1StatefulSet;

export function statusOf(cluster: ParallelCluster, { children, problem, scale, mirror }: Findings, now: Date): Status {
  const workloads = children.filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet') as Workload[];
  const engine = workloads.find((workload) => roleOf(workload) === 'engine');
  const services = children.filter((child) => child.kind === 'Service' && roleOf(child) === 'proxy') as V1Service[];
  const verdicts: Verdict[] = [
    { type: 'Reconciled', ...(problem ? failed(problem) : { status: 'True', reason: 'Applied', message: '' }) },
    { type: 'Ready', ...(problem ? failed(problem) : readiness(workloads)) },
  ];
  return {
    observedGeneration: cluster.metadata.generation,
    conditions: verdicts.map((verdict) => condition(cluster, verdict, now)),
    endpoints: services.map((each) => endpointOf(cluster, each)).sort((a, b) => a.name.localeCompare(b.name)),
    engines: {
      desired: scale?.replicas ?? engine?.spec?.replicas ?? 0,
      replicas: engine?.status?.replicas ?? 0,
      ready: engine?.status?.readyReplicas ?? 0,
      reason: scale?.reason ?? 'the spec cannot be applied',
      selector: selectorText(labelsOf(cluster, 'engine')),
    },
    mirror,
  };
}

const roleOf = ({ metadata }: Pick<Workload, 'metadata'>) => metadata?.labels?.[COMPONENT_LABEL];
const failed = ({ reason, message }: Problem) => ({ status: 'False', reason, message }) as const;

function readiness(workloads: readonly Workload[]): Omit<Verdict, 'type'> {
  const waiting = workloads.filter((workload) => !isRolledOut(workload)).map((workload) => roleOf(workload)!);
  if (waiting.length === 0) return { status: 'True', reason: 'Running', message: '' };
  return { status: 'False', reason: 'PodsNotReady', message: `Waiting for: ${waiting.sort().join(', ')}` };
}

function isRolledOut(workload: Workload): boolean {
  const { observedGeneration, replicas = 0, readyReplicas = 0, updatedReplicas = 0 } = workload.status ?? {};
  const wanted = workload.spec?.replicas ?? 0;
  // Engine pods come and go in the ordinary course of things.
  if (roleOf(workload) === 'engine') return wanted === 0 || readyReplicas > 0;
  const isCurrent = observedGeneration === workload.metadata?.generation && updatedReplicas === replicas;
  return isCurrent && readyReplicas >= wanted;
}

function condition({ metadata, status }: ParallelCluster, verdict: Verdict, now: Date): Condition {
  const unchanged = status?.conditions?.find((past) => past.type === verdict.type && past.status === verdict.status);
  const lastTransitionTime = unchanged?.lastTransitionTime ?? now.toISOString().replace(/\.\d+/, '');
  return { ...verdict, observedGeneration: metadata.generation, lastTransitionTime };
}

function endpointOf(cluster: ParallelCluster, { metadata, spec, status }: V1Service) {
  const name = metadata!.name!.slice(cluster.metadata.name.length + 1);
  const port = spec?.ports?.[0]?.port;
  const [balancer] = status?.loadBalancer?.ingress ?? [];
  const externalAddress = balancer && `${balancer.hostname ?? balancer.ip}:${port}`;
  return { name, address: `${hostOf(cluster, name)}:${port}`, externalAddress };
}
