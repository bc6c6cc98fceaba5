import { Counter, Gauge } from 'prom-client';
import type { MirrorCounters } from '../../mirror/context.js';
import type { Metrics } from '../../service/metrics.js';
import type { StoreThread } from '../store-thread.js';

const COUNTERS: readonly (readonly [keyof MirrorCounters, name: string, help: string])[] = [
  ['rowChanges', 'myriad_mirror_row_changes_total', 'Row changes read from the binlog.'],
  ['loads', 'myriad_mirror_loads_total', 'Tables copied from the source, first copies included.'],
  ['mismatches', 'myriad_mirror_mismatches_total', 'Tables whose rows verification found to differ from the source.'],
];
const STATES = ['ready', 'loading', 'waiting', 'excluded'] as const;

/** Each is read from the store's thread when it is scraped. */
export function measureMirror({ registry }: Metrics, store: StoreThread): void {
  const unregistered = { registers: [] };
  const tables = () => store.client.tables().catch(() => []);
  const counters = COUNTERS.map(([key, name, help]) => {
    return new Counter({
      name,
      help,
      ...unregistered,
      async collect() {
        const totals = await store.counters().catch(() => undefined);
        if (!totals) return;
        this.reset();
        this.inc(totals[key]);
      },
    });
  });
  const states = new Gauge({
    name: 'myriad_mirror_tables',
    help: 'Tables, by state.',
    labelNames: ['state'],
    ...unregistered,
    async collect() {
      const all = await tables();
      for (const state of STATES) this.set({ state }, all.filter((table) => table.state === state).length);
    },
  });
  const lag = new Gauge({
    name: 'myriad_mirror_lag_seconds',
    help: 'How long ago the mirror was last known to be current.',
    ...unregistered,
    async collect() {
      this.set(((await tables()).find(({ lagMs }) => lagMs !== null)?.lagMs ?? 0) / 1000);
    },
  });
  for (const metric of [...counters, states, lag]) registry.registerMetric(metric);
}
