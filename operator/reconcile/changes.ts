/** Decides, with no I/O, which writes take the observed objects to the desired ones. */
import { createHash } from 'node:crypto';
import type { KubernetesObject } from '@kubernetes/client-node';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import { amountOf } from '../kube/quantity.js';
import { labelsOf, type Manifest } from '../resources/naming.js';

export interface Changes {
  readonly apply: readonly Manifest[];
  readonly remove: readonly Manifest[];
}

const APPLIED_HASH = 'myriad.dev/applied-hash';
const QUANTITIES = new Set(['resources', 'sizeLimit']);
/** A key that is added to one of these narrows it. */
const SELECTORS = new Set(['selector', 'podSelector', 'namespaceSelector']);

export function changesFor(
  cluster: ParallelCluster,
  desired: readonly Manifest[],
  observed: readonly Manifest[],
): Changes {
  return {
    apply: desired.map(withHash).filter((wanted) => !contains(counterpart(wanted, observed), wanted)),
    remove: observed.filter(
      (found) => isOwnedBy(cluster, found) && !found.metadata.deletionTimestamp && !counterpart(found, desired),
    ),
  };
}

export function counterpart(object: Manifest, among: readonly Manifest[]): Manifest | undefined {
  return among.find(({ kind, metadata }) => kind === object.kind && metadata.name === object.metadata.name);
}

function isOwnedBy(cluster: ParallelCluster, { metadata }: KubernetesObject): boolean {
  return metadata?.ownerReferences?.some(({ uid }) => uid === cluster.metadata.uid) ?? false;
}

/** A retained volume claim has only its labels to show for it. Anything else with one of our names is left alone. */
export function belongsTo(cluster: ParallelCluster, object: KubernetesObject): boolean {
  return isOwnedBy(cluster, object) || contains(object.metadata?.labels, labelsOf(cluster));
}

/** Comparing fields finds what others changed. The hash finds a field that we no longer want. */
function withHash(manifest: Manifest): Manifest {
  const hash = createHash('sha256').update(JSON.stringify(manifest)).digest('hex').slice(0, 16);
  const annotations = { ...manifest.metadata.annotations, [APPLIED_HASH]: hash };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

/** Allows for what the API server does to an object: it adds defaults, omits empty values and respells quantities. */
export function contains(found: unknown, wanted: unknown, isQuantity = false): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) {
    const items = (found ?? []) as unknown[];
    return items.length === wanted.length && wanted.every((item, index) => contains(items[index], item));
  }
  if (typeof wanted === 'object' && wanted !== null) {
    const fields = (found ?? {}) as Record<string, unknown>;
    return Object.entries(wanted).every(([key, value]) =>
      SELECTORS.has(key)
        ? isSameSelector(fields[key], value)
        : contains(fields[key], value, isQuantity || QUANTITIES.has(key)),
    );
  }
  return (found ?? '') === wanted || (isQuantity && amountOf(found) === amountOf(wanted));
}

function isSameSelector(found: unknown, wanted: unknown): boolean {
  return contains(found, wanted) && contains(wanted, found);
}
