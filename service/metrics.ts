import { Counter, Gauge, Registry } from 'prom-client';

/** One process's metrics. No label holds anything that a client sent. */
export class Metrics {
  readonly registry = new Registry();

  readonly connections = new Gauge({
    name: 'myriad_connections',
    help: 'Open client connections.',
    labelNames: ['endpoint'],
    registers: [this.registry],
  });

  /** Those not yet in `selects`, whose labels cost too much to look up for each relayed query. */
  private readonly newSelects = new Map<string, { parallel: number; source: number }>();

  readonly selects: Counter = new Counter({
    name: 'myriad_selects_total',
    help: 'SELECT statements, by where they ran: parallel or source.',
    labelNames: ['endpoint', 'engine'],
    registers: [this.registry],
    collect: () => {
      for (const [endpoint, counts] of this.newSelects) {
        for (const [engine, count] of Object.entries(counts))
          if (count > 0) this.selects.inc({ endpoint, engine }, count);
      }
      this.newSelects.clear();
    },
  });

  readonly fallbacks = new Counter({
    name: 'myriad_fallbacks_total',
    help: 'Heavy queries that the engine did not answer, by who was at fault.',
    labelNames: ['endpoint', 'fault'],
    registers: [this.registry],
  });

  countSelect(endpoint: string, engine: 'parallel' | 'source'): void {
    let counts = this.newSelects.get(endpoint);
    if (!counts) this.newSelects.set(endpoint, (counts = { parallel: 0, source: 0 }));
    counts[engine]++;
  }
}
