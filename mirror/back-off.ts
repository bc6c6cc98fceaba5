const SHORTEST_MS = 20;
const LONGEST_MS = 5 * 60_000;
/** Work has paid off if its result lasted this many times its cost. */
const PAY_OFF = 10;

/** The first few losses in a row, as in a migration, wait less than the work took. */
const FIRST_SHARE = 1 / 16;

/** Spaces out work whose result keeps being lost, so that a source is not copied without end. */
export class BackOff {
  /** Attempts so far. */
  attempts = 0;
  private wasted = 0;
  private cost = 0;
  private endedAt = -Infinity;

  constructor(
    private readonly longestMs = LONGEST_MS,
    private readonly now = (): number => performance.now(),
  ) {}

  /** How long the next attempt must still wait. */
  get waitMs(): number {
    return Math.max(0, this.endedAt + this.pauseMs - this.now());
  }

  private get pauseMs(): number {
    return Math.min(Math.max(this.longestMs, 2 * this.cost), FIRST_SHARE * this.cost * 2 ** this.wasted);
  }

  async attempt<T>(work: () => Promise<T>): Promise<T> {
    const start = this.now();
    const lasted = start - this.endedAt > 2 * this.pauseMs + PAY_OFF * this.cost;
    this.wasted = lasted ? 0 : this.wasted + 1;
    try {
      return await work();
    } finally {
      this.attempts++;
      this.endedAt = this.now();
      this.cost = Math.max(SHORTEST_MS, this.endedAt - start);
    }
  }
}
