/**
 * An integer of any size: a number when it is a safe integer, a bigint only otherwise. With one spelling for each
 * value, `===` and `<` work on any two of them, and the common small case never allocates a bigint.
 */
export type Exact = number | bigint;

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export function exact(value: bigint): Exact {
  return value >= -MAX_SAFE && value <= MAX_SAFE ? Number(value) : value;
}
