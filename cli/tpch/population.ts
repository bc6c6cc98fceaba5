import { pseudoText } from './grammar.js';
import { Random } from './random.js';

export const SUPPLIERS_PER_PART = 4;
const TEXT_POOL_BYTES = 300 * 2 ** 20;

/** What the tables of one data set have in common: their sizes, the formulas that link them, and the comments' text. */
export class Population {
  readonly suppliers: number;
  readonly parts: number;
  readonly customers: number;
  readonly orders: number;
  readonly clerks: number;
  private readonly textPool: Uint8Array;
  private streams = 0;

  constructor(
    readonly scale: number,
    private readonly seed: number,
  ) {
    this.suppliers = Math.round(10_000 * scale);
    this.parts = Math.round(200_000 * scale);
    this.customers = Math.round(150_000 * scale);
    this.orders = this.customers * 10;
    this.clerks = Math.round(1000 * Math.max(scale, 1));
    // The specification starts at scale 1. Below it the pool shrinks with the data, so that small sets are quick to make.
    const text = pseudoText(Math.ceil(TEXT_POOL_BYTES * Math.min(scale, 1)), this.newRandom());
    this.textPool = new Uint8Array(text.buffer, text.byteOffset, text.length);
  }

  newRandom(): Random {
    return new Random(this.seed, this.streams++);
  }

  comment(random: Random, shortest: number, longest: number): Uint8Array {
    const length = random.between(shortest, longest);
    const start = random.between(0, this.textPool.length - length);
    return this.textPool.subarray(start, start + length);
  }

  /** The key of one of a part's suppliers; `position` counts from 0. */
  supplierOf(partKey: number, position: number): number {
    const { suppliers } = this;
    let stride = Math.floor(suppliers / SUPPLIERS_PER_PART) + Math.floor((partKey - 1) / suppliers);
    // Only tiny scales get here: the specification's stride would name one supplier twice and break the primary key.
    while ((2 * stride) % suppliers === 0 || (3 * stride) % suppliers === 0) stride++;
    return ((partKey + position * stride) % suppliers) + 1;
  }
}

export function retailPriceCents(partKey: number): number {
  return 90_000 + (Math.floor(partKey / 10) % 20_001) + 100 * (partKey % 1000);
}

/** As in `Clerk#000000042`. */
export function numberedName(prefix: string, key: number): string {
  return `${prefix}#${String(key).padStart(9, '0')}`;
}
