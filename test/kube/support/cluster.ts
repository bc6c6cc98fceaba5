/** What the tests do to Kubernetes, as its administrator. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CoreV1Api, KubeConfig, type V1Pod } from '@kubernetes/client-node';
import { GROUP, KIND, type ParallelCluster, VERSION } from '../../../operator/api/parallel-cluster.js';
import type { WrittenSpec } from '../../../operator/api/spec.js';
import type { Condition } from '../../../operator/api/status.js';
import { KubeClient } from '../../../operator/kube/client.js';
import type { Address, Kind, Objects } from '../../../operator/kube/kinds.js';
import { COMPONENT_LABEL } from '../../../operator/resources/naming.js';
import { run, TEST_LABEL } from './target.js';

const PATIENCE_MS = 150_000;
const POLL_MS = 300;

const small = { resources: { requests: { cpu: '10m' }, limits: { memory: '768Mi' } } };

/** Fits on a node of two cores. */
export const SMALL_CLUSTER: WrittenSpec = {
  store: { ...small, volume: { size: '1Gi', whenDeleted: 'Delete' } },
  engine: { ...small, drainSeconds: 20 },
  proxy: { ...small, replicas: 1 },
};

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

/** Its pods must meet the `restricted` Pod Security level. With `podless`, none is admitted at all. */
export async function createNamespace(name: string, { podless = false } = {}): Promise<void> {
  const labels = { [TEST_LABEL]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  await coreApi().createNamespace({ body: { metadata: { name, labels } } });
  const body = { metadata: { name: 'no-pods' }, spec: { hard: { pods: '0' } } };
  if (podless) await coreApi().createNamespacedResourceQuota({ namespace: name, body });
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

  /** Undefined until the operator has seen the newest spec. */
  async condition(name: string, type: string): Promise<Condition | undefined> {
    return conditionOf((await this.get(KIND, name))!, type);
  }

  pods(component: string): Promise<V1Pod[]> {
    return this.list('Pod', `${COMPONENT_LABEL}=${component}`);
  }

  /** The sum of the samples whose lines start with `series`. */
  async metric(pod: string, series: string): Promise<number> {
    const request = { namespace: this.name, name: `${pod}:8080`, path: 'metrics' };
    const lines = (await coreApi().connectGetNamespacedPodProxyWithPath(request)).split('\n');
    return lines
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

/** Figures are shown, not asserted, since they depend on the machine. */
export function report(figure: string): void {
  process.stderr.write(`Measured: ${figure}\n`);
}
