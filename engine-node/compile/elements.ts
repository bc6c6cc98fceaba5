/** How generated code reads and writes arrays in the pool. */
import { type ArrayKind, bytesOf } from '../runtime/formats.js';
import { heapName, HOME } from '../runtime/heaps.js';
import { type Address, SLAB_BYTES, slabOf } from '../runtime/memory-pool.js';
import type { FunctionBuilder } from './program-builder.js';

/** From the code for an index to the code for its element. */
export type Elements = (index: string) => string;

/** `base` is the position of the array's first element in its slab. */
export function elementsFrom(kind: ArrayKind, base: string, slab: number | typeof HOME = HOME): Elements {
  return (index) => `${heapName(kind, slab)}[(${base} + ${index}) | 0]`;
}

export const baseOf = (kind: ArrayKind, view: string): string => `${view}.byteOffset >> ${Math.log2(bytesOf(kind, 1))}`;

/** For a typed array that the task has, by default one that it allocated. */
export function elementsOf(
  code: FunctionBuilder,
  hint: string,
  kind: ArrayKind,
  view: string,
  slab?: number,
): Elements {
  return elementsFrom(kind, code.local(hint, baseOf(kind, view)), slab);
}

export function elementsAt(code: FunctionBuilder, hint: string, kind: ArrayKind, address: Address): Elements {
  const base = code.program.sharedParameter(`base ${address}`, (address % SLAB_BYTES) / bytesOf(kind, 1));
  return elementsFrom(kind, code.local(hint, `${base} | 0`), slabOf(address));
}
