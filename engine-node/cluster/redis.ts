import { Redis, type RedisOptions } from 'ioredis';
import { signature } from '../../service/cluster-secret.js';

const RECONNECT_MS = 250;

export interface ClusterAccess {
  /** A `redis://` or `rediss://` URL. */
  readonly redis: string;
  readonly secret: string;
}

/** Clusters with different secrets can share a Redis without meeting. */
export function namespaceOf({ secret }: ClusterAccess): string {
  return `myriad:{${signature(secret, 'namespace').slice(0, 8)}}`;
}

/** It reconnects for ever. Meanwhile commands fail at once, so that no query waits for Redis. */
export function connectToRedis({ redis }: ClusterAccess, options: RedisOptions = {}): Redis {
  const defaults = { enableOfflineQueue: false, maxRetriesPerRequest: 0, retryStrategy: () => RECONNECT_MS };
  // The resource view reports an outage, once for the whole process.
  return new Redis(redis, { ...defaults, disconnectTimeout: 0, ...options }).on('error', () => undefined);
}
