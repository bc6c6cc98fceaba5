import { MyriadError } from '../sql/errors.js';
import type { SourcePosition } from '../store/manifest.js';
import { type Catalog, readCatalog } from './catalog.js';
import { readPosition, samePosition } from './position.js';
import type { ServerSettings } from './server-settings.js';
import { quoteTable, type SourceConnection, SourceError } from './source.js';

/** Connections whose open transactions all see the source as it was at one position. */
export interface ConsistentRead {
  readonly readers: readonly SourceConnection[];
  readonly position: SourcePosition;
  readonly catalog: Catalog;
}

const BEGIN = 'START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY';
const ATTEMPTS_TO_AGREE = 20;
const LOCK_WAIT_SECONDS = 1;

export function beginConsistentRead(
  control: SourceConnection,
  readers: readonly SourceConnection[],
  server: ServerSettings,
  databases: readonly string[],
): Promise<ConsistentRead> {
  return (server.mariadb ? beginWithoutLocks : beginUnderLock)(control, readers, server, databases);
}

/** MariaDB tells each snapshot's position. If commits keep falling between the snapshots, fewer readers will do. */
const beginWithoutLocks: typeof beginConsistentRead = async (control, candidates, server, databases) => {
  for (let attempt = 1; ; attempt++) {
    await Promise.all(candidates.map((reader) => reader.query(BEGIN)));
    const positions = await Promise.all(candidates.map((reader) => readPosition(reader, server)));
    const position = positions[0]!;
    const readers = candidates.filter((_, i) => samePosition(positions[i]!, position));
    if (readers.length === candidates.length || attempt === ATTEMPTS_TO_AGREE) {
      return { readers, position, catalog: await readCatalog(control, databases) };
    }
  }
};

/**
 * MySQL logs a transaction before it shows it, so a position matches a snapshot only while no write is in flight.
 * A read lock on our tables ensures that for a few round trips. Unlike FLUSH TABLES, it does not wait for long reads.
 */
const beginUnderLock: typeof beginConsistentRead = async (control, readers, server, databases) => {
  const locksFor = ({ tables }: Catalog): string => tables.map(({ schema }) => `${quoteTable(schema)} READ`).join();
  const locks = locksFor(await readCatalog(control, databases));
  if (locks) {
    await control.query(`SET lock_wait_timeout = ${LOCK_WAIT_SECONDS}; LOCK TABLES ${locks}`).catch((error: Error) => {
      if (!(error instanceof SourceError && error.lacksPrivilege)) throw error;
      throw new MyriadError('unavailable', "on MySQL the mirror's account needs LOCK TABLES on the mirrored databases");
    });
  }
  const position = await readPosition(control, server);
  await Promise.all(readers.map((reader) => reader.query(BEGIN)));
  await control.query('UNLOCK TABLES');
  const catalog = await readCatalog(control, databases);
  if (locksFor(catalog) !== locks) throw new MyriadError('unavailable', 'tables came or went as the snapshot began');
  return { readers, position, catalog };
};
