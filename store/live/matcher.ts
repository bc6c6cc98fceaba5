import type { TableSchema } from '../../sql/schema.js';
import { finish, HASH_SEED, mix } from '../../sql/text/hashing.js';
import { type Cell, type Row, type ValueOrder, valueOrder } from '../row.js';

/** Compares rows by some of their columns. NULL equals only NULL. */
export class Matcher {
  /** Whether every segment is sorted by these columns. */
  readonly sorted: boolean;
  private readonly orders: readonly ValueOrder[];

  constructor(
    { columns, primaryKey }: TableSchema,
    readonly positions: readonly number[],
    bytewise = false,
  ) {
    this.sorted = !bytewise && positions.length > 0 && positions.every((position, i) => primaryKey[i] === position);
    this.orders = positions.map((position) => valueOrder(columns[position]!.type!, bytewise));
  }

  /** By all the columns that are held, byte for byte. No query can tell such rows apart. */
  static ofWholeRows(schema: TableSchema): Matcher {
    return new Matcher(
      schema,
      schema.columns.flatMap(({ type }, position) => (type ? [position] : [])),
      true,
    );
  }

  hash(row: Row): number {
    let hash = HASH_SEED;
    for (let i = 0; i < this.positions.length; i++) {
      const cell = row[this.positions[i]!] as Cell;
      hash = finish(mix(hash, cell === null ? -1 : this.orders[i]!.hash(cell)));
    }
    return hash;
  }

  compare(a: Row, b: Row): number {
    for (let i = 0; i < this.positions.length; i++) {
      const position = this.positions[i]!;
      const order = this.compareCells(i, a[position] as Cell, b[position] as Cell);
      if (order !== 0) return order;
    }
    return 0;
  }

  /** `i` counts within `positions`. */
  compareCells(i: number, a: Cell, b: Cell): number {
    return a === null || b === null ? Number(b === null) - Number(a === null) : this.orders[i]!.compare(a, b);
  }
}
