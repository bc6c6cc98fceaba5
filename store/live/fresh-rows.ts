import type { Row } from '../row.js';
import type { Matcher } from './matcher.js';

/** Chains of rows with the same hash, newest first. */
interface Index {
  readonly heads: Map<number, number>;
  readonly next: (number | undefined)[];
}

const BYTES_PER_CELL = 16;
const BYTES_PER_VIEW = 100;

export function bytesOfRow(row: Row): number {
  let bytes = (row.length + 4) * BYTES_PER_CELL;
  for (const cell of row) if (cell !== null && typeof cell === 'object') bytes += BYTES_PER_VIEW + cell.length;
  return bytes;
}

/** Rows that are in no segment yet. */
export class FreshRows {
  count = 0;
  /** Roughly the memory that they take. */
  bytes = 0;
  private readonly rows: (Row | undefined)[] = [];
  private readonly indexes = new Map<Matcher, Index>();

  add(row: Row): void {
    this.rows.push(row);
    this.count++;
    this.bytes += bytesOfRow(row);
  }

  row(at: number): Row {
    return this.rows[at]!;
  }

  delete(at: number): void {
    this.rows[at] = undefined;
    this.count--;
  }

  all(): Row[] {
    return this.rows.filter((row) => row !== undefined);
  }

  /** As `Part.find`. */
  find(matcher: Matcher, probe: Row, visit: (rows: FreshRows, at: number) => boolean): boolean {
    if (this.count === 0) return true;
    const { heads, next } = this.indexFor(matcher);
    const hash = matcher.hash(probe);
    let at = heads.get(hash);
    if (at !== undefined && !this.rows[at]) {
      while (at !== undefined && !this.rows[at]) at = next[at];
      if (at === undefined) heads.delete(hash);
      else heads.set(hash, at);
    }
    for (; at !== undefined; at = next[at]) {
      const row = this.rows[at];
      if (row && matcher.compare(row, probe) === 0 && !visit(this, at)) return false;
    }
    return true;
  }

  private indexFor(matcher: Matcher): Index {
    let index = this.indexes.get(matcher);
    if (!index) this.indexes.set(matcher, (index = { heads: new Map(), next: [] }));
    for (let at = index.next.length; at < this.rows.length; at++) {
      const row = this.rows[at];
      const hash = row && matcher.hash(row);
      index.next.push(hash === undefined ? undefined : index.heads.get(hash));
      if (hash !== undefined) index.heads.set(hash, at);
    }
    return index;
  }
}
