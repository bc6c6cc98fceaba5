import type { Piece } from '../../runtime/batches.js';

/** Numbers the rows of several runs: partition by partition, and within a partition run by run. */
export class RowOrder {
  readonly rows: number;
  /** The number of each partition's first row, and then `rows`. */
  private readonly starts = [0];

  /** For each run, where its partitions start and the last one ends. */
  constructor(private readonly bounds: readonly ArrayLike<number>[]) {
    for (let end = 1; end < (bounds[0]?.length ?? 0); end++)
      this.starts.push(bounds.reduce((sum, own) => sum + own[end]! - own[0]!, 0));
    this.rows = this.starts.at(-1)!;
  }

  partitionOf(row: number): number {
    return this.starts.findLastIndex((start) => start <= row);
  }

  startOf(partition: number): number {
    return this.starts[partition] ?? this.rows;
  }

  /** Where at most `rows` rows from `from` end, without cutting a partition. It takes one partition at least. */
  endOfPartitions(from: number, rows: number): number {
    return this.startOf(Math.max(this.partitionOf(from + rows), this.partitionOf(from) + 1));
  }

  /** Any range of rows is at most one piece of each run. */
  piecesBetween(from: number, to: number): Piece[] {
    const [firsts, ends] = [this.placesOf(from), this.placesOf(to)];
    return firsts.map((first, run): Piece => [run, first, ends[run]!]).filter(([, first, end]) => first < end);
  }

  /** In each run, the first row that does not come before this one. */
  private placesOf(row: number): number[] {
    const partition = this.partitionOf(row);
    let left = row - this.startOf(partition);
    return this.bounds.map((own) => {
      const start = own[partition]!;
      const taken = Math.min(left, (own[partition + 1] ?? start) - start);
      left -= taken;
      return start + taken;
    });
  }
}
