/** What the installed operator makes of a resource, and of changes to it and its objects. */
import { AutoscalingV2Api } from '@kubernetes/client-node';
import { referenceTo } from '../../operator/api/parallel-cluster.js';
import { createNamespace, eventually, kubeConfig, Namespace, UNSCHEDULED_CLUSTER } from './support/cluster.js';

const namespace = new Namespace('myriad-test-reconcile');
const SHOP = { ...UNSCHEDULED_CLUSTER, source: { host: 'db', secretName: 'mysql', databases: ['shop'] } };

const reconciled = (name: string, reason = 'Applied') => namespace.awaitCondition(name, 'Reconciled', reason);
const remove = (name: string) => namespace.client.delete(namespace.at('ParallelCluster', name));
const expectEngines = (count: number) =>
  eventually(async () => expect(await namespace.engineReplicas('shop')).toBe(count));

beforeAll(() => createNamespace(namespace.name));

test('a cluster says which Secret it lacks, and goes on when that appears', async () => {
  await namespace.createCluster('shop', SHOP);
  expect(await reconciled('shop', 'SecretMissing')).toMatchObject({ message: 'there is no Secret mysql' });
  await namespace.putSecret('mysql', { username: 'myriad', password: 'first' });
  await reconciled('shop');

  expect((await namespace.get('ParallelCluster', 'shop'))!.status).toMatchObject({
    endpoints: ['offline', 'online'].map((name) => ({ name, address: `shop-${name}.${namespace.name}.svc:3306` })),
    engines: { desired: 1, reason: 'the floor' },
  });
  expect(await namespace.list('Event')).toContainEqual(expect.objectContaining({ reason: 'SecretMissing' }));
  const { spec } = (await namespace.get('NetworkPolicy', 'shop-internal'))!;
  expect(spec!.ingress).toMatchObject([{ from: [{ podSelector: {} }] }, { from: [{ namespaceSelector: {} }] }]);
});

test('what is changed, deleted or added is put back', async () => {
  const { client } = namespace;
  const specs = async () => [
    (await namespace.get('Deployment', 'shop-engine'))!.spec,
    (await namespace.get('Service', 'shop-offline'))!.spec,
    (await namespace.get('Service', 'shop-store'))!.spec,
  ];
  const [objects, before] = [await namespace.objectsOf('shop'), await specs()];
  const { containers } = (await namespace.get('Deployment', 'shop-engine'))!.spec!.template.spec!;
  containers[0]!.env!.push({ name: 'MYRIAD_PRINT_CODE', value: 'true' });
  await client.merge(namespace.at('Deployment', 'shop-engine'), {
    spec: { replicas: 2, template: { spec: { containers } } },
  });
  await client.merge(namespace.at('Service', 'shop-offline'), { spec: { ports: [{ name: 'mysql', port: 3307 }] } });
  await client.merge(namespace.at('Service', 'shop-store'), { spec: { selector: { track: 'canary' } } });
  await client.merge(namespace.at('ConfigMap', 'shop-proxy'), { metadata: { labels: null } });
  await client.delete(namespace.at('Service', 'shop-online'));
  await eventually(async () => {
    expect(await specs()).toEqual(before);
    expect(await namespace.objectsOf('shop')).toEqual(objects);
  });
});

test("a Secret's change rolls the pods that use it, and an endpoint's rolls none", async () => {
  const template = async () => (await namespace.get('Deployment', 'shop-proxy'))!.spec!.template;
  const before = await template();
  await namespace.changeSpec('shop', { endpoints: [{ name: 'online', maxConnections: 5 }] });
  await reconciled('shop');
  expect(await template()).toEqual(before);
  expect(await namespace.get('Service', 'shop-offline')).toBeUndefined();

  await namespace.putSecret('mysql', { username: 'myriad', password: 'second' });
  await eventually(async () => expect(await template()).not.toEqual(before));
});

test('with autoscaling off, kubectl scale and a HorizontalPodAutoscaler decide', async () => {
  await namespace.changeSpec('shop', { autoscaling: { enabled: false } });
  await namespace.kubectl('scale', 'parallelcluster/shop', '--replicas=2');
  await expectEngines(2);

  // It enforces its floor even without metrics.
  const { uid: _, ...scaleTargetRef } = referenceTo((await namespace.get('ParallelCluster', 'shop'))!);
  const body = { metadata: { name: 'shop' }, spec: { scaleTargetRef, minReplicas: 3, maxReplicas: 3 } };
  const api = kubeConfig().makeApiClient(AutoscalingV2Api);
  await api.createNamespacedHorizontalPodAutoscaler({ namespace: namespace.name, body });
  await expectEngines(3);
  await api.deleteNamespacedHorizontalPodAutoscaler({ namespace: namespace.name, name: 'shop' });
});

test('engines still scale while a Secret is missing, or a parameter is wrong', async () => {
  await namespace.changeSpec('shop', { tls: { secretName: 'absent' }, engine: { replicas: 2 } });
  await reconciled('shop', 'SecretMissing');
  await expectEngines(2);
  await namespace.changeSpec('shop', { tls: null, parameters: { pdq_priority: 900 }, engine: { replicas: 1 } });
  await reconciled('shop', 'InvalidSpec');
  await expectEngines(1);
});

test("a broken cluster holds up no other, and another's object is left alone", async () => {
  const foreign = { metadata: { name: 'clash-online' }, spec: { ports: [{ port: 80 }] } };
  const created = await namespace.client.create(namespace.at('Service', 'clash-online'), foreign);
  await namespace.createCluster('clash', UNSCHEDULED_CLUSTER);
  await reconciled('clash', 'NameTaken');
  await namespace.changeSpec('shop', { parameters: null });
  await reconciled('shop');
  expect(await namespace.get('Service', 'clash-online')).toEqual(created);
  await remove('clash');
});

test('deletion leaves only the volume, which a new cluster of that name takes up', async () => {
  const claim = async () => (await namespace.get('PersistentVolumeClaim', 'shop-store'))!.metadata!.uid;
  const kept = await claim();
  await remove('shop');
  await eventually(async () => expect(await namespace.objectsOf('shop')).toEqual(['PersistentVolumeClaim shop-store']));

  const volume = { ...SHOP.store.volume, whenDeleted: 'Delete' } as const;
  await namespace.createCluster('shop', { ...SHOP, store: { ...SHOP.store, volume } });
  await reconciled('shop');
  expect(await claim()).toBe(kept);
  await remove('shop');
  await eventually(async () => expect(await namespace.objectsOf('shop')).toEqual([]));
});
