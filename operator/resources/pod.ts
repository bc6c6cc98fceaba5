import { createHmac } from 'node:crypto';
import type { V1Container, V1EnvVar, V1PodTemplateSpec, V1SecretVolumeSource, V1Volume } from '@kubernetes/client-node';
import { CREDENTIALS } from './credentials.js';
import { type Blueprint, hostOf, HTTP_PORT, labelsOf, nameOf, type Role } from './naming.js';

/** Volumes, by the path at which they are mounted. */
export type Mounts = Record<string, V1Volume>;

export interface PodContent {
  readonly container: Omit<V1Container, 'name'>;
  readonly mounts: Mounts;
  readonly drainSeconds?: number;
}

const USER = 1000;
/** Time to exit, after draining. */
const EXIT_SECONDS = 15;
export const SOURCE_CA_FILE = '/etc/myriad/source/source-ca.crt';

/** A pod that meets the `restricted` Pod Security level. */
export function podTemplate(blueprint: Blueprint, role: Role, content: PodContent): V1PodTemplateSpec {
  const { cluster, spec, installation } = blueprint;
  const { resources, nodeSelector, tolerations, affinity, priorityClassName, podAnnotations } = spec[role];
  const labels = labelsOf(cluster, role);
  const container: V1Container = {
    name: role,
    ...content.container,
    resources: { requests: asText(resources.requests), limits: asText(resources.limits) },
    volumeMounts: Object.entries(content.mounts).map(([mountPath, { name }]) => ({ name, mountPath })),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
  return {
    metadata: { labels, annotations: { ...podAnnotations, 'myriad.dev/credentials': fingerprint(blueprint, content) } },
    spec: {
      containers: [container],
      volumes: Object.values(content.mounts),
      nodeSelector,
      tolerations,
      affinity,
      priorityClassName,
      imagePullSecrets: (spec.imagePullSecrets ?? installation.imagePullSecrets).map((name) => ({ name })),
      terminationGracePeriodSeconds: (content.drainSeconds ?? 0) + EXIT_SECONDS,
      automountServiceAccountToken: false,
      // A Service called myriad would otherwise set MYRIAD_PORT.
      enableServiceLinks: false,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: USER,
        runAsGroup: USER,
        fsGroup: USER,
        fsGroupChangePolicy: 'OnRootMismatch',
        seccompProfile: { type: 'RuntimeDefault' },
      },
    },
  };
}

/** Runs one of Myriad's own roles. `flags` become its arguments; `secrets` maps variables to keys of the credentials. */
export function myriadContainer(
  { cluster, spec, installation }: Blueprint,
  role: Exclude<Role, 'redis'>,
  flags: Record<string, string | number | undefined>,
  secrets: Record<string, string> = {},
): Omit<V1Container, 'name'> & { env: V1EnvVar[] } {
  const store = role === 'store' ? undefined : `http://${hostOf(cluster, 'store')}:${HTTP_PORT}`;
  const allFlags = Object.entries({ host: '0.0.0.0', 'http-port': HTTP_PORT, store, ...flags });
  const allSecrets = Object.entries({ MYRIAD_CLUSTER_SECRET: 'cluster-secret', MYRIAD_REDIS: 'redis-url', ...secrets });
  const probe = (path: string) => ({ httpGet: { path, port: 'http' }, timeoutSeconds: 5 });
  return {
    image: spec.image ?? installation.image,
    command: ['node', '/app/dist/cli/main.js', role],
    // The kubelet would replace $(NAME) with that variable, and $$ with $.
    args: allFlags.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`.split('$').join('$$'))),
    env: allSecrets.map(([name, key]) => ({
      name,
      valueFrom: { secretKeyRef: { name: nameOf(cluster, CREDENTIALS), key } },
    })),
    ports: [{ name: 'http', containerPort: HTTP_PORT }],
    readinessProbe: { ...probe('/readyz'), periodSeconds: 1 },
    livenessProbe: { ...probe('/healthz'), periodSeconds: 10, failureThreshold: 12 },
  };
}

export function credentialFile({ cluster }: Blueprint, key: string): V1SecretVolumeSource {
  return { secretName: nameOf(cluster, CREDENTIALS), items: [{ key, path: key }] };
}

export function sourceCaMount(blueprint: Blueprint): Mounts {
  if (!blueprint.spec.source?.tls?.caSecretName) return {};
  return { '/etc/myriad/source': { name: 'source-ca', secret: credentialFile(blueprint, 'source-ca.crt') } };
}

export function scratch(sizeLimit?: string): Mounts {
  return { '/tmp': { name: 'scratch', emptyDir: { sizeLimit } } };
}

/** Changes when a credential that the pod reads does, which replaces the pod. Keyed, so that it gives none away. */
function fingerprint({ credentials }: Blueprint, { container, mounts }: PodContent): string {
  const keys = [
    ...(container.env ?? []).flatMap(({ valueFrom }) => valueFrom?.secretKeyRef?.key ?? []),
    ...Object.values(mounts).flatMap(({ secret }) => secret?.items?.map(({ key }) => key) ?? []),
  ];
  const values = JSON.stringify(keys.map((key) => credentials[key]));
  return createHmac('sha256', credentials['cluster-secret']!).update(values).digest('hex').slice(0, 16);
}

function asText(amounts: Record<string, string | number> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, String(amount)]));
}
