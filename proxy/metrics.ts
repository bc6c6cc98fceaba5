import { Gauge } from 'prom-client';
import type { Metrics } from '../service/metrics.js';
import type { Fault } from '../sql/errors.js';
import type { Backends } from './backends/backends.js';

export class ProxyMetrics {
  constructor(
    private readonly shared: Metrics,
    backends: Backends,
  ) {
    const byBackend = (name: string, help: string, read: () => (readonly [backend: string, value: number])[]): Gauge =>
      new Gauge({
        name,
        help,
        labelNames: ['backend'],
        registers: [shared.registry],
        collect() {
          this.reset();
          for (const [backend, value] of read()) this.set({ backend }, value);
        },
      });
    byBackend('myriad_backend_connections', "Clients' connections to the primary and to each replica.", () =>
      backends.all.map(({ name, connections }) => [name, connections]),
    );
    byBackend('myriad_replica_lag_seconds', 'Infinite while a replica is unreachable or not replicating.', () =>
      [...backends.replicas].map(([name, { lagSeconds }]) => [name, lagSeconds]),
    );
  }

  countSelect(endpoint: string, engine: 'parallel' | 'source'): void {
    this.shared.countSelect(endpoint, engine);
  }

  countFallback(endpoint: string, fault: Fault): void {
    this.shared.fallbacks.inc({ endpoint, fault });
  }
}
