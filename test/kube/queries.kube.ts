/** Real pods before a MariaDB, which is also the judge of every answer. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { generateTpch } from '../../cli/tpch/generate.js';
import { tpchQuery } from '../../cli/tpch/queries.js';
import { type Answer, comparableAnswerOf } from '../support/answers.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { loadGeneratedTpch } from '../support/tpch.js';
import { createNamespace, eventually, Namespace, report, SMALL_CLUSTER } from './support/cluster.js';
import { type Gateway, openGateway } from './support/gateway.js';
import { run, target } from './support/target.js';

const SCALE = 0.02;
const QUERY = tpchQuery(1, { scale: SCALE });
const ACCOUNT = { user: 'shop', password: 'p@ss/w:rd#$(1)' };
const namespace = new Namespace('myriad-test-queries');
let mariadb: Mariadb;
let gateway: Gateway;
let expected: Answer;

async function ask(endpoint: 'online' | 'offline'): Promise<Answer> {
  const port = gateway.ports[endpoint === 'online' ? 0 : 1];
  const connection = await createConnection({ host: '127.0.0.1', port, database: 'tpch', ...ACCOUNT });
  return comparableAnswerOf(connection, QUERY).finally(() => connection.end());
}

/** Runs queries from several clients for as long as `meanwhile` takes. None may fail. */
async function expectExactAnswersDuring(clients: number, meanwhile: () => Promise<unknown>): Promise<void> {
  let isOver = false;
  const client = async () => {
    do expect(await ask('offline')).toEqual(expected);
    while (!isOver);
  };
  await Promise.all([...Array.from({ length: clients }, client), meanwhile().finally(() => (isOver = true))]);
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
  const parameters = { force_parallel_mode: 'ON', parallel_fallback: 'OFF', parallel_workers_policy: 'MULTI_NODES' };
  await namespace.createCluster('shop', {
    ...SMALL_CLUSTER,
    source: { host, port: mariadb.port, secretName: 'mysql', databases: ['tpch'] },
    endpoints: [{ name: 'online' }, { name: 'offline', workload: 'offline', mode: 'read-only', parameters }],
    autoscaling: { minReplicas: 2, maxReplicas: 2, scaleInAfterSeconds: 5 },
  });
  gateway = await openGateway(namespace, ['shop-online', 'shop-offline']);
  await eventually(async () => expect(await namespace.condition('shop', 'Ready')).toMatchObject({ status: 'True' }));
});

afterAll(async () => {
  await gateway?.stop();
  await mariadb?.stop();
});

test('both Services give the exact answer, also from two engine pods together', async () => {
  await expectEngines(2, 'the floor');
  expect(await eventually(() => ask('online'))).toEqual(expected);
  const pods = (await namespace.pods('engine')).map(({ metadata }) => metadata!.name!);
  // A share is a part of a query that another pod leads.
  const sharesRun = () => Promise.all(pods.map((pod) => namespace.metric(pod, 'myriad_share_wait_seconds_count')));
  await expectExactAnswersDuring(1, () => eventually(async () => expect(await sharesRun()).not.toEqual([0, 0])));
});

test("the status shows the mirror's progress", async () => {
  await eventually(async () => expect((await status()).mirror).toMatchObject({ tables: 8, readyTables: 8 }), 20_000);
});

test('idle engines go to zero, and a query wakes one', async () => {
  await autoscale({ minReplicas: 0 });
  await expectEngines(0, 'no demand');
  const asked = Date.now();
  const woken = eventually(async () => {
    expect((await namespace.get('Deployment', 'shop-engine'))!.spec!.replicas).toBeGreaterThan(0);
    return Date.now() - asked;
  });
  const [answer, wokenMs] = await Promise.all([ask('offline'), woken]);
  expect(answer).toEqual(expected);
  report(`from zero, the replicas changed after ${wokenMs} ms and the answer came after ${Date.now() - asked} ms`);
});

test('load adds engines, and no query fails through a scale-in or a rolling update', async () => {
  await autoscale({ queriesPerEngine: 1, scaleInAfterSeconds: 60 });
  await expectExactAnswersDuring(3, async () => {
    await expectEngines(2, 'the ceiling');
    await autoscale({ maxReplicas: 1 });
    await expectEngines(1, 'the ceiling');

    const podAnnotations = { rolled: 'once' };
    await namespace.changeSpec('shop', { engine: { podAnnotations }, proxy: { podAnnotations } });
    await eventually(async () => {
      for (const role of ['engine', 'proxy']) {
        expect(await namespace.pods(role)).toMatchObject([{ metadata: { annotations: podAnnotations } }]);
      }
    });
  });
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
