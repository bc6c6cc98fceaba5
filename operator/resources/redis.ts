import { type Blueprint, type Manifest, REDIS_PORT } from './naming.js';
import { credentialFile, podTemplate } from './pod.js';
import { deployment, service } from './workload.js';

export function redisObjects(blueprint: Blueprint): Manifest[] {
  const { cluster, spec, installation } = blueprint;
  if (spec.redis.secretName) return [];
  const container = {
    image: installation.redisImage,
    command: ['redis-server', '/etc/redis/redis.conf'],
    ports: [{ name: 'redis', containerPort: REDIS_PORT }],
    readinessProbe: { tcpSocket: { port: 'redis' }, periodSeconds: 2 },
  };
  const mounts = { '/etc/redis': { name: 'config', secret: credentialFile(blueprint, 'redis.conf') } };
  return [
    service(cluster, 'redis', 'redis', { ports: [{ name: 'redis', port: REDIS_PORT }] }),
    deployment(cluster, 'redis', 1, podTemplate(blueprint, 'redis', { container, mounts })),
  ];
}
