import { MyriadError } from '../sql/errors.js';
import type { Contents } from '../store/manifest.js';
import type { ObjectDirectory } from '../store/object-directory.js';
import { findDatabases, readCatalog } from './catalog.js';
import { beginConsistentRead } from './consistent-read.js';
import { type CopyOptions, copyTables } from './copy-tables.js';
import { readPosition } from './position.js';
import { readServerSettings } from './server-settings.js';
import { type Source, SourceConnection } from './source.js';

/** One thread encodes what all of them read, and each holds a segment in memory, so more would not pay. */
const READERS = 3;

/**
 * Copies the source as it was at one position, at or after the time of the call. A copy of a source without a
 * trustworthy position could never be used, so then every table is listed as unavailable, with that reason.
 */
export async function takeSnapshot(source: Source, objects: ObjectDirectory, options: CopyOptions): Promise<Contents> {
  const connections: SourceConnection[] = [];
  try {
    while (connections.length <= READERS) connections.push(await SourceConnection.open(source.url));
    const [control, ...readers] = connections as [SourceConnection, ...SourceConnection[]];
    const server = await readServerSettings(control);
    const { caseSensitiveNames } = server;
    const databases = await findDatabases(control, source.databases, caseSensitiveNames);

    const reason = await readPosition(control, server).then(() => undefined, reasonIfDeclined);
    if (reason !== undefined) {
      const { tables, unavailable } = await readCatalog(control, databases);
      const declined = tables.map(({ schema: { database, name } }) => ({ database, name, reason }));
      return { caseSensitiveNames, databases, views: [], tables: [], unavailable: [...unavailable, ...declined] };
    }

    const read = await beginConsistentRead(control, readers, server, databases);
    return {
      caseSensitiveNames,
      databases,
      views: [],
      tables: await copyTables(read, objects, options),
      unavailable: read.catalog.unavailable,
      source: { databases: source.databases, position: read.position },
    };
  } finally {
    for (const connection of connections) connection.close();
  }
}

/** Fails with one clear line if the source cannot be reached, refuses the login or lacks a database. */
export async function checkSource({ url, databases }: Source): Promise<void> {
  const connection = await SourceConnection.open(url);
  try {
    await findDatabases(connection, databases, (await readServerSettings(connection)).caseSensitiveNames);
  } finally {
    connection.close();
  }
}

function reasonIfDeclined(thrown: unknown): string {
  if (thrown instanceof MyriadError && thrown.fault === 'declined') return thrown.message;
  throw thrown;
}
