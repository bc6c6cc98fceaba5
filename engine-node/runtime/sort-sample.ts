import type { Range } from '../../sql/values/exact.js';
import type { CellRows } from './cell-rows.js';
import type { Wanted } from './sort-rows.js';

const SAMPLES = 2 ** 11;
/** Four times the most that a sample's rank is likely to be off by. */
const MARGIN = 2 * Math.sqrt(SAMPLES);
const LEAST_ROWS = 16 * SAMPLES;
/** Steps of this share of the rows fall into no rhythm with the data. */
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

/** Prefixes that the wanted rows very likely lie between. */
export function boundsAround({ cells, count, width }: CellRows, { from, to }: Wanted): Range {
  if (count < LEAST_ROWS || to - from > count / 2) return { min: -Infinity, max: Infinity };
  const sample = Float64Array.from(
    { length: SAMPLES },
    (_, i) => cells[Math.floor(((i * GOLDEN_SHARE) % 1) * count) * width]!,
  ).sort();
  return {
    min: sample[Math.floor((from / count) * SAMPLES - MARGIN)] ?? -Infinity,
    max: sample[Math.ceil((to / count) * SAMPLES + MARGIN)] ?? Infinity,
  };
}
