import type { V1NetworkPolicyPeer, V1NetworkPolicyPort } from '@kubernetes/client-node';
import { type Blueprint, HTTP_PORT, labelsOf, type Manifest, metadataOf, OPERATOR_PODS, type Role } from './naming.js';
import { listeningPort } from './proxy-config.js';

/** As the API server spells it. client-node's type calls the first field `_from`. */
interface IngressRule {
  readonly from?: V1NetworkPolicyPeer[];
  readonly ports?: V1NetworkPolicyPort[];
}

const inNamespace = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });

export function networkPolicies({ cluster, spec, installation }: Blueprint): Manifest[] {
  if (!spec.networkPolicy.enabled) return [];
  const policy = (part: string, role: Role | undefined, ingress: IngressRule[]): Manifest<'NetworkPolicy'> => ({
    kind: 'NetworkPolicy',
    metadata: metadataOf(cluster, part, role),
    spec: { podSelector: { matchLabels: labelsOf(cluster, role) }, policyTypes: ['Ingress'], ingress },
  });
  const { namespace, monitoringNamespace } = installation;
  const observers = [
    { ...inNamespace(namespace), podSelector: { matchLabels: OPERATOR_PODS } },
    ...(monitoringNamespace ? [inNamespace(monitoringNamespace)] : []),
  ];
  const endpointPorts = spec.endpoints.map((endpoint) => ({ port: listeningPort(endpoint) }));
  return [
    policy('internal', undefined, [
      { from: [{ podSelector: { matchLabels: labelsOf(cluster) } }] },
      { from: observers, ports: [{ port: HTTP_PORT }] },
    ]),
    policy('clients', 'proxy', [{ from: spec.networkPolicy.clients, ports: endpointPorts }]),
  ];
}
