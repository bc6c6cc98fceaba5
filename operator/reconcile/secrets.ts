import type { V1Secret } from '@kubernetes/client-node';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import type { Spec } from '../api/spec.js';
import type { KubeClient } from '../kube/client.js';
import { keyOf } from '../kube/watched.js';
import { secretsNamedBy, valuesOf } from '../resources/credentials.js';
import type { SecretValues } from '../resources/naming.js';
import { Problem } from './status.js';

/** Reads Secrets by name, and keeps them until it is told to look again. A missing one is asked for each time. */
export class Secrets {
  private readonly known = new Map<string, V1Secret>();

  constructor(private readonly client: KubeClient) {}

  async read({ metadata: { namespace } }: ParallelCluster, name: string): Promise<V1Secret | undefined> {
    const known = this.known.get(`${namespace}/${name}`);
    if (known) return known;
    const secret = await this.client.get({ kind: 'Secret', namespace, name });
    if (secret) this.remember(secret);
    return secret;
  }

  async readNamed(cluster: ParallelCluster, spec: Spec): Promise<Map<string, SecretValues>> {
    const named = new Map<string, SecretValues>();
    for (const { name, keys } of secretsNamedBy(spec)) {
      const secret = await this.read(cluster, name);
      if (!secret) throw new Problem('SecretMissing', `there is no Secret ${name}`);
      const values = valuesOf(secret);
      const missing = keys.find((key) => values[key] === undefined);
      if (missing) throw new Problem('SecretMissing', `the Secret ${name} has no key ${missing}`);
      named.set(name, values);
    }
    return named;
  }

  remember(secret: V1Secret): void {
    this.known.set(keyOf(secret), secret);
  }

  forget(namespace: string): void {
    for (const [key, { metadata }] of this.known) if (metadata!.namespace === namespace) this.known.delete(key);
  }

  forgetAll(): void {
    this.known.clear();
  }
}
