import { BLOCK_ROWS } from './workspace.js';

/** Work that yields wherever its thread may turn to something else. */
export type Pausing<Result> = Generator<void, Result>;

export function* inBlocks(rows: number, visit: (from: number, to: number) => void): Pausing<void> {
  for (let from = 0; from < rows; from += BLOCK_ROWS) yield visit(from, Math.min(rows, from + BLOCK_ROWS));
}

export function withoutPauses<Result>(work: Pausing<Result>): Result {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
