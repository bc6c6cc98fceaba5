import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll } from '@jest/globals';
import { Redis as RedisClient } from 'ioredis';
import { type Connection, createConnection } from 'mysql2/promise';
import { fileBeside } from '../engine/world.js';
import {
  CLUSTER_ENV,
  httpUrlOf,
  metricOf,
  type Redis,
  startEngineNode,
  startRedis,
  until,
} from '../support/cluster.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Role, startRole } from '../support/role.js';
import { createAndUse, ENGINE_ONLY } from '../support/tpch.js';

const DATABASE = 'world';

/** A source with the engine tests' tables, and a Redis, a store and a proxy before it, each a process of its own. */
export class Cluster {
  mariadb!: Mariadb;
  source!: Connection;
  redis!: Redis;
  store!: Role;
  proxy!: Role;
  readonly engines = new Set<Role>();
  private directory!: string;
  private readonly connections: Connection[] = [];

  /** It runs for the tests of one file. `more` makes further databases. */
  constructor(more: Record<string, (source: Connection) => Promise<unknown>> = {}) {
    beforeAll(async () => {
      this.directory = await mkdtemp(join(tmpdir(), 'myriad-cluster-'));
      [this.mariadb, this.redis] = await Promise.all([
        startMariadb({ args: ['--group-concat-max-len=1000'] }),
        startRedis(),
      ]);
      this.source = await this.mariadb.connect({ multipleStatements: true });
      for (const make of Object.values(more)) await make(this.source);
      await createAndUse(this.source, DATABASE);
      await this.source.query(fileBeside('tables.sql'));
      const common = [`--source=${this.mariadb.url}`, `--redis=${this.redis.url}`, '--http-port=0'];
      this.store = startRole(
        ['store', `--data=${this.directory}`, `--databases=${[DATABASE, ...Object.keys(more)].join()}`, ...common],
        CLUSTER_ENV,
      );
      await this.store.ready;
      this.proxy = startRole(
        ['proxy', `--store=${httpUrlOf(this.store)}`, '--port=0', '--offline-port=0', ...common],
        CLUSTER_ENV,
      );
      await this.proxy.ready;
    });
    afterAll(async () => {
      for (const connection of this.connections) connection.destroy();
      await Promise.all(
        [...this.engines, this.proxy, this.store, this.redis].map(async (child) => child?.stop('SIGKILL')),
      );
      await this.mariadb.stop();
      await rm(this.directory, { recursive: true });
    });
  }

  startEngine(...flags: string[]): Role {
    const engine = startEngineNode(httpUrlOf(this.store), this.redis.url, '--memory=1GiB', ...flags);
    this.engines.add(engine);
    void engine.exited.then(() => this.engines.delete(engine));
    return engine;
  }

  /** Starts or stops engines until there are this many, and waits until they and the proxy know it. */
  async scaleTo(count: number): Promise<Role[]> {
    await Promise.all([...this.engines].slice(count).map((engine) => engine.stop()));
    await sleep(0);
    while (this.engines.size < count) this.startEngine();
    const engines = [...this.engines];
    await Promise.all(engines.map(({ ready }) => ready));
    for (const role of [this.proxy, ...engines]) {
      await until(
        async () =>
          (await metricOf(role, 'myriad_cluster_nodes')) === count &&
          (await metricOf(role, 'myriad_cluster_view_current')) === 1,
      );
    }
    return engines;
  }

  /** A query that the engines do not answer is an error on it. */
  async connect(policy = 'MULTI_NODES', endpoint = 'online'): Promise<Connection> {
    const port = this.proxy.portOf(endpoint);
    const connection = await createConnection({ host: '127.0.0.1', port, user: 'root', database: DATABASE });
    this.connections.push(connection);
    await connection.query(`${ENGINE_ONLY}, pq_max_queuing_time = 60000, parallel_workers_policy = ${policy}`);
    return connection;
  }

  /** The keys in Redis that belong to a job rather than to a queue. */
  async jobKeys(): Promise<string[]> {
    const redis = new RedisClient(this.redis.url);
    const keys = await redis.keys('*').finally(() => redis.disconnect());
    return keys.filter((key) => /[\da-f]{8}-[\da-f]{4}/.test(key));
  }

  /** Of all engines together. */
  async total(metric: string): Promise<number> {
    const values = await Promise.all([...this.engines].map((engine) => metricOf(engine, metric)));
    return values.reduce((sum, value) => sum + value, 0);
  }
}
