import { MyriadError } from '../../sql/errors.js';
import { type ArrayKind, type ArrayOf, ARRAYS } from './formats.js';
import { bytesBeforeFirstPage, Workspace } from './workspace.js';

/** A byte's place in the pool: its slab times `SLAB_BYTES`, plus its offset there. */
export type Address = number;

export const SLAB_BYTES = 2 ** 31;
export const PAGE_BYTES = 2 ** 14;
const SLAB_PAGES = SLAB_BYTES / PAGE_BYTES;
const WASM_PAGE_BYTES = 2 ** 16;
/** The cache leaves the start of each slab to queries, for what kernels must see beside its columns. */
const UNCACHED_PAGES = SLAB_PAGES / 64;

/** Owners of pages. Queries have positive numbers. */
const FREE = 0;
const RESERVED = -2;
export const CACHE = -1;

/** Shared words: the lock, and for each slab how many pages are taken and the page after the last that a query has. */
const LOCK = 0;
const takenPages = (slab: number): number => 1 + 2 * slab;
const queryPagesEnd = (slab: number): number => 2 + 2 * slab;

/** What a thread needs to use the pool. */
export interface SharedPool {
  readonly slabs: readonly WebAssembly.Memory[];
  readonly owners: Int32Array;
  readonly state: Int32Array;
}

const sharedWords = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
export const slabOf = (address: Address): number => Math.floor(address / SLAB_BYTES);
export const pagesFor = (bytes: number): number => Math.max(1, Math.ceil(bytes / PAGE_BYTES));

export const isOutOfMemory = (thrown: unknown): boolean =>
  thrown instanceof MyriadError && thrown.condition === 'outOfMemory';

/** Reserves addresses only: the system provides a page when it is first written. */
export function createPool(bytes: number, threads: number): SharedPool {
  const step = UNCACHED_PAGES * PAGE_BYTES;
  const total = Math.max(1, Math.floor(bytes / step)) * step;
  const owners = sharedWords(total / PAGE_BYTES);
  const slabs = Array.from({ length: Math.ceil(total / SLAB_BYTES) }, (_, slab) => {
    const size = Math.min(SLAB_BYTES, total - slab * SLAB_BYTES);
    // The ends of a slab are taken, so an allocation stays within one, and kernels may read a little past it.
    owners.fill(RESERVED, slab * SLAB_PAGES, slab * SLAB_PAGES + pagesFor(bytesBeforeFirstPage(threads)));
    owners[slab * SLAB_PAGES + size / PAGE_BYTES - 1] = RESERVED;
    const memory = new WebAssembly.Memory({
      initial: size / WASM_PAGE_BYTES,
      maximum: size / WASM_PAGE_BYTES,
      shared: true,
    });
    new Workspace(memory, 0).kernels.writeTables();
    return memory;
  });
  return { slabs, owners, state: sharedWords(takenPages(slabs.length)) };
}

/**
 * The node's one allocator, callable from every thread. Queries take the lowest free pages, which are therefore warm
 * and quickly found, and the cache takes the highest. Pages are not cleared.
 */
export class MemoryPool {
  readonly capacity: number;
  readonly buffers: readonly ArrayBuffer[];
  /** Each slab but for its last page, which is never allocated, so that the length is an int32. */
  readonly bytes: readonly Uint8Array[];
  /** This thread's, by slab. */
  readonly workspaces: readonly Workspace[];
  private readonly owners: Int32Array;
  private readonly state: Int32Array;

  constructor(
    readonly shared: SharedPool,
    thread: number,
  ) {
    this.workspaces = shared.slabs.map((memory) => new Workspace(memory, thread));
    this.buffers = shared.slabs.map(({ buffer }) => buffer);
    this.bytes = this.buffers.map((buffer) => new Uint8Array(buffer, 0, buffer.byteLength - PAGE_BYTES));
    this.owners = shared.owners;
    this.state = shared.state;
    this.capacity = this.owners.length * PAGE_BYTES;
  }

  view<Kind extends ArrayKind>(kind: Kind, address: Address, length: number): ArrayOf<Kind> {
    const buffer = this.buffers[slabOf(address)]!;
    return new ARRAYS[kind as 'Int32Array'](buffer, address % SLAB_BYTES, length) as ArrayOf<Kind>;
  }

  allocate(bytes: number, owner: number, slab?: number): Address {
    const [from, to] = slab === undefined ? [0, Infinity] : [slab * SLAB_PAGES, (slab + 1) * SLAB_PAGES];
    const address = this.take(bytes, owner, from, to);
    if (address === undefined) throw new MyriadError('outOfMemory', "the engine's memory (--memory) is full");
    return address;
  }

  /** Takes only from the pages that the cache leaves alone. */
  allocateBesideCache(bytes: number, query: number, slab: number): Address | undefined {
    return this.take(bytes, query, slab * SLAB_PAGES, slab * SLAB_PAGES + UNCACHED_PAGES);
  }

  get takenBytes(): number {
    return this.buffers.reduce((sum, _, slab) => sum + this.state[takenPages(slab)]! * PAGE_BYTES, 0);
  }

  /** The first slab that is mostly free, or else the one with most room. */
  roomySlab(): number {
    const room = this.buffers.map((buffer, slab) => buffer.byteLength / PAGE_BYTES - this.state[takenPages(slab)]!);
    const first = room.findIndex((pages) => pages > SLAB_PAGES / 2);
    return first >= 0 ? first : room.indexOf(Math.max(...room));
  }

  free(address: Address, bytes: number): void {
    const first = address / PAGE_BYTES;
    this.locked(() => {
      this.owners.fill(FREE, first, first + pagesFor(bytes));
      this.state[takenPages(slabOf(address))]! -= pagesFor(bytes);
    });
  }

  /** Frees all that a query holds. Its tasks must have stopped. */
  freeAll(query: number): void {
    const { owners, state } = this;
    this.locked(() => {
      for (let slab = 0; slab < this.buffers.length; slab++) {
        let end = 0;
        for (let page = slab * SLAB_PAGES, last = state[queryPagesEnd(slab)]!; page < last; page++) {
          if (owners[page] === query) {
            owners[page] = FREE;
            state[takenPages(slab)]!--;
          } else if (owners[page]! > FREE) end = page + 1;
        }
        state[queryPagesEnd(slab)] = end;
      }
    });
  }

  private take(bytes: number, owner: number, from: number, to: number): Address | undefined {
    const pages = pagesFor(bytes);
    return this.locked(() => {
      const first =
        owner === CACHE ? this.highestFree(pages) : this.lowestFree(pages, from, Math.min(to, this.owners.length));
      if (first < 0) return undefined;
      this.owners.fill(owner, first, first + pages);
      const slab = Math.floor(first / SLAB_PAGES);
      const end = queryPagesEnd(slab);
      this.state[takenPages(slab)]! += pages;
      if (owner !== CACHE) this.state[end] = Math.max(this.state[end]!, first + pages);
      return first * PAGE_BYTES;
    });
  }

  private lowestFree(pages: number, from: number, to: number): number {
    for (let page = from, run = 0; page < to; page++) {
      run = this.owners[page] === FREE ? run + 1 : 0;
      if (run === pages) return page - pages + 1;
    }
    return -1;
  }

  private highestFree(pages: number): number {
    for (let page = this.owners.length - 1, run = 0; page >= 0; page--) {
      const open = page < SLAB_PAGES || page % SLAB_PAGES >= UNCACHED_PAGES;
      run = open && this.owners[page] === FREE ? run + 1 : 0;
      if (run === pages) return page;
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
