import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { MyriadError } from '../sql/errors.js';
import { replaceFile } from './durable-file.js';
import type { ObjectName } from './version.js';

const NAME_DIGITS = 32;
const NAME = new RegExp(`^[0-9a-f]{${NAME_DIGITS}}$`);

/** Immutable files named by their content. It keeps no state, so any thread can make one from the same path. */
export class ObjectDirectory {
  constructor(readonly path: string) {}

  put(bytes: Uint8Array): ObjectName {
    const name = createHash('sha256').update(bytes).digest('hex').slice(0, NAME_DIGITS);
    if (!existsSync(this.pathOf(name))) replaceFile(this.pathOf(name), bytes);
    return name;
  }

  /** The bytes have a buffer to themselves, which can be transferred to another thread. */
  async read(name: ObjectName): Promise<Uint8Array> {
    const file = await open(this.pathOf(name)).catch((error: NodeJS.ErrnoException) => {
      throw new MyriadError('unavailable', `cannot read the store's object ${name}: ${error.code}`);
    });
    try {
      const bytes = new Uint8Array((await file.stat()).size);
      const { bytesRead } = await file.read(bytes, 0, bytes.length, 0);
      if (bytesRead < bytes.length) throw new MyriadError('unavailable', `the store's object ${name} is cut short`);
      return bytes;
    } finally {
      await file.close();
    }
  }

  readSync(name: ObjectName): Uint8Array {
    return readFileSync(this.pathOf(name));
  }

  /** Also removes what an interrupted `put` left behind. */
  removeAllBut(kept: ReadonlySet<ObjectName>): void {
    for (const file of readdirSync(this.path)) {
      if (NAME.test(file.replace(/\.partial$/, '')) && !kept.has(file)) rmSync(join(this.path, file), { force: true });
    }
  }

  private pathOf(name: ObjectName): string {
    if (!NAME.test(name)) throw new MyriadError('internal', 'an object name must be a content hash');
    return join(this.path, name);
  }
}
