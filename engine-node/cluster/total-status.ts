import type { EngineStatus } from '../client.js';
import { sumOf } from './sum.js';

export function totalStatus(statuses: readonly EngineStatus[]): EngineStatus {
  const total = (field: Exclude<keyof EngineStatus, 'counters'>): number => sumOf(statuses, (status) => status[field]);
  const names = new Set(statuses.flatMap(({ counters }) => Object.keys(counters)));
  return {
    workers: total('workers'),
    grantedWorkers: total('grantedWorkers'),
    runningQueries: total('runningQueries'),
    queuedQueries: total('queuedQueries'),
    memoryBytes: total('memoryBytes'),
    cacheBytes: total('cacheBytes'),
    queryBytes: total('queryBytes'),
    counters: Object.fromEntries(
      [...names].map((name) => [name, sumOf(statuses, ({ counters }) => counters[name] ?? 0)]),
    ),
  };
}
