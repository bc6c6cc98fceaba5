/** How one object is brought to its manifest. */
import type { ParallelCluster } from '../api/parallel-cluster.js';
import { CONFLICT, ignoring, INVALID, type KubeClient } from '../kube/client.js';
import type { Kind, Objects } from '../kube/kinds.js';
import type { Manifest } from '../resources/naming.js';
import { belongsTo, contains } from './changes.js';
import { Problem } from './status.js';

/** No object has this version, so an apply that requires it can only create. */
const NO_VERSION = '1';

export const addressOf = ({ kind, metadata: { namespace, name } }: Manifest) => ({ kind, namespace, name });

/** For an object that has not been seen. It may yet exist, since the watches show only what has our labels. */
export async function create(client: KubeClient, cluster: ParallelCluster, manifest: Manifest): Promise<Objects[Kind]> {
  const address = addressOf(manifest);
  const ifAbsent = { ...manifest, metadata: { ...manifest.metadata, resourceVersion: NO_VERSION } };
  const created = await client.apply(address, ifAbsent).catch(ignoring(CONFLICT, INVALID));
  if (created) return created;
  const existing = await client.get(address);
  if (existing && !belongsTo(cluster, existing)) {
    throw new Problem('NameTaken', `the ${address.kind} ${address.name} exists and is not this cluster's`);
  }
  return update(client, manifest);
}

/**
 * An apply keeps the entries that others have put in a list, and is refused if one clashes with ours, as an edited
 * port does. A merge patch replaces whole lists, so it clears the way.
 */
export async function update(client: KubeClient, manifest: Manifest): Promise<Objects[Kind]> {
  const address = addressOf(manifest);
  const applied = await client.apply(address, manifest).catch(ignoring(INVALID));
  if (applied && contains(applied, manifest)) return applied;
  await client.merge(address, manifest);
  return client.apply(address, manifest);
}
