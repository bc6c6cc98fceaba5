import type { JoinTable } from '../compile/probe.js';
import type { KeyFilter, SliceId } from '../plan/physical.js';
import { bytesOf } from '../runtime/formats.js';
import type { KeySet } from '../runtime/join-index.js';
import type { KeyFilterShape } from '../runtime/kernel-filters.js';
import { type Address, slabOf } from '../runtime/memory-pool.js';
import type { QueryMemory } from '../runtime/query-memory.js';
import { type OpenSource, slabsOf } from './open-source.js';

function copyIn(slab: number, { bits, words }: KeySet, memory: QueryMemory): Address | undefined {
  if (slabOf(bits) === slab) return bits;
  const copy = memory.pool.allocateBesideCache(bytesOf('Int32Array', words), memory.handle.id, slab);
  if (copy !== undefined) memory.pool.view('Int32Array', copy, words).set(memory.pool.view('Int32Array', bits, words));
  return copy;
}

/** The key filters that a scan can use. Leaving one out costs only time. */
export function usableKeyFilters(
  wanted: readonly KeyFilter[],
  source: OpenSource,
  joinTables: ReadonlyMap<SliceId, JoinTable>,
  memory: QueryMemory,
): KeyFilterShape[] {
  return wanted.flatMap(({ column: { id }, slice, key }) => {
    const keys = joinTables.get(slice)!.keySets[key];
    const column = source.columns.findIndex((each) => each.id === id);
    if (!keys || source.columns[column]!.format.array === 'Float64Array') return [];
    const copies = slabsOf(source, column, memory.pool).map((slab) => copyIn(slab, keys, memory));
    return copies.every((copy) => copy !== undefined)
      ? [{ column, keys, copies, sorted: column === source.sortedOn }]
      : [];
  });
}
