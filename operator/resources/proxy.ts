import type { Endpoint } from '../api/endpoints.js';
import { type Blueprint, labelsOf, type Manifest, metadataOf, nameOf } from './naming.js';
import { type Mounts, myriadContainer, podTemplate, scratch, sourceCaMount } from './pod.js';
import { listeningPort, proxyConfig, TLS_DIRECTORY } from './proxy-config.js';
import { deployment, disruptionBudget, service } from './workload.js';

const CONFIG_DIRECTORY = '/etc/myriad/config';
const CONFIG_FILE = 'proxy.json';
/** A stopping pod keeps accepting for this long, while nodes and load balancers learn that it has left its Services. */
const DEREGISTER_SECONDS = 15;

export function proxyObjects(blueprint: Blueprint): Manifest[] {
  const { cluster, spec } = blueprint;
  const data = { [CONFIG_FILE]: JSON.stringify(proxyConfig(spec), null, 2) };
  return [
    { kind: 'ConfigMap', metadata: metadataOf(cluster, 'proxy', 'proxy'), data },
    proxyDeployment(blueprint),
    disruptionBudget(cluster, 'proxy'),
    ...spec.endpoints.map((endpoint) => endpointService(blueprint, endpoint)),
  ];
}

/** Nothing in it depends on the endpoints, so changing them drops no connection. */
function proxyDeployment(blueprint: Blueprint): Manifest<'Deployment'> {
  const { cluster, spec } = blueprint;
  const secrets: Record<string, string> = spec.source
    ? { MYRIAD_SOURCE: 'source-url' }
    : { MYRIAD_PASSWORD: 'root-password' };
  const { namespace, name } = cluster.metadata;
  const role = myriadContainer(blueprint, 'proxy', { config: `${CONFIG_DIRECTORY}/${CONFIG_FILE}` }, secrets);
  const container = {
    ...role,
    // Not a flag, which a cluster's own older image would refuse.
    env: [...role.env, { name: 'MYRIAD_MANAGED_BY', value: `${namespace}/${name}` }],
    lifecycle: { preStop: { exec: { command: ['sleep', String(DEREGISTER_SECONDS)] } } },
  };
  const mounts: Mounts = {
    [CONFIG_DIRECTORY]: { name: 'config', configMap: { name: nameOf(cluster, 'proxy') } },
    ...(spec.tls && { [TLS_DIRECTORY]: { name: 'tls', secret: { secretName: spec.tls.secretName } } }),
    ...sourceCaMount(blueprint),
    ...scratch(),
  };
  const drainSeconds = DEREGISTER_SECONDS + spec.proxy.drainSeconds;
  const template = podTemplate(blueprint, 'proxy', { container, mounts, drainSeconds });
  template.spec!.topologySpreadConstraints = [
    {
      topologyKey: 'kubernetes.io/hostname',
      maxSkew: 1,
      whenUnsatisfiable: 'ScheduleAnyway',
      labelSelector: { matchLabels: labelsOf(cluster, 'proxy') },
    },
  ];
  return deployment(cluster, 'proxy', spec.proxy.replicas, template);
}

function endpointService({ cluster }: Blueprint, endpoint: Endpoint): Manifest<'Service'> {
  const { type, port, annotations } = endpoint.service;
  const manifest = service(cluster, endpoint.name, 'proxy', {
    type,
    ports: [{ name: 'mysql', port, targetPort: listeningPort(endpoint) }],
    // The proxy checks a client's address against its account's host, so it must see the real one.
    externalTrafficPolicy: type === 'ClusterIP' ? undefined : 'Local',
  });
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}
