/** The installed operator, in a namespace that admits no pods, so that only its own work is waited for. */
import { conditionOf, createNamespace, eventually, Namespace, report } from './support/cluster.js';
import { helm, installChart, OPERATOR_NAMESPACE, RELEASE } from './support/target.js';

const namespace = new Namespace('myriad-test-reconcile');
const system = new Namespace(OPERATOR_NAMESPACE);
const OPERATOR = `${RELEASE}-operator`;
const KINDS = [
  'ConfigMap',
  'Deployment',
  'NetworkPolicy',
  'PersistentVolumeClaim',
  'PodDisruptionBudget',
  'Secret',
  'Service',
  'StatefulSet',
] as const;
const FLEET_SIZE = Number(process.env.MYRIAD_KUBE_FLEET ?? 3);
const volume = { storageClassName: 'none' };
const source = { host: 'db', secretName: 'mysql', databases: ['shop'] };

const expectReconciled = (name: string, expected: object = { status: 'True' }) =>
  eventually(async () => expect(await namespace.condition(name, 'Reconciled')).toMatchObject(expected));
const engines = async () => (await namespace.get('Deployment', 'shop-engine'))!.spec!.replicas;
const leader = async () => (await system.get('Lease', OPERATOR))!.spec!.holderIdentity!.split('_')[0]!;

async function objectsOf(cluster: string): Promise<string[]> {
  const lists = await Promise.all(KINDS.map((kind) => namespace.list(kind, `app.kubernetes.io/instance=${cluster}`)));
  return lists.flatMap((items, index) => items.map(({ metadata }) => `${KINDS[index]} ${metadata!.name}`));
}

async function mayOperator(...action: string[]): Promise<boolean> {
  const account = `--as=system:serviceaccount:${OPERATOR_NAMESPACE}:${OPERATOR}`;
  const said = await namespace.kubectl('auth', 'can-i', account, ...action).catch(({ stdout }) => stdout as string);
  return { yes: true, no: false }[said.trim()]!;
}

beforeAll(() => createNamespace(namespace.name, { podless: true }));

test('a cluster says which Secret it lacks, and goes on when that appears', async () => {
  await namespace.createCluster('shop', { source, store: { volume } });
  await expectReconciled('shop', { reason: 'SecretMissing', message: 'there is no Secret mysql' });
  await namespace.putSecret('mysql', { username: 'myriad', password: 'first' });
  await expectReconciled('shop');

  expect((await namespace.get('ParallelCluster', 'shop'))!.status).toMatchObject({
    endpoints: ['offline', 'online'].map((name) => ({ name, address: `shop-${name}.${namespace.name}.svc:3306` })),
    engines: { desired: 1, reason: 'the floor' },
  });
  expect(await namespace.list('Event')).toContainEqual(expect.objectContaining({ reason: 'SecretMissing' }));
  const { spec } = (await namespace.get('NetworkPolicy', 'shop-internal'))!;
  expect(spec!.ingress).toMatchObject([{ from: [{ podSelector: {} }] }, { from: [{ namespaceSelector: {} }] }]);
});

test('drift is repaired', async () => {
  await namespace.client.merge(namespace.at('Deployment', 'shop-engine'), { spec: { replicas: 7 } });
  await namespace.client.merge(namespace.at('ConfigMap', 'shop-proxy'), { metadata: { labels: null } });
  await namespace.client.delete(namespace.at('Service', 'shop-online'));
  await eventually(async () => {
    expect(await engines()).toBe(1);
    expect(await objectsOf('shop')).toEqual(expect.arrayContaining(['ConfigMap shop-proxy', 'Service shop-online']));
  });
});

test("a Secret's change rolls the pods that use it, and an endpoint's rolls none", async () => {
  const template = async () => (await namespace.get('Deployment', 'shop-proxy'))!.spec!.template;
  const before = await template();
  await namespace.changeSpec('shop', { endpoints: [{ name: 'online', maxConnections: 5 }] });
  await expectReconciled('shop');
  expect(await template()).toEqual(before);
  expect(await namespace.get('Service', 'shop-offline')).toBeUndefined();

  await namespace.putSecret('mysql', { username: 'myriad', password: 'second' });
  await eventually(async () => expect(await template()).not.toEqual(before));
});

