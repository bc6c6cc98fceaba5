import { Counter, Gauge, type Registry } from 'prom-client';
import type { ParallelCluster } from './api/parallel-cluster.js';

export class OperatorMetrics {
  readonly leading: Gauge;
  readonly reconciles: Counter<'result'>;
  readonly writes: Counter<'kind'>;
  /** Only the leader has any. */
  clusters: () => readonly ParallelCluster[] = () => [];

  constructor(registry: Registry) {
    const registers = [registry];
    const counter = <Label extends string>(name: string, help: string, label: Label) =>
      new Counter({ name, help, labelNames: [label], registers });
    const perCluster = (name: string, help: string, valueOf: (cluster: ParallelCluster) => number | undefined) => {
      const collect = (): void => {
        gauge.reset();
        for (const cluster of this.clusters()) {
          const value = valueOf(cluster);
          if (value !== undefined) gauge.labels(cluster.metadata.namespace, cluster.metadata.name).set(value);
        }
      };
      const labelNames = ['cluster_namespace', 'parallel_cluster'];
      const gauge: Gauge = new Gauge({ name, help, labelNames, registers, collect });
    };
    this.leading = new Gauge({ name: 'myriad_operator_leading', help: '1 while it holds the Lease.', registers });
    this.reconciles = counter('myriad_operator_reconciles_total', 'Passes over a cluster: ok or failed.', 'result');
    this.writes = counter('myriad_operator_writes_total', 'Objects applied or deleted, and statuses written.', 'kind');
    perCluster('myriad_operator_cluster_ready', "1 while a cluster's Ready condition holds.", ({ status }) =>
      Number(status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True') ?? false),
    );
    perCluster('myriad_operator_engines_desired', 'Engine pods wanted.', ({ status }) => status?.engines?.desired);
    perCluster('myriad_operator_engines_ready', 'Engine pods ready.', ({ status }) => status?.engines?.ready);
    perCluster('myriad_operator_mirror_lag_seconds', "The mirror's lag.", ({ status }) => status?.mirror?.lagSeconds);
  }
}
