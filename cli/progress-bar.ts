const BAR_WIDTH = 30;
const CLEAR_LINE = '\r\x1b[K';

/** Redraws one line on a terminal. A log or a pipe gets only a line when the work starts and one when it ends. */
export class ProgressBar {
  private readonly startedAt = performance.now();
  private shownPercent = -1;

  constructor(
    private readonly label: string,
    private readonly output: NodeJS.WriteStream = process.stderr,
  ) {
    if (output.isTTY) this.update(0);
    else output.write(`${label}...\n`);
  }

  /** `fraction` runs from 0 to 1. */
  update(fraction: number): void {
    const percent = Math.floor(fraction * 100);
    if (!this.output.isTTY || percent === this.shownPercent) return;
    this.shownPercent = percent;
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    this.output.write(`${CLEAR_LINE}${this.label} ${bar} ${percent}%`);
  }

  /** Clears the line for an error. */
  abandon(): void {
    if (this.output.isTTY) this.output.write(CLEAR_LINE);
  }

  finish(): void {
    const seconds = ((performance.now() - this.startedAt) / 1000).toFixed(1);
    this.output.write(`${this.output.isTTY ? CLEAR_LINE : ''}${this.label}: done in ${seconds} s\n`);
  }
}
