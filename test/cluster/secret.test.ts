import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Redis as RedisClient } from 'ioredis';
import { namespaceOf } from '../../engine-node/cluster/redis.js';
import { seal } from '../../service/cluster-secret.js';
import { openLink } from '../../service/internal-api.js';
import { RELEASE } from '../../service/release.js';
import { httpUrlOf, metricOf, type Redis, startRedis, until } from '../support/cluster.js';
import { type Role, startRole } from '../support/role.js';

let directory: string;
let redis: Redis;
let server: Role;
let secret: string;

const startEngine = (env: NodeJS.ProcessEnv) =>
  startRole(['engine', `--store=${httpUrlOf(server)}`, `--redis=${redis.url}`, '--workers=1'], env);

beforeAll(async () => {
  directory = await mkdtemp(join(tmpdir(), 'myriad-secret-'));
  redis = await startRedis();
  const ports = ['--port=0', '--offline-port=0', '--http-port=0'];
  server = startRole(['serve', `--data=${directory}`, `--redis=${redis.url}`, '--workers=1', ...ports]);
  await server.ready;
  secret = (await readFile(join(directory, 'cluster-secret'), 'utf8')).trim();
});

afterAll(async () => {
  await server.stop();
  await redis.stop();
  await rm(directory, { recursive: true });
});

test('a generated secret is private, and lets an engine join myriad serve', async () => {
  expect((await stat(join(directory, 'cluster-secret'))).mode & 0o077).toBe(0);
  const engine = startEngine({ MYRIAD_CLUSTER_SECRET: secret });
  await until(async () => (await metricOf(server, 'myriad_cluster_nodes')) === 2);
  await engine.stop();
  expect(engine.log() + server.log()).not.toContain(secret);
});

test.each(['/store', '/query', '/share', '/demand', '/tables'])(
  '%s refuses a request without the secret',
  async (path) => {
    expect((await fetch(httpUrlOf(server) + path)).status).toBe(401);
    await expect(openLink('it', httpUrlOf(server), path, 'wrong')).rejects.toThrow('has another cluster secret');
  },
);

test.each([
  [{}, 'MYRIAD_CLUSTER_SECRET is required'],
  [{ MYRIAD_CLUSTER_SECRET: 'wrong' }, 'has another cluster secret'],
])('an engine with %j exits and says why', async (env, reason) => {
  const engine = startEngine(env);
  expect(await engine.exited).toBeGreaterThan(0);
  expect(engine.log()).toContain(reason);
});

test('of what is published in Redis, only a node with the secret and our release counts', async () => {
  await until(async () => (await metricOf(server, 'myriad_cluster_nodes')) === 1);
  const client = new RedisClient(redis.url);
  const publish = (text: string) => client.publish(`${namespaceOf({ redis: redis.url, secret })}:members`, text);
  const idle = { queued: 0, running: 0, longestWaitMs: 0 };
  const report = (id: string, release: string) => ({
    kind: 'report',
    member: {
      role: 'engine',
      id,
      release,
      url: httpUrlOf(server),
      load: {},
      workloads: { online: idle, offline: idle },
    },
  });
  for (const text of ['', 'a {', seal('wrong', report('a', RELEASE)), seal(secret, report('b', '0.0.1'))])
    await publish(text);
  await publish(seal(secret, report('c', RELEASE)));
  client.disconnect();
  let nodes = 1;
  await until(async () => (nodes = await metricOf(server, 'myriad_cluster_nodes')) > 1);
  expect(nodes).toBe(2);
});

test("the release is the package's version", async () => {
  expect(RELEASE).toBe(JSON.parse(await readFile(new URL('../../package.json', import.meta.url), 'utf8')).version);
});
