import { type Blueprint, HTTP_PORT, labelsOf, type Manifest, metadataOf, nameOf } from './naming.js';
import { myriadContainer, podTemplate, scratch, SOURCE_CA_FILE, sourceCaMount } from './pod.js';
import { service } from './workload.js';

export function storeObjects(blueprint: Blueprint): Manifest[] {
  // Engines, proxies and the operator need the store during its first snapshot too.
  const spec = { ports: [{ name: 'http', port: HTTP_PORT }], publishNotReadyAddresses: true };
  return [claim(blueprint), service(blueprint.cluster, 'store', 'store', spec), statefulSet(blueprint)];
}

/** Not a StatefulSet's claim template, which could never grow. */
function claim({ cluster, spec }: Blueprint): Manifest<'PersistentVolumeClaim'> {
  const { size, storageClassName, whenDeleted } = spec.store.volume;
  const { ownerReferences, ...unowned } = metadataOf(cluster, 'store', 'store');
  return {
    kind: 'PersistentVolumeClaim',
    metadata: whenDeleted === 'Delete' ? { ...unowned, ownerReferences } : unowned,
    spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage: String(size) } } },
  };
}

/** Unlike a Deployment, it never runs a second pod on the volume. */
function statefulSet(blueprint: Blueprint): Manifest<'StatefulSet'> {
  const { cluster } = blueprint;
  const { source } = blueprint.spec;
  const name = nameOf(cluster, 'store');
  // The store restricts its directory's mode, which it may not do to the volume's root.
  const flags = { data: '/data/myriad', databases: source?.databases.join(',') };
  const container = myriadContainer(blueprint, 'store', flags, source && { MYRIAD_SOURCE: 'source-url' });
  if (source?.tls?.caSecretName) container.env.push({ name: 'NODE_EXTRA_CA_CERTS', value: SOURCE_CA_FILE });
  const mounts = {
    '/data': { name: 'data', persistentVolumeClaim: { claimName: name } },
    ...scratch(),
    ...sourceCaMount(blueprint),
  };
  return {
    kind: 'StatefulSet',
    metadata: metadataOf(cluster, 'store', 'store'),
    spec: {
      replicas: 1,
      serviceName: name,
      // The default would wait for a broken pod to become ready before replacing it with a mended one.
      podManagementPolicy: 'Parallel',
      revisionHistoryLimit: 2,
      selector: { matchLabels: labelsOf(cluster, 'store') },
      template: podTemplate(blueprint, 'store', { container, mounts }),
    },
  };
}
