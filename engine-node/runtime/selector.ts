import type { KeySet } from './join-index.js';
import type { MemoryPool } from './memory-pool.js';

/** A generated test of a block's rows. Both forms leave the rows that pass in the selection, and count them. */
export interface Filter {
  dense(from: number, to: number): number;
  sparse(count: number): number;
  readonly traits: FilterTraits;
}

export interface FilterTraits {
  /** Relative work for one row. */
  readonly cost: number;
  /** Whether a later step would drop the same rows. */
  readonly optional?: boolean;
  /** Set when it passes just the rows whose column is within bounds, and among the keys if there are any. */
  readonly bounds?: { readonly column: number; readonly min: number; readonly max: number; readonly keys?: KeySet };
}

/** An optional filter that passes more than this costs more than it saves. */
const WORTHWHILE_SHARE = 0.6;
/** Every so many blocks, filters are put in order again and those that were dropped get another try. */
const REVIEW_INTERVAL = 32;
const MOST_WORDS_TO_SEARCH = 256;

interface Trial {
  readonly filter: Filter;
  readonly keyBits: Int32Array | undefined;
  tested: number;
  passed: number;
  needed: boolean;
}

const shareOf = ({ tested, passed }: Trial): number => (passed + 1) / (tested + 2);
const costPerDrop = (trial: Trial): number => trial.filter.traits.cost / (1 - shareOf(trial));

/** Runs a scan's filters on each block: those that drop rows most cheaply first, and none that a zone map settles. */
export class Selector {
  private readonly trials: Trial[];
  private blocks = 0;

  constructor(
    filters: readonly Filter[],
    private readonly selection: Int32Array,
    pool: MemoryPool,
  ) {
    this.trials = filters.map((filter) => {
      const keys = filter.traits.bounds?.keys;
      return {
        filter,
        keyBits: keys && pool.view('Int32Array', keys.bits, keys.words),
        tested: 0,
        passed: 0,
        needed: true,
      };
    });
  }

  /** Selects among rows of one block, and returns how many pass. */
  select(from: number, to: number, zones: readonly Float64Array[], block: number): number {
    const { trials } = this;
    const reviewing = this.blocks < 4 || this.blocks % REVIEW_INTERVAL === 0;
    for (const trial of trials) {
      const verdict = zoneVerdict(trial, zones, block);
      if (verdict === 'none') return 0;
      const useless = trial.filter.traits.optional === true && shareOf(trial) > WORTHWHILE_SHARE;
      trial.needed = verdict === 'some' && (reviewing || !useless);
    }
    if (reviewing) this.review();
    this.blocks++;

    let count = to - from;
    for (const trial of trials) {
      if (!trial.needed) continue;
      trial.tested += count;
      count = count === to - from ? trial.filter.dense(from, to) : trial.filter.sparse(count);
      trial.passed += count;
      if (count === 0) return 0;
    }
    if (count === to - from) for (let i = 0; i < count; i++) this.selection[i] = from + i;
    return count;
  }

  private review(): void {
    this.trials.sort((a, b) => costPerDrop(a) - costPerDrop(b));
    for (const trial of this.trials) {
      trial.tested >>= 1;
      trial.passed >>= 1;
    }
  }
}

function zoneVerdict(
  { filter, keyBits }: Trial,
  zones: readonly Float64Array[],
  block: number,
): 'none' | 'some' | 'all' {
  const { bounds } = filter.traits;
  if (!bounds) return 'some';
  if (bounds.min > bounds.max) return 'none';
  if (zones.length === 0) return 'some';
  const min = zones[bounds.column]![2 * block]!;
  const max = zones[bounds.column]![2 * block + 1]!;
  if (max < bounds.min || min > bounds.max) return 'none';
  if (!keyBits) return min >= bounds.min && max <= bounds.max ? 'all' : 'some';
  const first = (Math.max(min, bounds.min) - bounds.min) >>> 5;
  const last = (Math.min(max, bounds.max) - bounds.min) >>> 5;
  if (last - first > MOST_WORDS_TO_SEARCH) return 'some';
  for (let word = first; word <= last; word++) if (keyBits[word] !== 0) return 'some';
  return 'none';
}
