/** Segments store these hashes, so changing anything here changes the store's format. */

export const HASH_SEED = 0x2545f491;

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Spreads the last value mixed in over all 32 bits. */
export function finish(hash: number): number {
  const product = Math.imul(mix(hash, 0), 0x85ebca6b);
  return product ^ (product >>> 16);
}
