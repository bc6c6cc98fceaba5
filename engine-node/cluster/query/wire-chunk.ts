/** Rows between nodes: a column at a time, with no address of either node's memory. */
import type { StringData } from '../../../store/column-data.js';
import { type Chunk, ChunkWriter } from '../../runtime/chunk-writer.js';
import { type ArrayKind, type ArrayOf, ARRAYS, type Format, isWide, type Vector } from '../../runtime/formats.js';
import { packStrings } from '../../runtime/pack-strings.js';
import { withoutPauses } from '../../runtime/pausing.js';
import type { QueryMemory } from '../../runtime/query-memory.js';
import { bytesForStrings, StringHeap } from '../../runtime/string-heap.js';
import { sumOf } from '../sum.js';

interface WireColumn {
  /** Numbers and dictionary codes as they are. Of strings, only which are NULL. */
  readonly values: Vector;
  readonly strings?: StringData;
  /** By row: the integers that a double cannot hold. */
  readonly large?: ReadonlyMap<number, bigint>;
}

export interface WireChunk {
  readonly rows: number;
  readonly columns: readonly WireColumn[];
  readonly partitionEnds: Int32Array | undefined;
}

const newArray = <Kind extends ArrayKind>(kind: Kind, length: number) => new ARRAYS[kind](length) as ArrayOf<Kind>;
const heapOf = (memory: QueryMemory): StringHeap => new StringHeap(memory.pool, (bytes) => memory.allocate(bytes));

export function bytesOfWire({ columns }: WireChunk): number {
  return sumOf(columns, ({ values, strings }) => values.byteLength + (strings ? bytesForStrings(strings) : 0));
}

export function toWire(
  chunk: Chunk,
  formats: readonly Format[],
  partitions: readonly number[] | undefined,
  memory: QueryMemory,
): WireChunk {
  const { spans, partitionEnds } = selectRows(chunk, partitions);
  const rows = sumOf(spans, ([from, to]) => to - from);
  const heap = heapOf(memory);
  const columns = formats.map(({ form, array }, column): WireColumn => {
    const held = memory.pool.view(array, chunk.columns[column]!, chunk.rows);
    // The chunk stays as it is until the attempt ends, and after that nobody uses what was sent.
    if (!partitions && form.kind !== 'ref' && !isWide(form)) return { values: held };
    const values = new ARRAYS[array](rows);
    let at = 0;
    for (const [from, to] of spans) {
      values.set(held.subarray(from, to), at);
      at += to - from;
    }
    if (form.kind === 'ref') return { values, strings: withoutPauses(packStrings(values, heap, newArray)) };
    return isWide(form) ? { values, large: takeLarge(values, heap) } : { values };
  });
  return { rows, columns, partitionEnds };
}

/** It must have rows. */
export function fromWire(wire: WireChunk, formats: readonly Format[], memory: QueryMemory): Chunk {
  const heap = heapOf(memory);
  const writer = new ChunkWriter(memory, { formats, measured: [] });
  writer.reserve(wire.rows);
  for (const [column, target] of writer.columns.entries()) {
    const { values, strings, large = [] } = wire.columns[column]!;
    target.set(values);
    for (const [row, value] of large) target[row] = heap.wides.toCell(value);
    if (!strings) continue;
    const first = heap.storeAll(strings, memory.allocate(bytesForStrings(strings)));
    // A NULL is NaN, and stays so.
    for (let row = 0; row < wire.rows; row++) target[row]! += first + row;
  }
  writer.count = wire.rows;
  return { ...writer.finish()[0]!, partitionEnds: wire.partitionEnds };
}

function selectRows({ rows, partitionEnds: ends }: Chunk, partitions: readonly number[] | undefined) {
  const spans: [from: number, to: number][] = [];
  if (!ends || !partitions) return { spans: [[0, rows]] satisfies typeof spans, partitionEnds: ends };
  const wanted = new Set(partitions);
  let taken = 0;
  const partitionEnds = ends.map((to, partition) => {
    if (!wanted.has(partition)) return taken;
    const from = ends[partition - 1] ?? 0;
    spans.push([from, to]);
    return (taken += to - from);
  });
  return { spans, partitionEnds };
}

function takeLarge(cells: Vector, heap: StringHeap): Map<number, bigint> {
  const large = new Map<number, bigint>();
  for (let row = 0; row < cells.length; row++) {
    const value = heap.wides.toExact(cells[row]!);
    if (typeof value === 'bigint') large.set(row, value);
  }
  return large;
}
