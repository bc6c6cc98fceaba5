/** Lets only so many things go on at once. First come, first served. */
export class Slots {
  private readonly waiting = new Set<() => void>();

  private taken = 0;

  constructor(public size: number) {}

  /** False if the wait ran out or was aborted; otherwise the caller must `release`. */
  async acquire(longestWaitMs?: number, signal?: AbortSignal): Promise<boolean> {
    if (signal?.aborted) return false;
    if (this.taken < this.size) {
      this.taken++;
      return true;
    }
    return new Promise((resolve) => {
      const finish = (acquired: boolean): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.waiting.delete(admit);
        resolve(acquired);
      };
      const admit = (): void => finish(true);
      const giveUp = (): void => finish(false);
      const timer = longestWaitMs === undefined ? undefined : setTimeout(giveUp, longestWaitMs);
      signal?.addEventListener('abort', giveUp);
      this.waiting.add(admit);
    });
  }

  release(): void {
    this.taken--;
    this.resize(this.size);
  }

  resize(size: number): void {
    this.size = size;
    for (const admit of this.waiting) {
      if (this.taken >= size) return;
      this.taken++;
      admit();
    }
  }
}
