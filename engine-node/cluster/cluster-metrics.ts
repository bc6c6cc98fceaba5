import { Counter, Gauge } from 'prom-client';
import type { Metrics } from '../../service/metrics.js';
import type { EngineClient, EngineStatus } from '../client.js';
import type { ResourceView } from './resource-view.js';

const ENGINE_GAUGES = [
  ['workers', 'workers', 'Worker threads.'],
  ['grantedWorkers', 'granted_workers', 'The sum of the degrees of the running queries.'],
  ['runningQueries', 'running_queries', 'Queries that are running.'],
  ['queuedQueries', 'queued_queries', 'Queries that wait for workers or for a current mirror.'],
  ['memoryBytes', 'memory_bytes', 'Memory for cached columns and running queries.'],
  ['cacheBytes', 'cache_bytes', 'Memory that cached columns take.'],
  ['queryBytes', 'query_bytes', 'Memory that running queries take.'],
] as const satisfies readonly (readonly [keyof EngineStatus, name: string, help: string])[];

export function gauge({ registry }: Metrics, name: string, help: string, value: () => number | Promise<number>): void {
  new Gauge({
    name,
    help,
    registers: [registry],
    async collect() {
      this.set(await value());
    },
  });
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function measureEngine(metrics: Metrics, engine: EngineClient): void {
  new Counter({
    name: 'process_cpu_seconds_total',
    help: 'CPU time of all threads.',
    registers: [metrics.registry],
    collect() {
      this.reset();
      this.inc(cpuSeconds());
    },
  });
  for (const [field, name, help] of ENGINE_GAUGES) {
    gauge(metrics, `myriad_engine_${name}`, help, async () => (await engine.status())[field]);
  }
  new Counter({
    name: 'myriad_engine_status_total',
    help: "The engine's counters, by the names that SHOW STATUS gives them.",
    labelNames: ['name'],
    registers: [metrics.registry],
    async collect() {
      const { counters } = await engine.status();
      this.reset();
      for (const [name, value] of Object.entries(counters)) this.inc({ name }, value);
    },
  });
}

export function measureView(metrics: Metrics, view: ResourceView): void {
  gauge(metrics, 'myriad_cluster_nodes', 'Engine nodes that take work.', () => view.nodes().length);
  gauge(metrics, 'myriad_cluster_view_current', '1 while Redis keeps the view current.', () => Number(view.isCurrent));
}
