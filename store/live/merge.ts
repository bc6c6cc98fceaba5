import type { Objects } from '../object-directory.js';
import type { Row } from '../row.js';
import type { Segment, TableVersion } from '../version.js';
import { SEGMENT_ROWS } from '../write/key-order.js';
import { RowWriter } from '../write/table-writer.js';
import { LiveTable } from './live-table.js';
import type { Part } from './part.js';
import { ReadCache } from './read-cache.js';

export interface Merged {
  /** In key order. A number stands for the input segment at that index, which needed no change. */
  readonly segments: readonly (Segment | number)[];
  /** By position: about how many different values the new segments have. */
  readonly distinct: readonly number[];
}

interface Cursor {
  readonly part: Part;
  at: number;
  key: Row;
}

/** A smaller segment is worth joining to its neighbours. */
const FULL_ENOUGH_ROWS = SEGMENT_ROWS / 8;

/**
 * Turns segments into ones without deleted rows whose key ranges do not overlap. It adds nothing to a dictionary, and
 * holds in memory only the segments that overlap at one key.
 */
export function mergeSegments(input: TableVersion, objects: Objects): Merged {
  const table = new LiveTable(input, objects, new ReadCache(Infinity));
  const { keyOrder, parts, context } = table;
  const firstKey = table.matcherOn(keyOrder.positions.slice(0, 1));
  const keyless = keyOrder.positions.length === 0;
  const segments: (Segment | number)[] = [];
  let run = new RowWriter(context);
  let lastKey: Row | undefined;

  // Kept in descending order of key, so that the next is the last.
  const cursors = parts.map((part): Cursor => {
    const [key] = part.keyRange;
    part.unload();
    return { part, at: 0, key };
  });
  cursors.reverse().sort((a, b) => keyOrder.compare(b.key, a.key));

  const standsApart = ({ part, at, key }: Cursor, next: Cursor | undefined): boolean => {
    if (at > 0 || part.deletedCount > 0 || part.size < FULL_ENOUGH_ROWS) return false;
    const before = (a: Row | undefined, b: Row | undefined): boolean => !a || !b || firstKey.compare(a, b) < 0;
    return keyless || (before(lastKey, key) && before(part.keyRange[1], next?.key));
  };

  for (let cursor = cursors.pop(); cursor; cursor = cursors.pop()) {
    const { part, at } = cursor;
    const next = cursors.at(-1);
    if (standsApart(cursor, next)) {
      segments.push(...run.finish(), parts.indexOf(part));
      run = new RowWriter(context);
      lastKey = part.keyRange[1];
      continue;
    }
    const end = next && !keyless ? part.lowerBound(keyOrder, next.key, at + 1) : part.size;
    const columns = context.writers.map((writer, position) => writer && part.column(position));
    for (let row = at; row < end; row++) if (!part.isDeleted(row)) run.addFrom(columns, row);
    lastKey = part.row(end - 1, firstKey.positions);
    if (end === part.size) {
      part.unload();
      continue;
    }
    const moved = { part, at: end, key: part.row(end, keyOrder.positions) };
    cursors.splice(cursors.findLastIndex(({ key }) => keyOrder.compare(key, moved.key) > 0) + 1, 0, moved);
  }
  segments.push(...run.finish());
  return { segments, distinct: context.writers.map((writer) => writer?.distinct() ?? 0) };
}
