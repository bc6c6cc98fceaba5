/** A seeded stream of uniform choices (a small fast counter generator), the same on every machine. */
export class Random {
  // In a typed array because V8 boxes fields that do not fit in 31 bits.
  private readonly state: Int32Array;

  /** Streams of one seed are independent, so that changing one table leaves the others as they were. */
  constructor(seed: number, stream: number) {
    this.state = Int32Array.of(0x9e3779b9, seed, stream, 1);
    for (let round = 0; round < 16; round++) this.fraction();
  }

  /** An integer, with both bounds included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  pickDistinct<T>(choices: readonly T[], count: number): T[] {
    const picked = new Set<T>();
    while (picked.size < count) picked.add(this.pick(choices));
    return [...picked];
  }

  private fraction(): number {
    const { state } = this;
    const b = state[1]!;
    const c = state[2]!;
    const output = (state[0]! + b + state[3]!) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + output;
    state[3] = state[3]! + 1;
    return (output >>> 0) / 2 ** 32;
  }
}

/** The integers from `low` to `high`, both included. */
export function range(low: number, high: number): number[] {
  return Array.from({ length: high - low + 1 }, (_, index) => low + index);
}
