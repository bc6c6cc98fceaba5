/** A hundred clusters at once. Their 400 pods would fit on no test machine, so converged means that every object exists. */
import { conditionOf, createNamespace, eventually, Namespace, report, UNSCHEDULED_CLUSTER } from './support/cluster.js';
import { signalDaemon } from './support/daemons.js';
import { target } from './support/target.js';

const FLEET_SIZE = 100;
const SENDERS = 4;
const namespace = new Namespace('myriad-test-fleet');
const names = Array.from({ length: FLEET_SIZE }, (_, index) => `fleet-${index}`);
const { testbed } = target();

beforeAll(async () => {
  await createNamespace(namespace.name);
  // Its work for 400 pods would take the cores that the testbed's API server and the operator share.
  if (testbed) await signalDaemon(testbed, 'kube-controller-manager', 'STOP');
});

test('a hundred clusters converge', async () => {
  const stop = new AbortController();
  const appliedAt = new Map<string, number>();
  await namespace.follow(
    'ParallelCluster',
    (cluster) => {
      const { name } = cluster.metadata;
      if (conditionOf(cluster, 'Reconciled')?.status !== 'True' || appliedAt.has(name)) return;
      appliedAt.set(name, performance.now());
    },
    stop.signal,
  );
  const started = performance.now();
  const unsent = names.values();
  const send = async () => {
    for (const name of unsent) await namespace.createCluster(name, UNSCHEDULED_CLUSTER);
  };
  try {
    await Promise.all(Array.from({ length: SENDERS }, send));
    await eventually(() => expect(appliedAt.size).toBe(FLEET_SIZE), 800_000);
  } finally {
    stop.abort();
  }
  report(`${FLEET_SIZE} clusters had all their objects`, started, Math.max(...appliedAt.values()));
  expect(await namespace.list('Deployment')).toHaveLength(3 * FLEET_SIZE);
});
