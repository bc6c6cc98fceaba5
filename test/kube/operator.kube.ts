/** The operator's own life: failover, an API server's restart, and Helm's uninstall, install and upgrade. */
import { setTimeout as sleep } from 'node:timers/promises';
import { AuthorizationV1Api } from '@kubernetes/client-node';
import { createNamespace, eventually, kubeConfig, Namespace, UNSCHEDULED_CLUSTER } from './support/cluster.js';
import { withoutApiServer } from './support/daemons.js';
import { helm, installChart, OPERATOR_NAMESPACE, RELEASE, target } from './support/target.js';

const namespace = new Namespace('myriad-test-operator');
const system = new Namespace(OPERATOR_NAMESPACE);
const OPERATOR = `${RELEASE}-operator`;
/** Longer than a leader waits before it steps down. */
const OUTAGE_MS = 12_000;
const { testbed } = target();

const leader = () =>
  eventually(async () => (await system.get('Lease', OPERATOR))!.spec!.holderIdentity!.split('_')[0]!);

async function mayOperator(verb: string, resource: string, where = namespace.name, group = ''): Promise<boolean> {
  const user = `system:serviceaccount:${OPERATOR_NAMESPACE}:${OPERATOR}`;
  const body = { spec: { user, resourceAttributes: { verb, resource, group, namespace: where } } };
  return (await kubeConfig().makeApiClient(AuthorizationV1Api).createSubjectAccessReview({ body })).status!.allowed;
}

beforeAll(async () => {
  await createNamespace(namespace.name);
  await namespace.createCluster('shop', UNSCHEDULED_CLUSTER);
  await eventually(async () => {
    expect((await namespace.get('ParallelCluster', 'shop'))!.status!.engines).toMatchObject({ replicas: 1 });
  });
});
afterAll(() => namespace.client.delete(namespace.at('ParallelCluster', 'shop')));

test('a new leader takes over, and finds nothing to write', async () => {
  const former = await leader();
  const [standby] = (await system.pods('operator'))
    .map(({ metadata }) => metadata!.name!)
    .filter((pod) => pod !== former);
  // On a busy machine it may have led before.
  const writesBefore = await system.metric(standby!, 'myriad_operator_writes_total');
  const passesBefore = await system.metric(standby!, 'myriad_operator_reconciles_total');
  await system.client.delete(system.at('Pod', former));
  await eventually(async () => {
    const pod = await leader();
    expect(pod).not.toBe(former);
    expect(await system.metric(pod, 'myriad_operator_reconciles_total')).toBeGreaterThan(
      pod === standby ? passesBefore : 0,
    );
  });
  const pod = await leader();
  expect(await system.metric(pod, 'myriad_operator_writes_total')).toBe(pod === standby ? writesBefore : 0);
});

(testbed ? test : test.skip)('it goes on after a restart of the API server', async () => {
  await withoutApiServer(testbed!, () => sleep(OUTAGE_MS));
  await namespace.changeSpec('shop', { autoscaling: { minReplicas: 3 } });
  await eventually(async () => expect(await namespace.engineReplicas('shop')).toBe(3));
  const containers = (await system.pods('operator')).flatMap(({ status }) => status!.containerStatuses ?? []);
  expect(containers.filter(({ restartCount }) => restartCount > 0)).toEqual([]);
});

test('uninstalling keeps the clusters, and an operator can be confined to one namespace', async () => {
  const before = await namespace.objectsOf('shop');
  await helm('uninstall', RELEASE, '--wait');
  await eventually(async () => expect(await system.pods('operator')).toEqual([]));
  expect(await mayOperator('get', 'secrets')).toBe(false);
  expect(await namespace.objectsOf('shop')).toEqual(before);
  await namespace.changeSpec('shop', { autoscaling: { minReplicas: 4 } });

  await installChart(`watchNamespaces={${namespace.name}}`, 'replicas=1');
  await eventually(async () => expect(await namespace.engineReplicas('shop')).toBe(4));
  expect(await mayOperator('get', 'secrets')).toBe(true);
  expect(await mayOperator('get', 'secrets', 'default')).toBe(false);
  expect(await mayOperator('list', 'secrets')).toBe(false);
  expect(await mayOperator('patch', 'parallelclusters', namespace.name, 'myriad.dev')).toBe(false);
});

test("helm upgrade leaves a cluster's pods as they are", async () => {
  const generations = async () => (await namespace.list('Deployment')).map(({ metadata }) => metadata!.generation);
  const before = await generations();
  const former = await leader();
  await installChart('monitoring.namespace=prometheus', 'monitoring.dashboard=true');
  await eventually(async () => {
    expect(await leader()).not.toBe(former);
    expect(JSON.stringify((await namespace.get('NetworkPolicy', 'shop-internal'))!.spec)).toContain('prometheus');
  });
  expect(await generations()).toEqual(before);
});
