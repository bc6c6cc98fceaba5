import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLUSTER_ENV, counter, httpUrlOf, metricOf, startEngineNode, startRedis, until } from './cluster.js';
import type { Role } from './role.js';

export interface ExtraNodes {
  /** What `myriad serve` needs to lead them. */
  readonly env: NodeJS.ProcessEnv;
  join(server: Role): Promise<void>;
  /** Throws if the server ran a query again, since its answering alone would hide a fault of the exchanges. */
  stop(): Promise<void>;
}

/** Engine nodes that take part in every query of a `myriad serve`. */
export async function startExtraNodes(count: number): Promise<ExtraNodes> {
  const redis = await startRedis();
  const directory = await mkdtemp(join(tmpdir(), 'myriad-nodes-'));
  const config = join(directory, 'config.yaml');
  await writeFile(config, 'parameters:\n  parallel_workers_policy: MULTI_NODES\n');
  let leader: Role | undefined;
  let engines: Role[] = [];
  return {
    env: { ...CLUSTER_ENV, MYRIAD_REDIS: redis.url, MYRIAD_CONFIG: config },
    async join(server) {
      leader = server;
      engines = Array.from({ length: count }, () => startEngineNode(httpUrlOf(server), redis.url));
      await Promise.all(engines.map(({ ready }) => ready));
      await until(async () => (await metricOf(server, 'myriad_cluster_nodes')) === count + 1);
    },
    async stop() {
      // A test may have killed the server.
      const restarts = leader && (await metricOf(leader, counter('PQ_query_restarts')).catch(() => 0));
      await Promise.all([...engines, redis].map((child) => child.stop('SIGKILL')));
      await rm(directory, { recursive: true, force: true });
      const logs = [leader, ...engines].map((role) => role?.log());
      if (restarts) throw new Error(`${restarts} queries were run again:\n${logs.join('\n')}`);
    },
  };
}
