import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_PAUSE_MS = 50;
const LONGEST_BACK_OFF_MS = 5 * 60_000;
const REST_PER_WORK = 2;

/** The pause after a snapshot that took `durationMs`, when the last `wasted` ones failed or were never current. */
export function pauseAfter(durationMs: number, wasted: number): number {
  const rest = Math.max(SHORTEST_PAUSE_MS, durationMs * REST_PER_WORK);
  return Math.max(rest, Math.min(rest * 2 ** wasted, LONGEST_BACK_OFF_MS));
}

/** Runs snapshots on request, one at a time, with pauses that keep a busy source from being copied without end. */
export class SnapshotSchedule {
  /** How many snapshots have begun. */
  begun = 0;
  private pending: Promise<void> | undefined;
  private notBefore = 0;
  private wasted = 0;

  /** `take` resolves to whether its snapshot was still current when it ended. */
  constructor(
    private readonly take: (number: number) => Promise<boolean>,
    private readonly signal: AbortSignal,
  ) {}

  /** Ends with the snapshot that is running or due, or else with a new one. */
  request(): Promise<void> {
    return (this.pending ??= this.run().finally(() => (this.pending = undefined)));
  }

  async idle(): Promise<void> {
    await this.pending?.catch(() => undefined);
  }

  private async run(): Promise<void> {
    await sleep(Math.max(0, this.notBefore - performance.now()), undefined, { signal: this.signal });
    const start = performance.now();
    let current = false;
    try {
      current = await this.take(++this.begun);
    } finally {
      this.wasted = current ? 0 : this.wasted + 1;
      this.notBefore = performance.now() + pauseAfter(performance.now() - start, this.wasted);
    }
  }
}
