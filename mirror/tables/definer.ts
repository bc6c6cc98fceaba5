import type { TableName } from '../../sql/schema.js';
import { type Catalog, type Definition, readCatalog } from '../catalog.js';
import type { Context } from '../context.js';
import { readPosition } from '../position.js';
import { readServerSettings } from '../server-settings.js';
import { SourceConnection } from '../source.js';

/**
 * Reads definitions, and runs `use` once the binlog has been applied up to a position read after them. By then any
 * DDL that they reflect has been seen, so they hold from there until the binlog says otherwise.
 */
async function withCatalog(
  context: Context,
  names: readonly TableName[] | 'all',
  use: (catalog: Catalog) => void,
): Promise<void> {
  const { catalog, position } = await SourceConnection.using(context.source.url, async (connection) => {
    const server = await readServerSettings(connection);
    const read = await readCatalog(connection, server.dialect, context.registry.selection, names);
    return { catalog: read, position: await readPosition(connection, server) };
  });
  await context.follower.at(context.checkHistory(position), context.signal, () => use(catalog));
}

/** Reads the definitions that the registry lacks. */
export async function define(context: Context): Promise<void> {
  const reading = context.registry.beginReading();
  await withCatalog(context, reading.names, (catalog) => context.registry.adopt(reading, catalog));
}

/** Finds what has changed with nothing in the binlog to name it: by unlogged DDL, or by the account's grants. */
export async function checkDefinitions(context: Context): Promise<void> {
  const { registry } = context;
  const before = new Map(registry.all().map((entry) => [entry, entry.definition]));
  await withCatalog(context, 'all', ({ definitions }) => {
    const found = new Map(definitions.map((definition) => [registry.find(definition), definition]));
    // Of a table that logged DDL has reached meanwhile, the catalog may be the older account.
    const differing = [...before].filter(
      ([entry, held]) => held && held === entry.definition && textOf(held) !== textOf(found.get(entry)),
    );
    const unknown = definitions.filter((definition) => !registry.find(definition));
    registry.redefine({
      kind: 'tables',
      tables: [...differing.map(([{ name }]) => name), ...unknown],
      reason: 'its definition differs from the source',
    });
  });
}

/** Leaves out what varies between two readings of one table: its size, and the order in which its indexes are listed. */
function textOf(definition: Definition | undefined): string {
  const indexes = definition?.schema?.indexes.map((index) => JSON.stringify(index)).sort();
  return JSON.stringify({ ...definition, estimatedRows: 0, schema: { ...definition?.schema, indexes } });
}