test('with autoscaling off, kubectl scale decides', async () => {
  await namespace.changeSpec('shop', { autoscaling: { enabled: false } });
  await namespace.kubectl('scale', 'parallelcluster/shop', '--replicas=3');
  await eventually(async () => expect(await engines()).toBe(3));
});

test('engines still scale while a Secret is missing', async () => {
  await namespace.changeSpec('shop', { tls: { secretName: 'absent' }, engine: { replicas: 4 } });
  await expectReconciled('shop', { reason: 'SecretMissing' });
  expect(await engines()).toBe(4);
  await namespace.changeSpec('shop', { tls: null });
  await expectReconciled('shop');
});

test('a new leader takes over, and finds nothing to write', async () => {
  const former = await leader();
  await system.client.delete(system.at('Pod', former));
  await eventually(async () => expect(await leader()).not.toBe(former));
  const pod = await leader();
  await eventually(async () => expect(await system.metric(pod, 'myriad_operator_reconciles_total')).toBeGreaterThan(1));
  expect(await system.metric(pod, 'myriad_operator_writes_total')).toBe(0);
});

test("broken clusters hold up no others, and another's object is left alone", async () => {
  const foreign = { metadata: { name: 'clash-online' }, spec: { ports: [{ port: 80 }] } };
  await namespace.client.create(namespace.at('Service', 'clash-online'), foreign);
  await namespace.createCluster('clash', { store: { volume } });
  await namespace.createCluster('invalid', { parameters: { pdq_priority: 900 } });

  const started = Date.now();
  const fleet = Array.from({ length: FLEET_SIZE }, (_, index) => `fleet-${index}`);
  await Promise.all(fleet.map((name) => namespace.createCluster(name, { store: { volume } })));
  await eventually(async () => {
    const clusters = await namespace.list('ParallelCluster');
    expect(clusters.filter((each) => conditionOf(each, 'Reconciled')?.status === 'True')).toHaveLength(FLEET_SIZE + 1);
  }, 300_000);
  report(`${FLEET_SIZE} clusters were applied in ${Math.round((Date.now() - started) / 1000)} s`);

  await expectReconciled('invalid', { reason: 'InvalidSpec' });
  await expectReconciled('clash', { reason: 'NameTaken' });
  expect(await namespace.get('Service', 'clash-online')).toMatchObject(foreign);
  const names = [...fleet, 'clash', 'invalid'];
  await Promise.all(names.map((name) => namespace.client.delete(namespace.at('ParallelCluster', name))));
});

test('uninstalling keeps the clusters, and an operator can be confined to one namespace', async () => {
  const before = await objectsOf('shop');
  await helm('uninstall', RELEASE, '--wait');
  expect(await objectsOf('shop')).toEqual(before);
  await namespace.changeSpec('shop', { engine: { replicas: 2 } });

  await installChart(`watchNamespaces={${namespace.name}}`, 'replicas=1');
  await eventually(async () => expect(await engines()).toBe(2));
  expect(await mayOperator('get', 'secrets', '--namespace=default')).toBe(false);
  expect(await mayOperator('list', 'secrets')).toBe(false);
  expect(await mayOperator('patch', 'parallelclusters')).toBe(false);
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

test('deletion leaves only the volume, which a new cluster of that name takes up', async () => {
  const claim = async () => (await namespace.get('PersistentVolumeClaim', 'shop-store'))!.metadata!.uid;
  const kept = await claim();
  await namespace.client.delete(namespace.at('ParallelCluster', 'shop'));
  await eventually(async () => expect(await objectsOf('shop')).toEqual(['PersistentVolumeClaim shop-store']));

  await namespace.createCluster('shop', { source, store: { volume: { ...volume, whenDeleted: 'Delete' } } });
  await expectReconciled('shop');
  expect(await claim()).toBe(kept);
  await namespace.client.delete(namespace.at('ParallelCluster', 'shop'));
  await eventually(async () => expect(await objectsOf('shop')).toEqual([]));
});
