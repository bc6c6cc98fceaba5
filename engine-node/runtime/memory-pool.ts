import { MyriadError } from '../../sql/errors.js';
import { type ArrayKind, type ArrayOf, ARRAYS } from './formats.js';

/** A byte's place in the pool: its slab times `SLAB_BYTES`, plus its offset there. */
export type Address = number;

export const SLAB_BYTES = 2 ** 30;
export const PAGE_BYTES = 2 ** 14;
const SLAB_PAGES = SLAB_BYTES / PAGE_BYTES;
const WASM_PAGE_BYTES = 2 ** 16;

/** Owners of pages. Queries have positive numbers. */
const FREE = 0;
const RESERVED = -2;
export const CACHE = -1;

const [LOCK, QUERY_PAGES_END] = [0, 1];

/** What a thread needs to use the pool. */
export interface SharedPool {
  readonly slabs: readonly WebAssembly.Memory[];
  readonly owners: Int32Array;
  readonly state: Int32Array;
}

const sharedWords = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
export const pagesFor = (bytes: number): number => Math.max(1, Math.ceil(bytes / PAGE_BYTES));

/** Reserves addresses only: the system provides a page when it is first written. */
export function createPool(bytes: number): SharedPool {
  const total = Math.ceil(bytes / WASM_PAGE_BYTES) * WASM_PAGE_BYTES;
  const owners = sharedWords(total / PAGE_BYTES);
  const slabs = Array.from({ length: Math.ceil(total / SLAB_BYTES) }, (_, slab) => {
    const size = Math.min(SLAB_BYTES, total - slab * SLAB_BYTES);
    // Taking each slab's last page keeps every allocation within one slab.
    owners[slab * SLAB_PAGES + size / PAGE_BYTES - 1] = RESERVED;
    return new WebAssembly.Memory({ initial: size / WASM_PAGE_BYTES, maximum: size / WASM_PAGE_BYTES, shared: true });
  });
  return { slabs, owners, state: sharedWords(2) };
}

/**
 * The node's one allocator, callable from every thread. Queries take the lowest free pages, which are therefore warm
 * and quickly found, and the cache takes the highest. Pages are not cleared.
 */
export class MemoryPool {
  readonly capacity: number;
  readonly buffers: readonly ArrayBuffer[];
  private readonly owners: Int32Array;
  private readonly state: Int32Array;

  constructor(readonly shared: SharedPool) {
    this.buffers = shared.slabs.map(({ buffer }) => buffer);
    this.owners = shared.owners;
    this.state = shared.state;
    this.capacity = this.owners.length * PAGE_BYTES;
  }

  view<Kind extends ArrayKind>(kind: Kind, address: Address, length: number): ArrayOf<Kind> {
    const buffer = this.buffers[Math.floor(address / SLAB_BYTES)]!;
    return new ARRAYS[kind as 'Int32Array'](buffer, address % SLAB_BYTES, length) as ArrayOf<Kind>;
  }

  allocate(bytes: number, owner: number): Address {
    const pages = pagesFor(bytes);
    const first = this.locked(() => {
      const found = this.findFree(pages, owner === CACHE ? -1 : 1);
      if (found < 0) return found;
      this.owners.fill(owner, found, found + pages);
      if (owner !== CACHE) this.state[QUERY_PAGES_END] = Math.max(this.state[QUERY_PAGES_END]!, found + pages);
      return found;
    });
    if (first < 0) throw new MyriadError('outOfMemory', "the engine's memory (--memory) is full");
    return first * PAGE_BYTES;
  }

  free(address: Address, bytes: number): void {
    const first = address / PAGE_BYTES;
    this.locked(() => this.owners.fill(FREE, first, first + pagesFor(bytes)));
  }

  /** Frees all that a query holds. Its tasks must have stopped. */
  freeAll(query: number): void {
    this.locked(() => {
      const { owners, state } = this;
      let end = 0;
      for (let page = 0, last = state[QUERY_PAGES_END]!; page < last; page++) {
        if (owners[page] === query) owners[page] = FREE;
        else if (owners[page]! > FREE) end = page + 1;
      }
      state[QUERY_PAGES_END] = end;
    });
  }

  private findFree(pages: number, step: 1 | -1): number {
    const { owners } = this;
    for (let page = step > 0 ? 0 : owners.length - 1, run = 0; page >= 0 && page < owners.length; page += step) {
      run = owners[page] === FREE ? run + 1 : 0;
      if (run === pages) return step > 0 ? page - pages + 1 : page;
    }
    return -1;
  }

  private locked<T>(work: () => T): T {
    while (Atomics.compareExchange(this.state, LOCK, 0, 1) !== 0) Atomics.wait(this.state, LOCK, 1);
    try {
      return work();
    } finally {
      Atomics.store(this.state, LOCK, 0);
      Atomics.notify(this.state, LOCK, 1);
    }
  }
}
