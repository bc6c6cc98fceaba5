/** The one Secret that a cluster's pods read. It has generated passwords, and URLs made from the user's Secrets. */
import { randomBytes } from 'node:crypto';
import type { V1Secret } from '@kubernetes/client-node';
import type { ParallelCluster } from '../api/parallel-cluster.js';
import type { Source } from '../api/source.js';
import type { Spec } from '../api/spec.js';
import { type Blueprint, hostOf, type Manifest, metadataOf, REDIS_PORT, type SecretValues } from './naming.js';

export const CREDENTIALS = 'myriad';

/** The user's Secrets that a spec names, with the keys that each must have. */
export function secretsNamedBy({ source, redis, tls }: Spec): { name: string; keys: string[] }[] {
  return [
    { name: source?.secretName, keys: ['username', 'password'] },
    { name: source?.tls?.caSecretName, keys: ['ca.crt'] },
    { name: redis.secretName, keys: ['url'] },
    { name: tls?.secretName, keys: ['tls.crt', 'tls.key'] },
  ].flatMap(({ name, keys }) => (name ? [{ name, keys }] : []));
}

/** A generated value is kept once it exists, so a user may set it, or remove it to get a new one. */
export function credentialsOf(
  cluster: ParallelCluster,
  { source, redis }: Spec,
  named: ReadonlyMap<string, SecretValues>,
  existing: SecretValues,
): SecretValues {
  const values: Record<string, string> = {};
  const generate = (key: string): string => (values[key] = existing[key] || randomBytes(24).toString('hex'));
  generate('cluster-secret');
  if (source) values['source-url'] = sourceUrl(source, named.get(source.secretName)!);
  else generate('root-password');
  if (source?.tls?.caSecretName) values['source-ca.crt'] = named.get(source.tls.caSecretName)!['ca.crt']!;
  if (redis.secretName) return { ...values, 'redis-url': named.get(redis.secretName)!.url!.trim() };

  const password = generate('redis-password');
  const escaped = Buffer.from(password)
    .toString('hex')
    .replaceAll(/../g, String.raw`\x$&`);
  values['redis-url'] = `redis://:${encodeURIComponent(password)}@${hostOf(cluster, 'redis')}:${REDIS_PORT}`;
  values['redis.conf'] = `requirepass "${escaped}"\nsave ""\nmaxmemory-policy noeviction\n`;
  return values;
}

function sourceUrl({ host, port, tls }: Source, { username = '', password = '' }: SecretValues): string {
  const query = tls ? `?${new URLSearchParams({ ssl: JSON.stringify({ verifyIdentity: true }) })}` : '';
  return `mysql://${encodeURIComponent(username)}:${encodeURIComponent(password)}@${host}:${port}${query}`;
}

export function credentialsSecret({ cluster, credentials }: Blueprint): Manifest<'Secret'> {
  const data = recode(credentials, 'utf8', 'base64');
  return { kind: 'Secret', metadata: metadataOf(cluster, CREDENTIALS), data };
}

export function valuesOf(secret: V1Secret | undefined): SecretValues {
  return recode(secret?.data ?? {}, 'base64', 'utf8');
}

function recode(values: SecretValues, from: BufferEncoding, to: BufferEncoding): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Buffer.from(value, from).toString(to)]));
}
