import { setTimeout } from 'node:timers/promises';

/** Ends early, and quietly, when the signal is aborted. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/** The wait before the next try: it doubles with each failure, and is spread so that retries do not arrive together. */
export function backOffMs(failures: number, longestMs: number): number {
  return Math.min(longestMs, 250 * 2 ** failures) * (0.5 + Math.random() / 2);
}
