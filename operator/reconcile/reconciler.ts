import { isDeepStrictEqual } from 'node:util';
import { log } from '../../service/log.js';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import { parseSpec } from '../api/spec.js';
import type { Status } from '../api/status.js';
import type { Scaler } from '../autoscale/scaler.js';
import type { KubeClient } from '../kube/client.js';
import { keyOf } from '../kube/watched.js';
import { CREDENTIALS, credentialsOf, valuesOf } from '../resources/credentials.js';
import { desiredObjects } from '../resources/desired.js';
import { type Installation, type Manifest, nameOf } from '../resources/naming.js';
import { belongsTo, changesFor, counterpart } from './changes.js';
import { eventOf, noticesOf } from './events.js';
import type { Observed } from './observed.js';
import type { Secrets } from './secrets.js';
import { Problem, statusOf } from './status.js';
import { addressOf, create, update } from './writes.js';

export interface ReconcilerParts {
  readonly client: KubeClient;
  readonly observed: Observed;
  readonly secrets: Secrets;
  readonly installation: Installation;
  readonly onWrite: (kind: string) => void;
}

/** Observes one cluster, decides what it lacks, writes that, and reports in its status. */
export class Reconciler {
  constructor(private readonly parts: ReconcilerParts) {}

  /** Throws if it is worth trying again without a change to the spec. */
  async reconcile(cluster: ParallelCluster, scaler: Scaler): Promise<void> {
    const problem = await this.converge(cluster, scaler).then(
      () => undefined,
      (thrown: Error) => (thrown instanceof Problem ? thrown : new Problem('RequestFailed', thrown.message)),
    );
    if (problem) await this.keepScaling(cluster, scaler);
    const findings = { children: this.parts.observed.children(cluster), problem, ...scaler.findings };
    await this.report(cluster, statusOf(cluster, findings, new Date()));
    if (problem && problem.reason !== 'InvalidSpec') throw problem;
  }

  private async converge(cluster: ParallelCluster, scaler: Scaler): Promise<void> {
    const { client, observed, secrets, installation, onWrite } = this.parts;
    const spec = blamingSpec(() => parseSpec(cluster.spec));
    // A new spec may come with new Secrets, and must not write an old password over one that the user has just set.
    const { namespace, generation } = cluster.metadata;
    if (cluster.status && cluster.status.observedGeneration !== generation) secrets.forget(namespace);
    const secret = await secrets.read(cluster, nameOf(cluster, CREDENTIALS));
    const existing = valuesOf(secret);
    const engineReplicas = await scaler.replicasFor(cluster, spec, existing['cluster-secret']);
    const credentials = credentialsOf(cluster, spec, await secrets.readNamed(cluster, spec), existing);
    const desired = blamingSpec(() => desiredObjects({ cluster, spec, installation, credentials, engineReplicas }));

    const found = observed.children(cluster);
    if (secret && belongsTo(cluster, secret)) found.push(secret as Manifest);
    const { apply, remove } = changesFor(cluster, desired, found);
    const failures: unknown[] = [];
    for (const manifest of apply) {
      // One refused object must not hold up the rest, unless it is the Secret: pods would get passwords never stored.
      await this.apply(cluster, manifest, counterpart(manifest, found)).catch((thrown: unknown) => {
        if (manifest.kind === 'Secret') throw thrown;
        failures.push(thrown);
      });
    }
    for (const manifest of remove) {
      await client.delete(addressOf(manifest), manifest.metadata.uid);
      onWrite(manifest.kind);
    }
    if (failures.length > 0) throw failures[0];
  }

  /** A slip in the spec or a missing Secret must not leave queries waiting for engines that never wake. */
  private async keepScaling(cluster: ParallelCluster, { findings: { scale } }: Scaler): Promise<void> {
    const { client, observed, onWrite } = this.parts;
    const engines = observed.child(cluster, 'Deployment', 'engine');
    if (!engines || !scale || engines.spec!.replicas === scale.replicas) return;
    const address = addressOf({ ...engines, kind: 'Deployment' } as Manifest);
    const scaled = await client.merge(address, { spec: { replicas: scale.replicas } });
    if (scaled) observed.remember(address.kind, scaled);
    onWrite(address.kind);
  }

  private async apply(cluster: ParallelCluster, manifest: Manifest, known: Manifest | undefined): Promise<void> {
    const { client, observed, secrets, onWrite } = this.parts;
    const applied = await (known ? update(client, manifest) : create(client, cluster, manifest));
    if (manifest.kind === 'Secret') secrets.remember(applied as Manifest<'Secret'>);
    else observed.remember(manifest.kind, applied);
    onWrite(manifest.kind);
  }

  private async report(cluster: ParallelCluster, status: Status): Promise<void> {
    if (isDeepStrictEqual(JSON.parse(JSON.stringify(status)), cluster.status)) return;
    const { client, observed, onWrite } = this.parts;
    const { name, namespace, uid } = cluster.metadata;
    const address = { kind: 'ParallelCluster', namespace, name } as const;
    observed.remember(address.kind, await client.apply(address, { metadata: { name, uid }, status }, '/status'));
    onWrite(address.kind);
    for (const notice of noticesOf(cluster.status, status)) {
      log(`${keyOf(cluster)}: ${notice.message}`);
      await client.create({ kind: 'Event', namespace }, eventOf(cluster, notice, new Date()));
    }
  }
}

function blamingSpec<T>(build: () => T): T {
  try {
    return build();
  } catch (thrown) {
    throw new Problem('InvalidSpec', (thrown as Error).message);
  }
}
