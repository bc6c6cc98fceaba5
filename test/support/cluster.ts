import { freePort } from './ports.js';
import { type Child, type Role, startChild, startRole } from './role.js';

export const CLUSTER_SECRET = 'test-cluster-secret';
export const CLUSTER_ENV = { MYRIAD_CLUSTER_SECRET: CLUSTER_SECRET };

export interface Redis extends Child {
  readonly port: number;
  readonly url: string;
}

/** A Redis on loopback that keeps nothing on disk. */
export async function startRedis(port?: number): Promise<Redis> {
  port ??= await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const server = startChild('redis-server', args, 'Ready to accept connections');
  await server.ready;
  return { ...server, port, url: `redis://127.0.0.1:${port}` };
}

export const httpUrlOf = (role: Role): string => `http://127.0.0.1:${role.portOf('HTTP')}`;

/** `myriad engine` with one worker, unless `flags` say otherwise. Await its `ready`. */
export function startEngineNode(storeUrl: string, redisUrl: string, ...flags: string[]): Role {
  return startRole(['engine', `--store=${storeUrl}`, `--redis=${redisUrl}`, '--workers=1', ...flags], CLUSTER_ENV);
}
