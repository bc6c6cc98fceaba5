import type { QueryMemory } from './query-memory.js';

const CELLS_AT_ONCE = 2 ** 19;

/** Rows that one task gathers before it passes any on. Generated code reads and writes the cells itself. */
export class CellRows {
  cells: Float64Array;
  count = 0;
  capacity = 1;

  constructor(
    protected readonly memory: QueryMemory,
    readonly width: number,
  ) {
    this.cells = memory.array('Float64Array', width);
  }

  get bytes(): number {
    return this.cells.byteLength;
  }

  /** Makes room for more rows, which may replace `cells`. */
  reserve(rows: number): void {
    if (this.count + rows <= this.capacity) return;
    this.capacity = Math.max(this.count + rows, 2 * this.capacity);
    const cells = this.memory.array('Float64Array', this.capacity * this.width);
    for (let from = 0, end = this.count * this.width; from < end; from += CELLS_AT_ONCE) {
      this.memory.throwIfStopped();
      cells.set(this.cells.subarray(from, Math.min(end, from + CELLS_AT_ONCE)), from);
    }
    this.memory.freeArray(this.cells);
    this.cells = cells;
  }

  /** Ends the input, and returns how many rows there are to pass on. */
  seal(): number {
    return this.count;
  }

  clear(): void {
    this.count = 0;
  }

  release(): void {
    this.memory.freeArray(this.cells);
  }
}
