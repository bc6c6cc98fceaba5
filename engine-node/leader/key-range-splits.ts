/** Splits for a table whose segments overlap, as a tail makes them. Each has all the rows of some first-key values. */
import type { Range } from '../../sql/values/exact.js';
import type { Segment, TableVersion } from '../../store/version.js';
import { MOST_KEYS_IN_RANGE } from '../plan/physical.js';
import { packSplits, type Piece, type Splits } from '../runtime/batches.js';
import { rangeOfChunk } from '../table-facts.js';
import { SPLIT_ROWS, SPLITS_PER_TASK } from './splits.js';

const densityOf = ({ rows, min, max }: Range & { rows: number }): number => rows / (max - min + 1);

/** The pieces' ends are values of the first key column, both inclusive. Tasks find the rows. */
export function splitByKeyRange({ schema }: TableVersion, segments: readonly Segment[], degree: number): Splits {
  const position = schema.primaryKey[0]!;
  const all = segments.map(({ rows, columns }, batch) => ({ batch, rows, ...rangeOfChunk(columns[position])! }));
  const wantedRows = Math.min(SPLIT_ROWS, all.reduce((sum, { rows }) => sum + rows, 0) / (degree * SPLITS_PER_TASK));
  const waiting = all.sort((a, b) => b.min - a.min);
  const splits: Piece[][] = [];
  let open: typeof all = [];
  for (let first = -Infinity; waiting.length > 0 || open.length > 0;) {
    if (open.length === 0) first = waiting.at(-1)!.min;
    while (waiting.at(-1)?.min === first) open.push(waiting.pop()!);
    const keys = Math.ceil(wantedRows / open.reduce((sum, segment) => sum + densityOf(segment), 0));
    const end = Math.min(first + Math.min(keys, MOST_KEYS_IN_RANGE), waiting.at(-1)?.min ?? Infinity);
    splits.push(open.map(({ batch, max }) => [batch, first, Math.min(max, end - 1)]));
    open = open.filter(({ max }) => max >= end);
    first = end;
  }
  return packSplits(splits);
}
