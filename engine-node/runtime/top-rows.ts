import { GroupTable, type GroupTableShape } from './group-table.js';
import type { QueryMemory } from './query-memory.js';
import type { Comparator } from './sort-rows.js';

export interface TopRowsLayout {
  /** The cell of a group that counts its rows. The rows follow it in order, each with its prefix first. */
  readonly counter: number;
  readonly rowWidth: number;
  readonly keep: number;
  readonly compare: Comparator;
}

/** The first few rows of each group. */
export class TopRows extends GroupTable {
  /** After `seal`: the first cell of each row. */
  order: Int32Array;

  constructor(
    memory: QueryMemory,
    shape: GroupTableShape,
    private readonly layout: TopRowsLayout,
  ) {
    super(memory, shape);
    this.order = memory.array('Int32Array', 0);
  }

  /** Moves the row that was written after a group's last to its place. */
  admit(group: number): void {
    const { cells } = this;
    const { counter, rowWidth, keep, compare } = this.layout;
    const held = cells[group + counter]! | 0;
    const first = group + counter + 1;
    cells[group + counter] = Math.min(held + 1, keep);
    for (let row = first + held * rowWidth; row > first; row -= rowWidth) {
      const before = row - rowWidth;
      if (cells[before]! < cells[row]!) return;
      if (cells[before] === cells[row] && compare(cells.byteOffset >> 3, before, row) <= 0) return;
      for (let cell = 0; cell < rowWidth; cell++) {
        const moved = cells[before + cell]!;
        cells[before + cell] = cells[row + cell]!;
        cells[row + cell] = moved;
      }
    }
  }

  override seal(): number {
    const count = super.seal();
    const { cells, width } = this;
    const { counter, rowWidth, keep } = this.layout;
    this.memory.freeArray(this.order);
    const order = (this.order = this.memory.array('Int32Array', count * keep));
    let rows = 0;
    for (let at = counter; at < count * width; at += width) {
      for (let row = 0; row < cells[at]!; row++) order[rows++] = at + 1 + row * rowWidth;
    }
    return rows;
  }

  override release(): void {
    super.release();
    this.memory.freeArray(this.order);
  }
}
