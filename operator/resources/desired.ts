import { credentialsSecret } from './credentials.js';
import { engineObjects } from './engine.js';
import type { Blueprint, Manifest } from './naming.js';
import { networkPolicies } from './network-policies.js';
import { proxyObjects } from './proxy.js';
import { redisObjects } from './redis.js';
import { storeObjects } from './store.js';

/** Everything that a cluster should have, with what pods need before the pods. */
export function desiredObjects(blueprint: Blueprint): Manifest[] {
  const parts = [networkPolicies, redisObjects, storeObjects, engineObjects, proxyObjects];
  return [credentialsSecret(blueprint), ...parts.flatMap((objectsOf) => objectsOf(blueprint))];
}
