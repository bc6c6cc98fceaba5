/** Brings rows of a spilled column back into the pool. */
import { bytesOf, type Format, type Vector } from './formats.js';
import type { Address } from './memory-pool.js';
import { inBlocks, type Pausing } from './pausing.js';
import type { QueryHandle, QueryMemory } from './query-memory.js';
import { readInto } from './spill-file.js';
import { bytesForStrings, StringHeap } from './string-heap.js';
import type { SpilledColumn } from './write-run.js';

export interface Stretch {
  readonly column: SpilledColumn;
  readonly from: number;
  readonly to: number;
}

export interface ColumnRead {
  readonly query: QueryHandle;
  /** It can hold the values of all the stretches, whose own formats may differ. */
  readonly format: Format;
  readonly stretches: readonly Stretch[];
}

/** Returns the address of one array, with the stretches end to end. */
export function* readColumn(memory: QueryMemory, { format, stretches }: ColumnRead): Pausing<Address> {
  const rows = stretches.reduce((sum, { from, to }) => sum + to - from, 0);
  const address = memory.allocate(bytesOf(format.array, rows));
  const values = memory.pool.view(format.array, address, rows);
  const heap = new StringHeap(memory.pool, (bytes) => memory.allocate(bytes));
  let at = 0;
  for (const stretch of stretches) {
    const target = values.subarray(at, (at += stretch.to - stretch.from));
    yield* readValues(stretch, target, format, memory);
    if (stretch.column.terms) yield* addTerms(stretch, target, heap, memory);
  }
  if (format.form.kind === 'ref') yield* readStrings(stretches, values, heap, memory);
  return address;
}

function* readValues({ column, from }: Stretch, target: Vector, format: Format, memory: QueryMemory): Pausing<void> {
  const { array, nullAs } = column.format;
  const held = array === format.array ? target : memory.array(array, target.length);
  yield* readInto(held, column.descriptor, column.values, from);
  if (held !== target) target.set(held);
  if (nullAs !== undefined && !Object.is(nullAs, format.nullAs)) {
    for (let row = 0; row < held.length; row++) if (Object.is(held[row], nullAs)) target[row] = format.nullAs!;
  }
  if (held !== target) memory.freeArray(held);
}

function* addTerms({ column, from }: Stretch, cells: Vector, heap: StringHeap, memory: QueryMemory): Pausing<void> {
  const terms = column.terms!.map(() => memory.array('Float64Array', cells.length));
  for (const [i, term] of terms.entries()) yield* readInto(term, column.descriptor, column.terms![i]!, from);
  yield* inBlocks(cells.length, (first, end) => {
    for (let row = first; row < end; row++) {
      if (!(Math.abs(cells[row]!) > Number.MAX_SAFE_INTEGER)) continue;
      let value = BigInt(cells[row]!);
      for (const term of terms) value += BigInt(term[row]!);
      cells[row] = heap.wides.toCell(value);
    }
  });
  for (const term of terms) memory.freeArray(term);
}

function* readStrings(
  stretches: readonly Stretch[],
  refs: Vector,
  heap: StringHeap,
  memory: QueryMemory,
): Pausing<void> {
  const offsets = memory.array('Int32Array', refs.length + 1).fill(0, 0, 1);
  const hashes = memory.array('Int32Array', refs.length);
  const spans: { column: SpilledColumn; first: number; start: number; end: number }[] = [];
  let [at, size] = [0, 0];
  for (const { column, from, to } of stretches) {
    const own = offsets.subarray(at, at + to - from + 1);
    yield* readInto(own, column.descriptor, column.strings!.offsets, from);
    yield* readInto(hashes.subarray(at, (at += to - from)), column.descriptor, column.strings!.hashes, from);
    const [first, start] = [own[0]!, size];
    size += own.at(-1)! - first;
    for (let row = 0; row < own.length; row++) own[row]! += start - first;
    spans.push({ column, first, start, end: size });
  }
  const bytes = memory.array('Uint8Array', size);
  for (const { column, first, start, end } of spans)
    yield* readInto(bytes.subarray(start, end), column.descriptor, column.strings!.bytes, first);
  const data = { kind: 'strings', offsets, bytes, hashes, validity: null } as const;
  const firstRef = heap.storeAll(data, memory.allocate(bytesForStrings(data)));
  for (let row = 0; row < refs.length; row++) if (!Number.isNaN(refs[row])) refs[row] = firstRef + row;
  for (const array of [offsets, hashes, bytes]) memory.freeArray(array);
}
