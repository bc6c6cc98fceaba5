import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MyriadError } from '../sql/errors.js';
import { errorCode, replaceFileSync } from './durable-file.js';
import type { ObjectName } from './version.js';

const NAME_DIGITS = 32;
const HASHED_AT_ONCE = 2 ** 20;
export const OBJECT_NAME = new RegExp(`^[0-9a-f]{${NAME_DIGITS}}$`);

/** Where a writer keeps objects. */
export interface Objects {
  put(bytes: Uint8Array): ObjectName;
  readSync(name: ObjectName): Uint8Array;
}

/** An object that is missing, or whose content does not have the hash that names it. */
export class DamagedObject extends MyriadError {
  constructor(readonly object: ObjectName) {
    super('unavailable', `the store's object ${object} is damaged or missing`);
  }
}

export function nameOf(bytes: Uint8Array): ObjectName {
  return createHash('sha256').update(bytes).digest('hex').slice(0, NAME_DIGITS);
}

/** Immutable files named by their content. It keeps no state, so any thread can make one from the same path. */
export class ObjectDirectory implements Objects {
  constructor(readonly path: string) {}

  put(bytes: Uint8Array): ObjectName {
    const name = nameOf(bytes);
    if (!existsSync(this.pathOf(name))) replaceFileSync(this.pathOf(name), bytes);
    return name;
  }

  /** The bytes have a buffer to themselves, which can be transferred to another thread. */
  async read(name: ObjectName): Promise<Uint8Array> {
    const file = await readFile(this.pathOf(name)).catch((thrown: unknown) => cannotRead(name, thrown));
    const bytes = file.length === file.buffer.byteLength ? new Uint8Array(file.buffer) : new Uint8Array(file);
    // Hashing on another thread would take a copy, which costs as much time and doubles the memory.
    const hash = createHash('sha256').update(bytes.subarray(0, HASHED_AT_ONCE));
    for (let at = HASHED_AT_ONCE; at < bytes.length; at += HASHED_AT_ONCE) {
      await nextTurn();
      hash.update(bytes.subarray(at, at + HASHED_AT_ONCE));
    }
    if (!hash.digest('hex').startsWith(name)) throw new DamagedObject(name);
    return bytes;
  }

  readSync(name: ObjectName): Uint8Array {
    let bytes;
    try {
      bytes = readFileSync(this.pathOf(name));
    } catch (thrown) {
      cannotRead(name, thrown);
    }
    if (nameOf(bytes) !== name) throw new DamagedObject(name);
    return bytes;
  }

  pathOf(name: ObjectName): string {
    if (!OBJECT_NAME.test(name)) throw new MyriadError('internal', 'an object name must be a content hash');
    return join(this.path, name);
  }
}

function cannotRead(name: ObjectName, thrown: unknown): never {
  const code = errorCode(thrown);
  if (code === 'ENOENT' || code === 'EIO') throw new DamagedObject(name);
  throw new MyriadError('unavailable', `cannot read the store's object ${name}: ${code}`);
}
