import type { ParallelCluster } from '../api/parallel-cluster.js';
import type { KubeClient } from '../kube/client.js';
import type { Kind, Objects } from '../kube/kinds.js';
import { keyOf, Watched } from '../kube/watched.js';
import { INSTANCE_LABEL, MANAGED, type Manifest, nameOf, selectorText } from '../resources/naming.js';

/** Secrets are not among them: the operator may read one by name, but not list them. */
export const CHILD_KINDS = [
  'ConfigMap',
  'Deployment',
  'NetworkPolicy',
  'PersistentVolumeClaim',
  'PodDisruptionBudget',
  'Service',
  'StatefulSet',
] as const;

/** The ParallelClusters and their objects, as last seen. A cluster's key is `namespace/name`. */
export class Observed {
  private readonly collections: { kind: Kind; namespace: string | undefined; watched: Watched<Kind> }[] = [];

  /** With no namespaces, it observes all. */
  constructor(client: KubeClient, namespaces: readonly string[], onChange: (clusterKey: string) => void) {
    for (const namespace of namespaces.length > 0 ? namespaces : [undefined]) {
      const watch = (kind: Kind, labelSelector: string, clusterKeyOf: (object: Objects[Kind]) => string): void => {
        const address = { kind, namespace };
        const watched = new Watched(client, {
          address,
          labelSelector,
          onChange: (object) => onChange(clusterKeyOf(object)),
          onListed: () =>
            this.clusters()
              .map(keyOf)
              .forEach((key) => onChange(key)),
        });
        this.collections.push({ ...address, watched });
      };
      watch('ParallelCluster', '', keyOf);
      for (const kind of CHILD_KINDS) {
        watch(
          kind,
          selectorText(MANAGED),
          ({ metadata }) => `${metadata!.namespace}/${metadata!.labels![INSTANCE_LABEL]}`,
        );
      }
    }
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all(this.collections.map(({ watched }) => watched.run(signal)));
  }

  /** Those that are not being deleted, in namespaces whose every collection has been listed. */
  clusters(): ParallelCluster[] {
    const keys = this.collections.flatMap(({ kind, watched }) =>
      kind === 'ParallelCluster' ? [...watched.objects.keys()] : [],
    );
    return keys.flatMap((key) => this.cluster(key) ?? []);
  }

  cluster(key: string): ParallelCluster | undefined {
    const [namespace] = key.split('/');
    if (!this.covering(namespace).every(({ watched }) => watched.isListed)) return undefined;
    const cluster = this.collection('ParallelCluster', namespace)?.objects.get(key);
    return cluster?.metadata.deletionTimestamp ? undefined : cluster;
  }

  child<K extends Kind>(cluster: ParallelCluster, kind: K, part: string): Objects[K] | undefined {
    const { namespace } = cluster.metadata;
    return this.collection(kind, namespace)?.objects.get(`${namespace}/${nameOf(cluster, part)}`);
  }

  children({ metadata: { name, namespace } }: ParallelCluster): Manifest[] {
    return CHILD_KINDS.flatMap((kind) =>
      [...this.collection(kind, namespace)!.objects.values()]
        .filter(({ metadata }) => metadata!.labels![INSTANCE_LABEL] === name && metadata!.namespace === namespace)
        .map((object) => ({ ...object, kind }) as Manifest),
    );
  }

  remember<K extends Kind>(kind: K, object: Objects[K]): void {
    this.collection(kind, object.metadata!.namespace)?.remember(object);
  }

  private covering(wanted: string | undefined) {
    return this.collections.filter(({ namespace }) => namespace === undefined || namespace === wanted);
  }

  private collection<K extends Kind>(kind: K, namespace: string | undefined): Watched<K> | undefined {
    return this.covering(namespace).find((each) => each.kind === kind)?.watched as Watched<K> | undefined;
  }
}
