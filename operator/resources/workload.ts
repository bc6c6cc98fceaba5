/** The objects that several roles have. */
import type { V1PodTemplateSpec, V1ServiceSpec } from '@kubernetes/client-node';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import { labelsOf, type Manifest, metadataOf, type Role } from './naming.js';

export function deployment(
  cluster: ParallelCluster,
  role: Role,
  replicas: number,
  template: V1PodTemplateSpec,
): Manifest<'Deployment'> {
  const selector = { matchLabels: labelsOf(cluster, role) };
  const strategy = { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: '25%' } };
  const spec = { replicas, selector, strategy, template, revisionHistoryLimit: 2 };
  return { kind: 'Deployment', metadata: metadataOf(cluster, role, role), spec };
}

export function service(cluster: ParallelCluster, part: string, role: Role, spec: V1ServiceSpec): Manifest<'Service'> {
  const selector = labelsOf(cluster, role);
  return { kind: 'Service', metadata: metadataOf(cluster, part, role), spec: { ...spec, selector } };
}

/** One pod at a time, which never blocks a node's drain for good. */
export function disruptionBudget(cluster: ParallelCluster, role: Role): Manifest<'PodDisruptionBudget'> {
  const selector = { matchLabels: labelsOf(cluster, role) };
  const spec = { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' };
  return { kind: 'PodDisruptionBudget', metadata: metadataOf(cluster, role, role), spec };
}
