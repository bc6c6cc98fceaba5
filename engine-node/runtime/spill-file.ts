/** A temporary file that any thread can append arrays to, and read them back from. */
import { readSync, writeSync } from 'node:fs';
import { MyriadError } from '../../sql/errors.js';
import type { Vector } from './formats.js';
import type { Pausing } from './pausing.js';

export interface SpillFile {
  readonly descriptor: number;
  /** Shared counts of bytes: in this file, and in all of the node's. */
  readonly size: BigInt64Array;
  readonly total: BigInt64Array;
  readonly mostBytes: number;
}

const BYTES_AT_A_TIME = 2 ** 20;

export function spillFailure(thrown: unknown): MyriadError {
  const { code, message } = thrown as NodeJS.ErrnoException;
  const cause = code === 'ENOSPC' || code === 'EDQUOT' ? 'its disk is full' : (code ?? message);
  return new MyriadError('cannotSpill', `the query outgrows --memory, and cannot spill to --spill-dir: ${cause}`);
}

function* transfer(
  move: (descriptor: number, array: Vector, offset: number, bytes: number, position: number) => number,
  descriptor: number,
  array: Vector,
  position: number,
): Pausing<void> {
  for (let done = 0; done < array.byteLength; yield) {
    try {
      const moved = move(descriptor, array, done, Math.min(BYTES_AT_A_TIME, array.byteLength - done), position + done);
      if (moved === 0) throw new Error('a file ends early');
      done += moved;
    } catch (thrown) {
      throw spillFailure(thrown);
    }
  }
}

/** Returns the array's position in the file. */
export function* append({ descriptor, size, total, mostBytes }: SpillFile, array: Vector): Pausing<number> {
  const bytes = BigInt(array.byteLength);
  const position = Number(Atomics.add(size, 0, bytes));
  if (Atomics.add(total, 0, bytes) + bytes > mostBytes)
    throw new MyriadError('cannotSpill', 'the query outgrows both --memory and --spill-limit');
  yield* transfer(writeSync, descriptor, array, position);
  return position;
}

/** Fills `target` from the array at `position`, starting with that one's element `first`. */
export function readInto(target: Vector, descriptor: number, position: number, first: number): Pausing<void> {
  return transfer(readSync, descriptor, target, position + first * target.BYTES_PER_ELEMENT);
}
