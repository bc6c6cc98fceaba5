import { statSync } from 'node:fs';
import type { TableSchema } from '../../sql/schema.js';
import type { StoreClient } from '../../store/client.js';
import { ProgressBar } from '../progress-bar.js';
import { tableFile } from './generate.js';
import { tpchSchemas } from './schema.js';

export const TPCH_DATABASE = 'tpch';

interface StandaloneStore {
  readonly client: Pick<StoreClient, 'latest'>;
  loadFile(schema: TableSchema, path: string): Promise<unknown>;
}

/** The tables that a store still lacks: all at first, and some after an interrupted load. */
export async function missingTpchTables(store: StandaloneStore): Promise<TableSchema[]> {
  const { tables } = await store.client.latest();
  const held = tables.filter(({ schema }) => schema.database === TPCH_DATABASE).map(({ schema }) => schema.name);
  return tpchSchemas(TPCH_DATABASE).filter(({ name }) => !held.includes(name));
}

/** Loads the tables that the store lacks from the generator's files in `directory`. */
export async function loadTpch(store: StandaloneStore, directory: string): Promise<void> {
  const files = (await missingTpchTables(store)).map((schema) => {
    const path = tableFile(directory, schema.name);
    return { schema, path, bytes: statSync(path).size };
  });
  if (files.length === 0) return;

  const bar = new ProgressBar('Loading the store');
  const totalBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let loadedBytes = 0;
  for (const { schema, path, bytes } of files) {
    await store.loadFile(schema, path);
    loadedBytes += bytes;
    bar.update(loadedBytes / totalBytes);
  }
  bar.finish();
}
