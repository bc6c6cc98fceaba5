import { CellRows } from './cell-rows.js';
import type { QueryMemory } from './query-memory.js';

/** Compares the rows that start at two cells. */
type Comparator = (cells: Float64Array, a: number, b: number) => number;

const LEAST_SURPLUS = 256;

/** Sorts rows. When only the first few are wanted, it drops the others as it goes. */
export class Sorter extends CellRows {
  /** After `seal`: the first cell of each row, in order. */
  order: Int32Array;
  /** The first cell of a row that all wanted rows come before or equal; -1 until one is known. */
  cutoff = -1;

  constructor(
    memory: QueryMemory,
    width: number,
    private readonly keep: number,
    private readonly compare: Comparator,
  ) {
    super(memory, width);
    this.order = memory.array('Int32Array', 0);
  }

  override reserve(rows: number): void {
    if (this.count > 2 * this.keep + LEAST_SURPLUS) this.dropSurplus();
    super.reserve(rows);
  }

  override seal(): number {
    const { memory, count, width } = this;
    memory.freeArray(this.order);
    const rows = memory.array('Int32Array', count);
    for (let row = 0; row < count; row++) rows[row] = row * width;
    const spare = memory.array('Int32Array', count);
    this.order = this.mergeRuns(rows, spare);
    memory.freeArray(this.order === rows ? spare : rows);
    return Math.min(count, this.keep);
  }

  override release(): void {
    super.release();
    this.memory.freeArray(this.order);
  }

  private dropSurplus(): void {
    this.count = this.seal();
    const { cells, order, width, count } = this;
    const kept = this.memory.array('Float64Array', count * width);
    for (let row = 0; row < count; row++) {
      for (let cell = 0; cell < width; cell++) kept[row * width + cell] = cells[order[row]! + cell]!;
    }
    cells.set(kept);
    this.memory.freeArray(kept);
    this.cutoff = (count - 1) * width;
  }

  /** Starts from the runs that are in order already, so the sorted outputs of several tasks are only merged. */
  private mergeRuns(rows: Int32Array, spare: Int32Array): Int32Array {
    const { cells, compare } = this;
    const ends = this.memory.array('Int32Array', rows.length);
    let runs = 0;
    for (let i = 1; i <= rows.length; i++) {
      if (i === rows.length || compare(cells, rows[i - 1]!, rows[i]!) > 0) ends[runs++] = i;
    }
    let [from, to] = [rows, spare];
    for (; runs > 1; runs = (runs + 1) >> 1) {
      this.memory.throwIfStopped();
      for (let run = 0, start = 0; run < runs; run += 2) {
        const end = ends[Math.min(run + 1, runs - 1)]!;
        this.merge(from, to, start, ends[run]!, end);
        start = ends[run >> 1] = end;
      }
      [from, to] = [to, from];
    }
    this.memory.freeArray(ends);
    return from;
  }

  private merge(from: Int32Array, to: Int32Array, start: number, middle: number, end: number): void {
    const { cells, compare } = this;
    let left = start;
    let right = middle;
    let at = start;
    while (left < middle && right < end) {
      to[at++] = compare(cells, from[left]!, from[right]!) <= 0 ? from[left++]! : from[right++]!;
    }
    while (left < middle) to[at++] = from[left++]!;
    while (right < end) to[at++] = from[right++]!;
  }
}
