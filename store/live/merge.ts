import type { Objects } from '../object-directory.js';
import type { Row } from '../row.js';
import type { Segment, TableVersion } from '../version.js';
import { SEGMENT_ROWS } from '../write/key-order.js';
import { LiveTable } from './live-table.js';
import { MergeWriter } from './merge-writer.js';
import type { Part } from './part.js';
import { ReadCache } from './read-cache.js';

export interface Merged {
  /** In key order. A number stands for the input segment at that index, which needed no change. */
  readonly segments: readonly (Segment | number)[];
  /** By position. */
  readonly samples: readonly Sample[];
}

/** The rows of a column's new chunks, and about how many different values they have. */
export interface Sample {
  readonly rows: number;
  readonly distinct: number;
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
  const writer = new MergeWriter(table, (segment) => segments.push(segment));
  let lastKey: Row | undefined;

  // Kept in descending order of key, so that the next is the last.
  const cursors = parts.map((part): Cursor => {
    const [key] = part.keyRange;
    part.unload();
    return { part, at: 0, key };
  });
  cursors.reverse().sort((a, b) => keyOrder.compare(b.key, a.key));

  const before = (a: Row | undefined, b: Row | undefined): boolean => keyless || !a || !b || firstKey.compare(a, b) < 0;

  for (let cursor = cursors.pop(); cursor; cursor = cursors.pop()) {
    const { part, at } = cursor;
    const next = cursors.at(-1);
    const mayBeginSegment = at === 0 && part.size >= FULL_ENOUGH_ROWS && before(lastKey, cursor.key);
    if (mayBeginSegment && part.deletedCount === 0 && before(part.keyRange[1], next?.key)) {
      writer.endSegment();
      segments.push(parts.indexOf(part));
      lastKey = part.keyRange[1];
      continue;
    }
    // Within the same bounds, a column that no update has touched is the same object, which engines have cached.
    if (mayBeginSegment && !part.segment.tail && writer.rows >= FULL_ENOUGH_ROWS) writer.endSegment();
    const end = next && !keyless ? part.nearLowerBound(keyOrder, next.key, at + 1) : part.size;
    writer.add(part, at, end);
    lastKey = part.row(end - 1, firstKey.positions);
    if (end === part.size) continue;
    const moved = { part, at: end, key: part.row(end, keyOrder.positions) };
    cursors.splice(cursors.findLastIndex(({ key }) => keyOrder.compare(key, moved.key) > 0) + 1, 0, moved);
  }
  writer.endSegment();
  const samples = writer.writtenRows.map((rows, i) => ({ rows, distinct: context.writers[i]?.distinct() ?? 0 }));
  return { segments, samples };
}
