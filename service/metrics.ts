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

  readonly selects = new Counter({
    name: 'myriad_selects_total',
    help: 'SELECT statements, by where they ran: parallel or source.',
    labelNames: ['endpoint', 'engine'],
    registers: [this.registry],
  });

  readonly fallbacks = new Counter({
    name: 'myriad_fallbacks_total',
    help: 'Heavy queries that the engine did not answer, by who was at fault.',
    labelNames: ['endpoint', 'fault'],
    registers: [this.registry],
  });
}
