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

/** It reconnects until `closed` is aborted. Meanwhile commands fail at once, so that no query waits for Redis. */
export function connectToRedis({ redis }: ClusterAccess, closed: AbortSignal, options: RedisOptions = {}): Redis {
  const retryStrategy = (): number | null => (closed.aborted ? null : RECONNECT_MS);
  const defaults = { enableOfflineQueue: false, maxRetriesPerRequest: 0, disconnectTimeout: 0, retryStrategy };
  return endWith(closed, new Redis(redis, { ...defaults, ...options }));
}

/** BullMQ makes copies of a connection, and can reopen one after it was closed during an outage. */
function endWith(closed: AbortSignal, connection: Redis): Redis {
  const duplicate = connection.duplicate.bind(connection);
  closed.addEventListener('abort', () => connection.disconnect());
  connection.on('connect', () => closed.aborted && connection.disconnect());
  // The resource view reports an outage, once for the whole process.
  connection.on('error', () => undefined);
  return Object.assign(connection, {
    duplicate: (options?: RedisOptions) => endWith(closed, duplicate(options as never) as Redis),
  });
}
