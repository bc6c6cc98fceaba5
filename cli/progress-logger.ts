import { log } from '../service/log.js';
import type { Progress } from './store-thread.js';

const PROGRESS_INTERVAL_MS = 2000;

export function progressLogger(): (progress: Progress) => void {
  let loggedAt = 0;
  return ({ table, rows, fraction }) => {
    if (fraction < 1 && Date.now() - loggedAt < PROGRESS_INTERVAL_MS) return;
    loggedAt = Date.now();
    log(`Snapshot ${Math.floor(fraction * 100)}%: ${rows} rows${fraction < 1 ? `, now at ${table}` : ''}`);
  };
}
