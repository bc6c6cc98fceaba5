/** Real pods before a MariaDB, which is also the judge of every answer. */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Connection, createConnection } from 'mysql2/promise';
import { generateTpch } from '../../cli/tpch/generate.js';
import { tpchQuery } from '../../cli/tpch/queries.js';
import type { Objects } from '../../operator/kube/kinds.js';
import { COMPONENT_LABEL } from '../../operator/resources/naming.js';
import { type Answer, answerOf, comparableAnswerOf } from '../support/answers.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { loadGeneratedTpch } from '../support/tpch.js';
import { createNamespace, eventually, Namespace, report, SMALL_CLUSTER } from './support/cluster.js';
import { type Gateway, openGateway } from './support/gateway.js';
import { OPERATOR_NAMESPACE, run, target } from './support/target.js';

const SCALE = 0.02;
const QUERY = tpchQuery(1, { scale: SCALE });
const ACCOUNT = { user: 'shop', password: 'p@ss/w:rd#$(1)' };
const namespace = new Namespace('myriad-test-queries');
let mariadb: Mariadb;
let gateway: Gateway;
let expected: Answer;

async function connected<T>(endpoint: 'online' | 'offline', use: (client: Connection) => Promise<T>): Promise<T> {
  const port = gateway.ports[endpoint === 'online' ? 0 : 1];
  const login = { host: '127.0.0.1', port, database: 'tpch', connectTimeout: 120_000, ...ACCOUNT };
  const client = await createConnection(login);
  return use(client).finally(() => client.end());
}

const expectExactAnswer = async (client: Connection) =>
  expect(await comparableAnswerOf(client, QUERY)).toEqual(expected);

/** Repeats `ask` for as long as `meanwhile` takes. It may never fail. */
async function during(meanwhile: Promise<unknown>, ask: () => Promise<void>): Promise<void> {
  let isOver = false;
  const asking = async () => {
    do await ask();
    while (!isOver);
  };
  await Promise.all([asking(), meanwhile.finally(() => (isOver = true))]);
}

/** Gives when the engines' Deployment first had that many replicas, once it has had them. */
async function timeOfReplicas(count: number): Promise<() => Promise<number>> {
  const stop = new AbortController();
  let at = NaN;
  const onChange = ({ metadata, spec }: Objects['Deployment']) => {
    if (metadata!.name !== 'shop-engine' || spec!.replicas !== count) return;
    at = performance.now();
    stop.abort();
  };
  await namespace.follow('Deployment', onChange, stop.signal);
  return () => eventually(() => (expect(at).not.toBeNaN(), at)).finally(() => stop.abort());
}

const autoscale = (autoscaling: object) => namespace.changeSpec('shop', { autoscaling });
const status = async () => (await namespace.get('ParallelCluster', 'shop'))!.status!;

function expectEngines(count: number, reason: string): Promise<void> {
  return eventually(async () => {
    expect((await status()).engines).toMatchObject({ desired: count, ready: count, reason });
    expect(await namespace.pods('engine')).toHaveLength(count);
  });
}

beforeAll(async () => {
  mariadb = await startMariadb();
  const { testbed, host } = target();
  if (testbed) await run(testbed, 'expose', String(mariadb.port));
  const root = await mariadb.connect();
  const directory = await mkdtemp(join(tmpdir(), 'myriad-kube-'));
  generateTpch({ scale: SCALE, directory });
  await loadGeneratedTpch(root, 'tpch', directory).finally(() => rm(directory, { recursive: true }));
  await root.query("CREATE USER ?@'%' IDENTIFIED BY ?", [ACCOUNT.user, ACCOUNT.password]);
  await root.query("GRANT ALL ON *.* TO ?@'%'", [ACCOUNT.user]);
  expected = await comparableAnswerOf(root, QUERY);

  await createNamespace(namespace.name);
  await namespace.putSecret('mysql', { username: ACCOUNT.user, password: ACCOUNT.password });
  // With these, an answer can only have come from the engines.
  const parameters = {
    force_parallel_mode: 'ON',
    parallel_fallback: 'OFF',
    parallel_workers_policy: 'MULTI_NODES',
    pq_max_queuing_time: 300_000,
  };
  await namespace.createCluster('shop', {
    ...SMALL_CLUSTER,
    source: { host, port: mariadb.port, secretName: 'mysql', databases: ['tpch'] },
    endpoints: [{ name: 'online' }, { name: 'offline', workload: 'offline', mode: 'read-only', parameters }],
    autoscaling: { minReplicas: 2, maxReplicas: 2, scaleInAfterSeconds: 5 },
  });
  gateway = await openGateway(namespace, ['shop-online', 'shop-offline']);
  await namespace.awaitCondition('shop', 'Ready', 'Running');
});

afterAll(async () => {
  await gateway?.stop();
  await mariadb?.stop();
});

