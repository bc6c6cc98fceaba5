import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createConnection } from 'mysql2/promise';
import { stringify } from 'yaml';
import type { SessionCalls } from '../../console/api.js';
import { eventually } from '../proxy/config-files.js';
import { newPath } from '../standalone/commands.js';
import { CLUSTER_ENV, httpUrlOf, startEngineNode, startRedis } from '../support/cluster.js';
import { type Child, type Role, startRole } from '../support/role.js';
import { logIn } from './client.js';

const children: Child[] = [];
let plain: Role;
let consoles: { plain: SessionCalls; managed: SessionCalls };

beforeAll(async () => {
  const redis = await startRedis();
  const common = [`--redis=${redis.url}`, '--http-port=0'];
  const store = startRole(['store', `--data=${newPath('data')}`, ...common], CLUSTER_ENV);
  children.push(redis, store);
  await store.ready;
  const flags = ['proxy', `--store=${httpUrlOf(store)}`, '--port=0', '--offline-port=0', ...common];
  const env = { ...CLUSTER_ENV, MYRIAD_PASSWORD: 'p' };
  plain = startRole(flags, env);
  const managed = startRole([...flags, '--managed-by=data/shop'], env);
  children.push(plain, managed);
  await Promise.all(children.map(({ ready }) => ready));
  const open = (proxy: Role) => logIn(proxy.portOf('HTTP'), 'root', 'p');
  consoles = { plain: await open(plain), managed: await open(managed) };
  // Only now, since the console must work while no engine is awake.
  await consoles.plain.databases();
  children.push(startEngineNode(httpUrlOf(store), redis.url));
});

afterAll(() => Promise.all(children.map((child) => child.stop('SIGKILL'))));

test("shows the nodes, and shows and cancels another proxy's query", async () => {
  const { managed } = consoles;
  await eventually(async () => (await managed.overview('2 hours')).history.at(-1)?.nodes === 1);
  const client = await createConnection({
    host: '127.0.0.1',
    port: plain.portOf('online'),
    user: 'root',
    password: 'p',
  });
  await client.query('CREATE DATABASE d');
  await client.query('CREATE TABLE d.t (n INT)');
  await client.query('INSERT INTO d.t VALUES ?', [Array.from({ length: 5000 }, (_, i) => [i])]);
  const sql = 'SELECT SUM(a.n * b.n % (c.n + 1)) FROM d.t a, d.t b, d.t c';
  const failure = client.query(sql).catch(({ errno }) => errno);

  const query = await eventually(async () => (await managed.queries()).running[0]);
  expect(query).toMatchObject({ sql, account: 'root@%', proxy: httpUrlOf(plain) });
  await eventually(async () => (await managed.overview('10 minutes')).now.running === 1);
  await managed.cancel(query);
  expect(await failure).toBe(1317);
  await client.end();
});

test('changes an endpoint on every proxy, but under the operator only gives the patch', async () => {
  const tuningsOn = async (calls: SessionCalls) => (await calls.endpoints()).map(({ tuning }) => tuning);
  const tuning = { endpoint: 'offline', parallel: false, degree: 3, policy: 'LOCAL' } as const;
  const before = await tuningsOn(consoles.managed);
  expect(await consoles.managed.tune(tuning)).toEqual({
    kind: 'patch',
    command: `kubectl --namespace data patch parallelcluster shop --type json --patch '[
  {"op":"test","path":"/spec/endpoints/1/name","value":"offline"},
  {"op":"add","path":"/spec/endpoints/1/parallel","value":false},
  {"op":"add","path":"/spec/endpoints/1/parameters","value":{"max_parallel_degree":3,"parallel_workers_policy":"LOCAL"}}
]'`,
  });
  expect(await tuningsOn(consoles.managed)).toEqual(before);

  await consoles.managed.run({ sql: "SELECT 'heard'", database: '' });
  await eventually(async () => JSON.stringify(await consoles.plain.queries()).includes('heard'));
  const parameters = { max_parallel_degree: 3, parallel_workers_policy: 'LOCAL' };
  const endpoints = [
    { name: 'online', port: 0 },
    { name: 'offline', port: 0, workload: 'offline', parallel: false, parameters },
  ];
  expect(await consoles.plain.tune(tuning)).toEqual({
    kind: 'applied',
    silentProxies: 0,
    setting: stringify({ endpoints }),
  });
  expect(await tuningsOn(consoles.managed)).toEqual([before[0], tuning]);
});
