import { RecentlyUsed } from '../recently-used.js';
import { split } from '../../store/splitter.js';
import { type Batch, packSplits, type Piece, type Splits } from '../runtime/batches.js';
import { BLOCK_ROWS } from '../runtime/workspace.js';
import type { Chunk } from '../runtime/chunk-writer.js';

/** Small enough that a split's groups stay in the processor's cache, and that the tasks end together. */
export const SPLIT_ROWS = 16 * BLOCK_ROWS;
export const SPLITS_PER_TASK = 4;

function halves([batch, from, to]: Piece): Piece[] {
  const middle = Math.round((from + to) / 2 / BLOCK_ROWS) * BLOCK_ROWS;
  if (middle <= from || middle >= to) return [];
  return [
    [batch, from, middle],
    [batch, middle, to],
  ];
}

const known = new RecentlyUsed<Splits>(256);

/** Cuts batches into runs of whole blocks. `firstRow` skips the empty row of a join table. */
export function splitRows(batches: readonly Pick<Batch, 'rows'>[], degree: number, firstRow = 0): Splits {
  const sizes = batches.map(({ rows }) => rows);
  return known.obtain(`${degree} ${firstRow} ${sizes.join()}`, () => {
    const whole = sizes.flatMap((size, i) =>
      Array.from({ length: Math.ceil(size / SPLIT_ROWS) }, (_, n): Piece => [
        i,
        Math.max(firstRow, n * SPLIT_ROWS),
        Math.min(size, (n + 1) * SPLIT_ROWS),
      ]).filter(([, from, to]) => from < to),
    );
    const branchesOf = (node: Piece[]): Piece[][] =>
      (node.length === 1 ? halves(node[0]!) : node).map((piece) => [piece]);
    return packSplits(split(whole, degree * SPLITS_PER_TASK, branchesOf));
  });
}

/** One split for each partition, with its rows from every chunk. */
export function splitPartitions(
  chunks: readonly Chunk[],
  wanted: Iterable<number> = chunks[0]?.partitionEnds?.keys() ?? [],
): Splits {
  const partitions = Array.from(wanted, (partition) =>
    chunks
      .map(({ partitionEnds: ends }, i): Piece => [i, ends![partition - 1] ?? 0, ends![partition]!])
      .filter(([, from, to]) => from < to),
  );
  return packSplits(partitions);
}
