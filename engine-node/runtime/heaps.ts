/**
 * Generated code reaches the pool through one global array for each slab and kind of element. V8 builds such an
 * array's address and length into the machine code, which halves the time of a loop over arrays held in variables.
 */
import { type ArrayKind, ARRAYS } from './formats.js';
import { type MemoryPool, PAGE_BYTES } from './memory-pool.js';

/** Stands for the slab in which a task allocates, which it chooses only when it starts. */
export const HOME = 'Home';

export const heapName = (kind: ArrayKind, slab: number | typeof HOME): string =>
  `$${kind.replace('Array', '')}In${slab}`;

export function withHome(source: string, slab: number): string {
  return source.replaceAll(`In${HOME}[`, `In${slab}[`);
}

export function publishHeaps({ buffers }: MemoryPool): void {
  for (const [slab, buffer] of buffers.entries()) {
    for (const [kind, Elements] of Object.entries(ARRAYS) as [ArrayKind, Int32ArrayConstructor][]) {
      // Without the last page, which is never allocated, even the length in bytes is an int32.
      const heap = new Elements(buffer, 0, (buffer.byteLength - PAGE_BYTES) / Elements.BYTES_PER_ELEMENT);
      Object.assign(globalThis, { [heapName(kind, slab)]: heap });
    }
  }
}
