import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { Redis } from 'ioredis';
import type { Connection } from 'mysql2/promise';
import { fileBeside } from '../engine/world.js';
import { LocalCluster } from '../support/local-cluster.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { createAndUse } from '../support/tpch.js';

/** A cluster before a source with the engine tests' tables, for the tests of one file. */
export class Cluster extends LocalCluster {
  source!: Connection;

  /** `more` makes further databases. */
  constructor(more: Record<string, (source: Connection) => Promise<unknown>> = {}) {
    super();
    let mariadb: Mariadb;
    let dataDirectory: string;
    beforeAll(async () => {
      dataDirectory = await mkdtemp(join(tmpdir(), 'myriad-cluster-'));
      mariadb = await startMariadb({ args: ['--group-concat-max-len=1000'] });
      this.source = await mariadb.connect({ multipleStatements: true });
      for (const make of Object.values(more)) await make(this.source);
      await createAndUse(this.source, 'world');
      await this.source.query(fileBeside('tables.sql'));
      const databases = ['world', ...Object.keys(more)];
      await this.start({ dataDirectory, databases, source: mariadb.url, engineFlags: ['--memory=1GiB'] });
    });
    afterAll(async () => {
      await this.stop();
      await mariadb.stop();
      await rm(dataDirectory, { recursive: true });
    });
  }

  /** The keys in Redis that belong to a job rather than to a queue. */
  async jobKeys(): Promise<string[]> {
    const redis = new Redis(this.redis.url);
    const keys = await redis.keys('*').finally(() => redis.disconnect());
    return keys.filter((key) => /[\da-f]{8}-[\da-f]{4}/.test(key));
  }
}
