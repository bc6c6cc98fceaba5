import { MyriadError } from '../sql/errors.js';
import type { StoreClient } from '../store/client.js';

/** A database exists while it has a table. */
export async function databaseNames(store: StoreClient): Promise<string[]> {
  const { tables } = await store.latest();
  return [...new Set(tables.map(({ schema }) => schema.database))].sort();
}

export async function tableNames(store: StoreClient, database: string): Promise<string[]> {
  const { tables } = await store.latest();
  const names = tables.flatMap(({ schema }) => (schema.database === database ? [schema.name] : []));
  if (names.length === 0) throw new MyriadError('unknownDatabase', `Unknown database '${database}'`);
  return names.sort();
}

export async function existingDatabase(store: StoreClient, database: string): Promise<string> {
  await tableNames(store, database);
  return database;
}
