import type { TableName, TableSchema } from '../../sql/schema.js';
import type { Objects } from '../object-directory.js';
import type { ObjectName, TableVersion } from '../version.js';
import { objectsOfTable, tableKey } from '../version.js';
import { TableWriter } from '../write/table-writer.js';
import { LiveTable } from './live-table.js';
import { ReadCache } from './read-cache.js';

/** Rows outside segments may take this much memory, over all tables. */
const MOST_FRESH_BYTES = 32 << 20;

/** The tables of the version that is being made. */
export class LiveTables {
  private readonly tables = new Map<string, LiveTable>();
  private readonly cache = new ReadCache();
  private readonly grown = new Set<LiveTable>();
  private readonly closed = new WeakSet<LiveTable>();
  private freshBytes = 0;

  constructor(private readonly objects: Objects) {}

  get(name: TableName): LiveTable | undefined {
    return this.tables.get(tableKey(name));
  }

  all(): LiveTable[] {
    return [...this.tables.values()];
  }

  /** The table takes changes, but belongs to no version until it is `put`. */
  open(version: TableVersion): LiveTable {
    return new LiveTable(version, this.objects, this.cache, (table, bytes) => {
      if (!this.closed.has(table)) this.grown.add(table);
      if ((this.freshBytes += bytes) > MOST_FRESH_BYTES) this.sealGrown();
    });
  }

  put(table: LiveTable): void {
    this.drop(table.schema);
    this.tables.set(tableKey(table.schema), table);
  }

  create(schema: TableSchema): void {
    this.put(this.open(new TableWriter(schema, this.objects).finish([])));
  }

  drop(name: TableName): void {
    const table = this.get(name);
    if (table) this.close(table);
    this.tables.delete(tableKey(name));
  }

  /** Ends the use of a table, whose objects may then go. */
  close(table: LiveTable): void {
    this.grown.delete(table);
    this.closed.add(table);
    for (const part of table.parts) part.unload();
  }

  seal(): TableVersion[] {
    this.sealGrown();
    return this.all().map((table) => table.seal());
  }

  /** Undoes whatever has changed since `versions` were sealed. */
  revertTo(versions: readonly TableVersion[]): void {
    const wanted = new Set<TableVersion | undefined>(versions);
    for (const table of this.all()) if (!wanted.has(table.sealed)) this.drop(table.schema);
    for (const version of versions) if (!this.get(version.schema)) this.put(this.open(version));
  }

  private sealGrown(): void {
    for (const table of this.grown) table.seal();
    this.grown.clear();
    this.freshBytes = 0;
  }
}

/** What a table needs now, whether or not it is sealed. */
export function objectsInUse({ summaries, parts }: LiveTable): ObjectName[] {
  return objectsOfTable({ summaries, segments: parts.map(({ segment }) => segment) });
}
