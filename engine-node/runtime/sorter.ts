import { CellRows } from './cell-rows.js';
import { type Comparator, sortRows } from './sort-rows.js';
import type { QueryMemory } from './query-memory.js';

const LEAST_SURPLUS = 256;

/**
 * Sorts rows by their first cell, and those that tie there with a comparator. When only the first few are wanted, it
 * drops the others as it goes.
 */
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
    this.memory.freeArray(this.order);
    this.order = sortRows(this, this.compare, this.memory);
    return Math.min(this.count, this.keep);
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
}
