import { createNamespace, Namespace } from './support/cluster.js';
import { run } from './support/target.js';

const namespace = new Namespace('myriad-test-validation');
const WINDOW = { name: 'night', start: '22:00', end: '06:00', maxReplicas: 2 };
const SOURCE = { host: 'db', secretName: 'absent', databases: ['shop'] };
const windows = (change: object) => ({ autoscaling: { windows: [{ ...WINDOW, ...change }] } });

beforeAll(() => createNamespace(namespace.name));
afterAll(() => namespace.client.delete(namespace.at('ParallelCluster', 'existing')));

test.each<[object, string]>([
  [{ autoscaling: { minReplicas: 5 } }, 'minReplicas must not exceed maxReplicas'],
  [windows({ minReplicas: 3 }), 'minReplicas must not exceed maxReplicas'],
  [windows({ end: '22:00' }), 'start must differ from end'],
  [windows({ start: '25:00' }), 'should match'],
  [windows({ timeZone: 'Europe/Atlantis' }), 'must be an IANA time zone'],
  [windows({ days: ['Someday'] }), 'Unsupported value'],
  [{ endpoints: [{ name: 'a' }, { name: 'a' }] }, 'Duplicate value'],
  [{ endpoints: [{ name: 'store' }] }, 'the names store and redis are taken'],
  [{ endpoints: [{ name: 'a', requireTls: true }] }, 'requireTls needs tls.secretName'],
  [{ source: SOURCE, endpoints: [{ name: 'a', mode: 'read-only', replicas: ['b'] }] }, 'among source.replicas'],
  [{ source: { ...SOURCE, host: 'user@db' } }, 'should match'],
  [{ parameters: { max_speed: 1 } }, 'must be a parallel variable'],
  [{ store: { volume: { size: 'large' } } }, 'should match'],
])('the API server refuses %j', async (spec, complaint) => {
  await expect(namespace.createCluster('refused', spec)).rejects.toThrow(complaint);
});

test('it refuses names that no Service could have', async () => {
  await expect(namespace.createCluster('a.b', {})).rejects.toThrow('no dots');
  await expect(namespace.createCluster('a'.repeat(41), {})).rejects.toThrow('Too long');
});

test('it refuses changes that would lose data', async () => {
  await namespace.createCluster('existing', { source: SOURCE });
  const change = (spec: object) => expect(namespace.changeSpec('existing', spec)).rejects;
  await change({ source: null }).toThrow('a source cannot be added or removed');
  await change({ store: { volume: { size: '1Gi' } } }).toThrow('size cannot shrink');
  await change({ store: { volume: { storageClassName: 'other' } } }).toThrow('storageClassName cannot change');
});

test('it accepts the examples', async () => {
  const said = await run('kubectl', 'create', '--namespace=default', '--dry-run=server', '--filename=examples');
  expect(said.match(/^parallelcluster.* created/gm)).toHaveLength(3);
});
