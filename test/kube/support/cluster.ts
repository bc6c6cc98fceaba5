/** What the tests do to Kubernetes, as its administrator. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CoreV1Api, KubeConfig, type V1Pod } from '@kubernetes/client-node';
import { GROUP, KIND, type ParallelCluster, VERSION } from '../../../operator/api/parallel-cluster.js';
import type { WrittenSpec } from '../../../operator/api/spec.js';
import type { Condition } from '../../../operator/api/status.js';
import { KubeClient } from '../../../operator/kube/client.js';
import type { Address, Kind, Objects } from '../../../operator/kube/kinds.js';
import { Watched } from '../../../operator/kube/watched.js';
import { CHILD_KINDS } from '../../../operator/reconcile/observed.js';
import { COMPONENT_LABEL, INSTANCE_LABEL } from '../../../operator/resources/naming.js';
import { run, TEST_LABEL } from './target.js';

const PATIENCE_MS = 300_000;
const POLL_MS = 1000;

const small = { resources: { requests: { cpu: '10m' }, limits: { memory: '768Mi' } } };

/** Fits on a node of two cores. */
export const SMALL_CLUSTER: WrittenSpec = {
  store: { ...small, volume: { size: '1Gi', whenDeleted: 'Delete' } },
  engine: { ...small, drainSeconds: 20 },
  proxy: { ...small, replicas: 1 },
};

const nowhere = { nodeSelector: { [TEST_LABEL]: 'no-such-node' } };

/** Its pods are never scheduled, so that only the operator's own work is waited for. */
export const UNSCHEDULED_CLUSTER = {
  store: { ...nowhere, volume: { storageClassName: 'none' } },
  engine: nowhere,
  proxy: { ...nowhere, replicas: 1 },
  redis: nowhere,
} satisfies WrittenSpec;

export function kubeConfig(): KubeConfig {
  const config = new KubeConfig();
  config.loadFromDefault();
  return config;
}

export const coreApi = (): CoreV1Api => kubeConfig().makeApiClient(CoreV1Api);

/** Tries until `check` stops throwing, and otherwise fails with its last complaint. */
export async function eventually<T>(check: () => Promise<T> | T, patienceMs = PATIENCE_MS): Promise<T> {
  for (const deadline = Date.now() + patienceMs; ; await sleep(POLL_MS)) {
    try {
      return await check();
    } catch (thrown) {
      if (Date.now() > deadline) throw thrown;
    }
  }
}

/** Its pods must meet the `restricted` Pod Security level. */
export async function createNamespace(name: string): Promise<void> {
  const labels = { [TEST_LABEL]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  await coreApi().createNamespace({ body: { metadata: { name, labels } } });
}

export class Namespace {
  readonly client = new KubeClient(kubeConfig());

  constructor(readonly name: string) {}

  at<K extends Kind>(kind: K, name: string): Required<Address<K>> {
    return { kind, namespace: this.name, name };
  }

  get<K extends Kind>(kind: K, name: string): Promise<Objects[K] | undefined> {
    return this.client.get(this.at(kind, name));
  }

  async list<K extends Kind>(kind: K, labelSelector?: string): Promise<Objects[K][]> {
    return (await this.client.list({ kind, namespace: this.name }, labelSelector)).items;
  }

  async createCluster(name: string, spec: WrittenSpec): Promise<void> {
    const body = { apiVersion: `${GROUP}/${VERSION}`, kind: KIND, metadata: { name }, spec };
    await this.client.create(this.at(KIND, name), body);
  }

  /** Takes a JSON merge patch. */
  async changeSpec(name: string, spec: object): Promise<void> {
    await this.client.merge(this.at(KIND, name), { spec });
  }

  async putSecret(name: string, stringData: Record<string, string>): Promise<void> {
    await this.client.apply(this.at('Secret', name), { metadata: { name }, stringData });
  }

  /** Keeps a copy of a collection until the signal, for waits that are timed or that polling would slow. */
  async follow<K extends Kind>(kind: K, onChange: (object: Objects[K]) => void, signal: AbortSignal): Promise<void> {
    const address = { kind, namespace: this.name };
    await new Promise<void>((onListed) => void new Watched(this.client, { address, onChange, onListed }).run(signal));
  }

  /** Waits until the operator has seen the newest spec, and gives the condition that reason. */
  awaitCondition(name: string, type: string, reason: string): Promise<Condition> {
    return eventually(async () => {
      const condition = conditionOf((await this.get(KIND, name))!, type);
      if (condition?.reason !== reason) throw new Error(`${name} is not ${reason}: ${JSON.stringify(condition)}`);
      return condition;
    });
  }

  async engineReplicas(cluster: string): Promise<number | undefined> {
    return (await this.get('Deployment', `${cluster}-engine`))?.spec!.replicas;
  }

  /** The kind and name of each object that the operator made for a cluster. */
  async objectsOf(cluster: string): Promise<string[]> {
    const kinds = ['Secret', ...CHILD_KINDS] as const;
    const lists = await Promise.all(kinds.map((kind) => this.list(kind, `${INSTANCE_LABEL}=${cluster}`)));
    return lists.flatMap((items, index) => items.map(({ metadata }) => `${kinds[index]} ${metadata!.name}`));
  }

  pods(component: string): Promise<V1Pod[]> {
    return this.list('Pod', `${COMPONENT_LABEL}=${component}`);
  }

  metrics(pod: string): Promise<string> {
    const request = { namespace: this.name, name: `${pod}:8080`, path: 'metrics' };
    return eventually(() => coreApi().connectGetNamespacedPodProxyWithPath(request));
  }

  /** The sum of the samples whose lines start with `series`. */
  async metric(pod: string, series: string): Promise<number> {
    return (await this.metrics(pod))
      .split('\n')
      .filter((line) => line.startsWith(series))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  kubectl(...args: string[]): Promise<string> {
    return run('kubectl', '--namespace', this.name, ...args);
  }
}

export function conditionOf({ metadata, status }: ParallelCluster, type: string): Condition | undefined {
  return status?.conditions?.find((each) => each.type === type && each.observedGeneration === metadata.generation);
}

/** Times are shown, not asserted, since they depend on the machine. */
export function report(what: string, fromMs: number, toMs = performance.now()): void {
  process.stderr.write(`Measured: ${what} after ${((toMs - fromMs) / 1000).toFixed(1)} s\n`);
}
