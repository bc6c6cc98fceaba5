import type { Exact } from '../../sql/values/exact.js';
import { hashNumber } from '../row.js';

const INDEX_BITS = 14;
const REGISTERS = 1 << INDEX_BITS;
const BIAS_CORRECTION = 0.7213 / (1 + 1.079 / REGISTERS);

/** HyperLogLog: estimates how many different values it has seen, typically within 1%. */
export class DistinctCounter {
  private readonly registers = new Uint8Array(REGISTERS);

  addHash(hash: number): void {
    const index = hash & (REGISTERS - 1);
    const rank = Math.clz32(hash | (REGISTERS - 1)) + 1;
    if (rank > this.registers[index]!) this.registers[index] = rank;
  }

  addNumber(value: Exact): void {
    this.addHash(hashNumber(value));
  }

  estimate(): number {
    let sum = 0;
    let empty = 0;
    for (const rank of this.registers) {
      sum += 2 ** -rank;
      if (rank === 0) empty++;
    }
    const raw = (BIAS_CORRECTION * REGISTERS ** 2) / sum;
    // With few values, the share of untouched registers tells more.
    return Math.round(raw <= 3 * REGISTERS && empty > 0 ? REGISTERS * Math.log(REGISTERS / empty) : raw);
  }
}
