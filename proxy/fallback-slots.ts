/** Caps the heavy queries that fall back at once, so that an engine outage cannot flatten the source. */
export class FallbackSlots {
  private readonly waiting = new Set<() => void>();

  constructor(
    private free: number,
    private readonly longestWaitMs: number,
  ) {}

  /** First come, first served. False if the wait ran out or was aborted; otherwise the caller must `release`. */
  async acquire(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return false;
    if (this.free > 0) {
      this.free--;
      return true;
    }
    return new Promise((resolve) => {
      const finish = (acquired: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
        this.waiting.delete(admit);
        resolve(acquired);
      };
      const admit = (): void => finish(true);
      const giveUp = (): void => finish(false);
      const timer = setTimeout(giveUp, this.longestWaitMs);
      signal.addEventListener('abort', giveUp);
      this.waiting.add(admit);
    });
  }

  release(): void {
    const [admit] = this.waiting;
    if (admit) admit();
    else this.free++;
  }
}
