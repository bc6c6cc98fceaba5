import { type ParallelCluster, referenceTo } from '../api/parallel-cluster.js';
import type { Status } from '../api/status.js';

export interface Notice {
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

/** What a change of status is worth telling. A lasting state is thus told once. */
export function noticesOf(before: Status | undefined, after: Status): Notice[] {
  const notices: Notice[] = [];
  for (const { type, status, reason, message } of after.conditions ?? []) {
    const past = before?.conditions?.find((each) => each.type === type);
    if (past?.status === status && past.message === message) continue;
    if (type === 'Reconciled' && status === 'False') notices.push({ type: 'Warning', reason, message });
    if (type === 'Ready' && status === 'True')
      notices.push({ type: 'Normal', reason: type, message: 'Every role runs' });
  }
  const { desired, reason } = after.engines!;
  if (before?.engines && before.engines.desired !== desired) {
    const message = `Engines from ${before.engines.desired} to ${desired}: ${reason}`;
    notices.push({ type: 'Normal', reason: 'Scaled', message });
  }
  return notices;
}

export function eventOf(cluster: ParallelCluster, notice: Notice, now: Date): object {
  const { name, namespace } = cluster.metadata;
  return {
    metadata: { generateName: `${name}.` },
    involvedObject: { ...referenceTo(cluster), namespace },
    ...notice,
    source: { component: 'myriad-operator' },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  };
}
