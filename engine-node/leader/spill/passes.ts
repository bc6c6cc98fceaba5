import { setTimeout as sleep } from 'node:timers/promises';
import { MyriadError } from '../../../sql/errors.js';
import { isOutOfMemory } from '../../runtime/memory-pool.js';
import type { Execution } from '../execution.js';

/** Of the pool: what the passes of all spilling queries may take, and so may their join tables. */
const PASS_SHARE = 0.35;
/** And what columns that no query is using may keep meanwhile. */
const CACHE_SHARE = 0.25;
/** A pass tends to need this many times the bytes that it reads. */
const GROWTH = 6;
const LEAST_ROW_BYTES = 16;
/** After this many passes in a row have fitted, a larger one is tried. */
const PASSES_BEFORE_GROWING = 4;
/** How long other queries get to make room for what cannot be divided. */
const [PATIENCE_MS, RETRY_MS] = [5000, 50];

/** Rows to be worked through in order. */
export interface Divisible {
  readonly rows: number;
  readonly bytes: number;
  /** Where a pass of about this many rows ends. */
  readonly endOf: (from: number, rows: number) => number;
}

interface Done<T> {
  readonly value: T;
  /** The caller closes it. */
  readonly pass: Execution;
}

const INDIVISIBLE =
  'the query needs more memory (--memory, pdq_priority) for rows that cannot be spilled apart, such as one partition of a window';

/**
 * Runs work a range of rows at a time. Each pass has memory of its own, all of which is freed when it ends, so one that
 * does not fit has left no trace, and is tried again with fewer rows.
 */
export class Passes {
  constructor(private readonly execution: Execution) {}

  /** What passes and whole join tables are sized for. */
  get budget(): number {
    return this.execution.node.spill.options.forcedBudget ?? this.share;
  }

  private get share(): number {
    const { node, memory } = this.execution;
    return Math.min(memory.handle.mostBytes / 2, (node.pool.capacity * PASS_SHARE) / node.spill.queries);
  }

  /** How many of these rows a pass is expected to hold. */
  rowsThatFit({ rows, bytes }: Omit<Divisible, 'endOf'>): number {
    return Math.ceil(this.budget / GROWTH / Math.max(LEAST_ROW_BYTES, bytes / Math.max(1, rows)));
  }

  /** Yields what each pass gives, while its memory is still there. There is one pass at least. */
  async *over<T>(input: Divisible, work: (from: number, to: number, pass: Execution) => Promise<T>): AsyncGenerator<T> {
    for (let from = 0, rows = Infinity, fitted = 0; fitted === 0 || from < input.rows;) {
      rows = Math.min(rows, this.rowsThatFit(input));
      const to = input.endOf(from, rows);
      const attempt = (pass: Execution): Promise<T> => work(from, to, pass);
      const done = await (to === input.endOf(from, 1) ? this.insist(attempt) : this.attempt(attempt, this.share));
      if (!done) {
        [rows, fitted] = [Math.ceil(Math.min(rows, to - from) / 2), 0];
        continue;
      }
      try {
        yield done.value;
      } finally {
        await done.pass.close();
      }
      from = to;
      if (++fitted % PASSES_BEFORE_GROWING === 0) rows *= 2;
    }
  }

  /** For work that cannot be divided: it may take all that the query may, and the cache makes way. */
  async insist<T>(work: (pass: Execution) => Promise<T>): Promise<Done<T>> {
    const { node, degree } = this.execution;
    const deadline = performance.now() + PATIENCE_MS;
    let done = await this.attempt(work, Infinity);
    while (!done) {
      const isLastTry = node.workers.load <= degree || performance.now() > deadline;
      if (!isLastTry) await sleep(RETRY_MS);
      node.cache.trim(0);
      done = await this.attempt(work, Infinity);
      if (!done && isLastTry) throw new MyriadError('outOfMemory', INDIVISIBLE);
    }
    return done;
  }

  private async attempt<T>(work: (pass: Execution) => Promise<T>, mostBytes: number): Promise<Done<T> | undefined> {
    this.execution.node.cache.trim(CACHE_SHARE);
    let pass: Execution | undefined;
    try {
      pass = this.execution.part(mostBytes);
      return { value: await work(pass), pass };
    } catch (thrown) {
      await pass?.close();
      if (isOutOfMemory(thrown)) return undefined;
      throw thrown;
    }
  }
}
