import { statSync } from 'node:fs';
import type { TableSchema } from '../../sql/schema.js';
import { ProgressBar } from '../progress-bar.js';
import type { Progress, StoreThread } from '../store-thread.js';
import { tableFile } from './generate.js';
import { tpchSchemas } from './schema.js';

export const TPCH_DATABASE = 'tpch';

/** The tables that a store still lacks: all at first, and some after an interrupted load. */
export async function missingTpchTables(store: StoreThread): Promise<TableSchema[]> {
  const { tables } = await store.client.latest();
  const held = tables.filter(({ schema }) => schema.database === TPCH_DATABASE).map(({ schema }) => schema.name);
  return tpchSchemas(TPCH_DATABASE).filter(({ name }) => !held.includes(name));
}

/** Fills a standalone store from the generator's files, with one progress bar for all of them. */
export class TpchLoader {
  private showFileProgress: ((fraction: number) => void) | undefined;

  /** To be given to the store when it starts. */
  readonly onProgress = ({ fraction }: Progress): void => this.showFileProgress?.(fraction);

  async loadMissingTables(store: StoreThread, directory: string): Promise<void> {
    const files = (await missingTpchTables(store)).map((schema) => {
      const path = tableFile(directory, schema.name);
      return { schema, path, bytes: statSync(path).size };
    });
    const bar = new ProgressBar('Loading the store');
    const totalBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
    let loadedBytes = 0;
    for (const { schema, path, bytes } of files) {
      this.showFileProgress = (fraction) => bar.update((loadedBytes + fraction * bytes) / totalBytes);
      await store.loadFile(schema, path);
      loadedBytes += bytes;
    }
    this.showFileProgress = undefined;
    bar.finish();
  }
}
