import type * as k8s from '@kubernetes/client-node';
import { GROUP, type ParallelCluster, PLURAL, VERSION } from '../api/parallel-cluster.js';

/** Every kind that the operator touches. */
export interface Objects {
  ParallelCluster: ParallelCluster;
  ConfigMap: k8s.V1ConfigMap;
  Deployment: k8s.V1Deployment;
  Event: k8s.CoreV1Event;
  Lease: k8s.V1Lease;
  NetworkPolicy: k8s.V1NetworkPolicy;
  PersistentVolumeClaim: k8s.V1PersistentVolumeClaim;
  Pod: k8s.V1Pod;
  PodDisruptionBudget: k8s.V1PodDisruptionBudget;
  Secret: k8s.V1Secret;
  Service: k8s.V1Service;
  StatefulSet: k8s.V1StatefulSet;
}

export type Kind = keyof Objects;

export const KINDS: Readonly<Record<Kind, { apiVersion: string; plural: string }>> = {
  ParallelCluster: { apiVersion: `${GROUP}/${VERSION}`, plural: PLURAL },
  ConfigMap: { apiVersion: 'v1', plural: 'configmaps' },
  Deployment: { apiVersion: 'apps/v1', plural: 'deployments' },
  Event: { apiVersion: 'v1', plural: 'events' },
  Lease: { apiVersion: 'coordination.k8s.io/v1', plural: 'leases' },
  NetworkPolicy: { apiVersion: 'networking.k8s.io/v1', plural: 'networkpolicies' },
  PersistentVolumeClaim: { apiVersion: 'v1', plural: 'persistentvolumeclaims' },
  Pod: { apiVersion: 'v1', plural: 'pods' },
  PodDisruptionBudget: { apiVersion: 'policy/v1', plural: 'poddisruptionbudgets' },
  Secret: { apiVersion: 'v1', plural: 'secrets' },
  Service: { apiVersion: 'v1', plural: 'services' },
  StatefulSet: { apiVersion: 'apps/v1', plural: 'statefulsets' },
};

/** Without a name it is a collection, and without a namespace that of the whole cluster. */
export interface Address<K extends Kind = Kind> {
  readonly kind: K;
  readonly namespace?: string;
  readonly name?: string;
}

export function pathOf({ kind, namespace, name }: Address): string {
  const { apiVersion, plural } = KINDS[kind];
  const root = apiVersion.includes('/') ? 'apis' : 'api';
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `/${root}/${apiVersion}${scope}/${plural}${name ? `/${encodeURIComponent(name)}` : ''}`;
}
