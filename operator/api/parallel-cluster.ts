import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { WrittenSpec } from './spec.js';
import type { Status } from './status.js';

export const GROUP = 'myriad.dev';
export const VERSION = 'v1alpha1';
export const KIND = 'ParallelCluster';
export const PLURAL = 'parallelclusters';

/** As the API server stores it. */
export interface ParallelCluster {
  readonly metadata: V1ObjectMeta & { name: string; namespace: string; uid: string };
  readonly spec: WrittenSpec;
  readonly status?: Status;
}

export function referenceTo({ metadata: { name, uid } }: ParallelCluster) {
  return { apiVersion: `${GROUP}/${VERSION}`, kind: KIND, name, uid };
}
