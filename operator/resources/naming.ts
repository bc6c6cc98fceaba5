/** The names, labels and owner of everything that a ParallelCluster has. */
import type { V1ObjectMeta } from '@kubernetes/client-node';
import { type ParallelCluster, referenceTo } from '../api/parallel-cluster.js';
import type { Spec } from '../api/spec.js';
import type { Kind, Objects } from '../kube/kinds.js';

export type Role = 'store' | 'engine' | 'proxy' | 'redis';
export type Labels = Record<string, string>;

/** What the operator was installed with. */
export interface Installation {
  readonly image: string;
  readonly redisImage: string;
  readonly imagePullSecrets: readonly string[];
  /** Where the operator runs. */
  readonly namespace: string;
  /** Its pods may scrape metrics. */
  readonly monitoringNamespace: string | undefined;
}

/** The keys of a Secret, decoded. */
export type SecretValues = Readonly<Record<string, string>>;

/** All that the desired objects are made from. */
export interface Blueprint {
  readonly cluster: ParallelCluster;
  readonly spec: Spec;
  readonly installation: Installation;
  readonly credentials: SecretValues;
  readonly engineReplicas: number;
}

export type Manifest<K extends Kind = Kind> = Objects[K] & { kind: K; metadata: V1ObjectMeta & { name: string } };

export const HTTP_PORT = 8080;
export const REDIS_PORT = 6379;
export const INSTANCE_LABEL = 'app.kubernetes.io/instance';
export const COMPONENT_LABEL = 'app.kubernetes.io/component';
export const MANAGED = { 'app.kubernetes.io/managed-by': 'myriad-operator' };
export const OPERATOR_PODS = { 'app.kubernetes.io/name': 'myriad', [COMPONENT_LABEL]: 'operator' };

export function nameOf({ metadata }: ParallelCluster, part: string): string {
  return `${metadata.name}-${part}`;
}

/** Without a role, they select all of the cluster's pods. */
export function labelsOf({ metadata }: ParallelCluster, role?: Role): Labels {
  const labels = { ...MANAGED, 'app.kubernetes.io/name': 'myriad', [INSTANCE_LABEL]: metadata.name };
  return role ? { ...labels, [COMPONENT_LABEL]: role } : labels;
}

export function selectorText(labels: Labels): string {
  return Object.entries(labels)
    .map((label) => label.join('='))
    .join(',');
}

export function metadataOf(cluster: ParallelCluster, part: string, role?: Role): Manifest['metadata'] {
  return {
    name: nameOf(cluster, part),
    namespace: cluster.metadata.namespace,
    labels: labelsOf(cluster, role),
    ownerReferences: [{ ...referenceTo(cluster), controller: true }],
  };
}

export function hostOf(cluster: ParallelCluster, part: string): string {
  return `${nameOf(cluster, part)}.${cluster.metadata.namespace}.svc`;
}