test('both Services give the exact answer, also from two engine pods together', async () => {
  await expectEngines(2, 'the floor');
  // A Service is routed a moment after its pod is ready.
  for (const endpoint of ['online', 'offline'] as const)
    await eventually(() => connected(endpoint, (client) => client.ping()));
  await connected('online', expectExactAnswer);
  // A leader that is short of CPU may finish before its peer joins.
  await connected('offline', async (client) => {
    for (let tries = 0, nodes; nodes !== '2'; tries++) {
      expect(tries).toBeLessThan(100);
      await expectExactAnswer(client);
      nodes = (await answerOf(client, "SHOW SESSION STATUS LIKE 'Last_query_nodes'")).rows[0]![1];
    }
  });
});

test('the alerts and the dashboard use only metrics that the pods serve', async () => {
  const served: string[] = [];
  for (const each of [namespace, new Namespace(OPERATOR_NAMESPACE)]) {
    const pods = await each.list('Pod', `${COMPONENT_LABEL} in (operator, store, proxy, engine)`);
    for (const { metadata } of pods.filter(({ metadata }) => !metadata!.deletionTimestamp)) {
      served.push(...(await each.metrics(metadata!.name!)).match(/(?<=^# TYPE )\w+/gm)!);
    }
  }
  for (const file of ['alerts.yaml', 'dashboard.json']) {
    const used = (await readFile(`charts/myriad/files/${file}`, 'utf8')).match(/myriad_\w+/g)!;
    expect(used.filter((name) => !served.includes(name))).toEqual([]);
  }
});

test("the status shows the mirror's progress", async () => {
  await eventually(async () => expect((await status()).mirror).toMatchObject({ tables: 8, readyTables: 8 }));
});

test('idle engines go to zero, and a query wakes one', async () => {
  await autoscale({ minReplicas: 0 });
  await expectEngines(0, 'no demand');
  // So that the engine stays for the next test, however slow the machine.
  await autoscale({ scaleInAfterSeconds: 3600 });
  await namespace.awaitCondition('shop', 'Reconciled', 'Applied');
  const woken = await timeOfReplicas(1);
  await connected('offline', async (client) => {
    const asked = performance.now();
    await expectExactAnswer(client);
    report('at zero engines, a query was answered', asked);
    report('at zero engines, a query changed the replicas', asked, await woken());
  });
});

test('load adds an engine, and no query fails when the less useful one is removed', async () => {
  await autoscale({ queriesPerEngine: 1, maxReplicas: 1 });
  await expectEngines(1, 'the ceiling');
  const scaledOut = await timeOfReplicas(2);
  await autoscale({ maxReplicas: 2 });
  await namespace.awaitCondition('shop', 'Reconciled', 'Applied');

  const started = performance.now();
  const scaled = (async () => {
    report('four clients changed the replicas', started, await scaledOut());
    // Pods are ranked only if the store answers in time, so a busy machine may need another round.
    await eventually(async () => {
      for (const maxReplicas of [2, 1]) {
        await autoscale({ maxReplicas });
        await expectEngines(maxReplicas, 'the ceiling');
      }
      const annotations = { 'controller.kubernetes.io/pod-deletion-cost': '1' };
      expect(await namespace.pods('engine')).toMatchObject([{ metadata: { annotations } }]);
    });
  })();
  const client = () => connected('offline', (each) => during(scaled, () => expectExactAnswer(each)));
  await Promise.all(Array.from({ length: 4 }, client));
});

test('no query fails through a rolling update', async () => {
  const podAnnotations = { rolled: 'once' };
  await namespace.changeSpec('shop', { engine: { podAnnotations }, proxy: { podAnnotations } });
  const rolled = eventually(async () => {
    for (const role of ['engine', 'proxy']) {
      expect(await namespace.pods(role)).toMatchObject([{ metadata: { annotations: podAnnotations } }]);
    }
  });
  await during(rolled, () => connected('offline', expectExactAnswer));
});

test('an open window raises the engines, with no write to the spec', async () => {
  const clock = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
  await autoscale({ windows: [{ name: 'off-peak', start: clock(-1), end: clock(1), minReplicas: 2, maxReplicas: 3 }] });
  const { metadata } = (await namespace.get('ParallelCluster', 'shop'))!;
  await expectEngines(2, 'the floor of window off-peak');
  expect((await namespace.get('ParallelCluster', 'shop'))!.metadata.generation).toBe(metadata.generation);
  expect(await namespace.list('Event')).toContainEqual(expect.objectContaining({ reason: 'Scaled' }));
});

test('no container ever restarted, and deletion removes every pod', async () => {
  const pods = () => namespace.list('Pod', 'app.kubernetes.io/instance=shop');
  expect((await pods()).filter((pod) => pod.status!.containerStatuses![0]!.restartCount > 0)).toEqual([]);
  await namespace.client.delete(namespace.at('ParallelCluster', 'shop'));
  await eventually(async () => expect((await pods()).map(({ metadata }) => metadata!.name)).toEqual([]));
});
