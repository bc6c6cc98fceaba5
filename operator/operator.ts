import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { KubeConfig } from '@kubernetes/client-node';
import { healthServer } from '../service/health.js';
import { listen } from '../service/listener.js';
import { log } from '../service/log.js';
import { Metrics } from '../service/metrics.js';
import { Controller, type ControllerOptions } from './controller.js';
import { KubeClient } from './kube/client.js';
import { Election } from './kube/election.js';
import { OperatorMetrics } from './metrics.js';

export interface OperatorOptions extends ControllerOptions {
  readonly host: string;
  readonly httpPort: number;
  readonly leaseName: string;
}

/** Stands for election until `stopped`, and controls the clusters whenever it leads. */
export async function runOperator(options: OperatorOptions, stopped: AbortSignal): Promise<void> {
  const config = new KubeConfig();
  config.loadFromDefault();
  if (!config.getCurrentCluster()?.server.startsWith('https:')) {
    throw new Error('no Kubernetes cluster is configured: run in a pod, or set KUBECONFIG');
  }
  const client = new KubeClient(config);
  const lease = { kind: 'Lease', namespace: options.installation.namespace, name: options.leaseName } as const;
  const election = new Election(client, lease, `${hostname()}_${randomUUID()}`);

  const shared = new Metrics();
  const metrics = new OperatorMetrics(shared.registry);
  const listener = await listen(
    healthServer(() => election.hasSeenLease, shared),
    options.host,
    options.httpPort,
  );
  log(`Listening on ${options.host}: HTTP port ${listener.port}`);
  try {
    await election.run((term) => new Controller(client.until(term), options, metrics, term).run(), stopped);
  } finally {
    await listener.stop();
  }
}
