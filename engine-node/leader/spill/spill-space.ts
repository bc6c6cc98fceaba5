import { randomUUID } from 'node:crypto';
import { close, openSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type SpillFile, spillFailure } from '../../runtime/spill-file.js';

export interface SpillOptions {
  readonly directory: string;
  readonly mostBytes: number;
  /** For testing: every query spills, in passes that are sized for this much memory. */
  readonly forcedBudget?: number;
}

const sharedCount = (): BigInt64Array => new BigInt64Array(new SharedArrayBuffer(8));

/** A node's spill files. Each loses its name before it is written, so nobody can open it, and it ends with the process. */
export class SpillSpace {
  /** How many are spilling now. */
  queries = 0;
  private readonly total = sharedCount();

  constructor(readonly options: SpillOptions) {}

  open(): SpillFile {
    const path = join(this.options.directory, `myriad-spill-${randomUUID()}`);
    try {
      const descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
      return { descriptor, size: sharedCount(), total: this.total, mostBytes: this.options.mostBytes };
    } catch (thrown) {
      throw spillFailure(thrown);
    }
  }

  /** No thread may be using it. Returns its size. */
  discard({ descriptor, size }: SpillFile): number {
    const bytes = Atomics.load(size, 0);
    Atomics.sub(this.total, 0, bytes);
    // Freeing a large file takes a while, and there is nothing to lose if it fails.
    close(descriptor, () => undefined);
    return Number(bytes);
  }
}
