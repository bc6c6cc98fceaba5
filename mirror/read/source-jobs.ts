import type { TableName } from '../../sql/schema.js';
import { LiveTable } from '../../store/live/live-table.js';
import { ReadCache } from '../../store/live/read-cache.js';
import { ObjectDirectory } from '../../store/object-directory.js';
import type { TableVersion } from '../../store/version.js';
import type { SourcePosition } from '../position.js';
import { readServerSettings, type ServerSettings } from '../server-settings.js';
import { SourceConnection } from '../source.js';
import { compareRange, type KeyRange } from './compare-range.js';
import { copyTable } from './copy-table.js';
import type { SizedTable } from './key-ranges.js';
import { beginOnMariadb, beginOnMysql } from './snapshot.js';

/** One thread encodes what all of them read, and each holds a segment in memory, so more would not pay. */
const MOST_READERS = 3;
/** The fewest rows worth a key range of their own. */
const LEAF_ROWS = 250_000;

/** Bulk reads of the source: `connect`, `begin`, and then `copy` or `compare`, which disconnect. */
export class SourceJobs {
  private connections: SourceConnection[] = [];
  private readers: readonly SourceConnection[] = [];
  private server!: ServerSettings;

  constructor(
    private readonly onRows: (rows: number) => void,
    private readonly leafRows = LEAF_ROWS,
  ) {}

  async connect(url: string, estimatedRows: number): Promise<void> {
    this.disconnect();
    this.connections.push(await SourceConnection.open(url));
    this.server = await readServerSettings(this.connections[0]!);
    const readers = estimatedRows < 2 * this.leafRows ? 1 : MOST_READERS;
    const wanted = this.server.mariadb ? readers : readers + 1;
    while (this.connections.length < wanted) this.connections.push(await SourceConnection.open(url));
  }

  /** Begins a snapshot. Only an exact position takes a lock, and only on MySQL. */
  async begin(table: TableName, exact: boolean): Promise<SourcePosition> {
    const { server, connections } = this;
    const { readers, position } = await (server.mariadb
      ? beginOnMariadb(connections, server)
      : beginOnMysql(connections[0]!, connections.slice(1), server, exact ? table : undefined));
    this.readers = readers;
    return position;
  }

  copy(table: SizedTable, stagingPath: string): Promise<TableVersion> {
    const staging = new ObjectDirectory(stagingPath);
    return copyTable(this.readers, table, staging, this.leafRows, this.onRows).finally(() => this.disconnect());
  }

  /** Whether the snapshot and the version have the same rows in the range. */
  compare(version: TableVersion, objectsPath: string, range: KeyRange): Promise<boolean> {
    const table = new LiveTable(version, new ObjectDirectory(objectsPath), new ReadCache(Infinity));
    return compareRange(this.readers[0]!, table, range).finally(() => this.disconnect());
  }

  disconnect(): void {
    for (const connection of this.connections.splice(0)) connection.close();
  }
}
