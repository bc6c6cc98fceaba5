import { amountOf } from '../kube/quantity.js';
import type { Blueprint, Manifest } from './naming.js';
import { myriadContainer, podTemplate, SCRATCH } from './pod.js';
import { deployment, disruptionBudget } from './workload.js';

/** The rest of a pod's memory is for the runtime and the threads' own heaps. */
const POOL_SHARE = 0.7;

export function engineObjects(blueprint: Blueprint): Manifest[] {
  const { cluster, spec, engineReplicas } = blueprint;
  const { resources, workers, drainSeconds } = spec.engine;
  const granted = (name: string) => amountOf(resources.limits?.[name] ?? resources.requests?.[name]) || undefined;
  const memory = granted('memory');
  const container = myriadContainer(blueprint, 'engine', {
    workers: workers ?? Math.ceil(granted('cpu') ?? 1),
    memory: memory && Math.floor(memory * POOL_SHARE),
    'drain-seconds': drainSeconds,
  });
  container.env.push({ name: 'MYRIAD_ADVERTISE', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } });
  const template = podTemplate(blueprint, 'engine', { container, mounts: SCRATCH, drainSeconds });
  return [deployment(cluster, 'engine', engineReplicas, template), disruptionBudget(cluster, 'engine')];
}
