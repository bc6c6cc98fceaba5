import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Connection } from 'mysql2/promise';
import { startStoreThread, type StoreThread } from '../../cli/store-thread.js';
import type { Source } from '../../mirror/source.js';
import type { Mariadb } from '../../test/support/mariadb.js';

export interface Duration {
  readonly seconds: number;
  /** Of the store's threads together. */
  readonly cpuSeconds: number;
}

/** A source, and the scratch space of the mirrors that follow it. */
export class Rig {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'myriad-bench-'));

  constructor(
    readonly server: Mariadb,
    readonly sql: Connection,
  ) {}

  newDirectory(): string {
    return mkdtempSync(join(this.scratch, 'data-'));
  }

  /** `use` gets the store once it has caught up, and how long that took. */
  async withStore<T>(
    source: Omit<Source, 'url'>,
    dataDirectory: string,
    use: (store: StoreThread, took: Duration) => Promise<T> | T,
  ): Promise<T> {
    const store = await startStoreThread({
      dataDirectory,
      source: { ...source, url: this.server.url },
      onWarning: console.warn,
    });
    try {
      const start = performance.now();
      const before = process.cpuUsage();
      await store.mirrored;
      const { user, system } = process.cpuUsage(before);
      return await use(store, { seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 });
    } finally {
      await store.stop();
    }
  }

  async close(): Promise<void> {
    await this.server.stop();
    rmSync(this.scratch, { recursive: true, force: true });
  }
}
