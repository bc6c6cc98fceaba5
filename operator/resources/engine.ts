import { amountOf } from '../kube/quantity.js';
import type { Blueprint, Manifest } from './naming.js';
import { myriadContainer, podTemplate, scratch } from './pod.js';
import { deployment, disruptionBudget } from './workload.js';

/** The rest of a pod's memory is for the runtime and the threads' own heaps. */
const POOL_SHARE = 0.7;
/** A query that outgrows its share falls back, whereas a pod that outgrows its volume is evicted. */
const SPILL_SHARE = 0.9;

export function engineObjects(blueprint: Blueprint): Manifest[] {
  const { cluster, spec, engineReplicas } = blueprint;
  const { resources, workers, scratchSize, drainSeconds } = spec.engine;
  const granted = (name: string) => amountOf(resources.limits?.[name] ?? resources.requests?.[name]) || undefined;
  const memory = granted('memory');
  const container = myriadContainer(blueprint, 'engine', {
    workers: workers ?? Math.ceil(granted('cpu') ?? 1),
    memory: memory && Math.floor(memory * POOL_SHARE),
    'drain-seconds': drainSeconds,
  });
  container.env.push(
    { name: 'MYRIAD_ADVERTISE', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
    { name: 'MYRIAD_SPILL_LIMIT', value: String(Math.floor(amountOf(scratchSize) * SPILL_SHARE)) },
  );
  const template = podTemplate(blueprint, 'engine', { container, mounts: scratch(String(scratchSize)), drainSeconds });
  return [deployment(cluster, 'engine', engineReplicas, template), disruptionBudget(cluster, 'engine')];
}
