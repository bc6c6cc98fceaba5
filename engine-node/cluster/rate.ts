const WINDOW_MS = 1000;

/** How fast a growing total has grown lately, per second. */
export class Rate {
  private last: { total: number; at: number } | undefined;
  private perSecond = 0;

  of(total: number): number {
    const at = performance.now();
    this.last ??= { total, at };
    if (at - this.last.at >= WINDOW_MS) {
      this.perSecond = (1000 * (total - this.last.total)) / (at - this.last.at);
      this.last = { total, at };
    }
    return this.perSecond;
  }
}
