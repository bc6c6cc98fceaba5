import { EventEmitter } from 'node:events';
import type { TableName } from '../../sql/schema.js';
import type { LiveTables } from '../../store/live/live-tables.js';
import { tableKey } from '../../store/version.js';
import type { Effect } from '../binlog/statements.js';
import type { Catalog, Definition } from '../catalog.js';
import type { Selection } from '../selection.js';
import { Entry } from './entry.js';
import { linkOf, withDescendants } from './links.js';

/** What is kept of a registry across restarts. */
export interface SavedRegistry {
  readonly definitions: readonly Definition[];
  /** The names whose definitions are to be read again, or `all` if there may be others too. */
  readonly unread: readonly TableName[] | 'all';
}

/** A reading of the catalog. Whatever the binlog redefines before it is adopted may be out of date in it. */
export interface Reading {
  readonly names: SavedRegistry['unread'];
  readonly outdated: Set<string>;
  /** Why all of it is. */
  whollyOutdated?: string;
}

/**
 * Every table and view of the mirrored databases. It emits `change`, and `lost` when a table goes out of service.
 * A table is in service only while all the tables whose foreign keys can act on it are defined.
 */
export class Registry extends EventEmitter {
  /** Counts changes. */
  revision = 0;
  private readonly entries = new Map<string, Entry>();
  private mayLackNames: boolean;
  private databasesUnread = true;
  private reading: Reading | undefined;

  constructor(
    private readonly live: LiveTables,
    readonly selection: Selection,
    public databases: readonly string[],
    { definitions, unread }: SavedRegistry,
  ) {
    super();
    this.mayLackNames = unread === 'all';
    if (unread !== 'all') for (const name of unread) this.entryFor(name);
    for (const definition of definitions) {
      Object.assign(this.entryFor(definition), { definition, table: live.get(definition) });
    }
    this.relink();
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  find(name: TableName): Entry | undefined {
    return this.entries.get(this.keyOf(name));
  }

  /** By `tableKey`, for a caller that asks too often to spell it each time. */
  findByKey(key: string): Entry | undefined {
    return this.entries.get(this.selection.fold(key));
  }

  get hasUnread(): boolean {
    return this.mayLackNames || this.databasesUnread || this.all().some(({ definition }) => !definition);
  }

  save(): SavedRegistry {
    return { definitions: this.all().flatMap(({ definition }) => definition ?? []), unread: this.unread() };
  }

  /** Takes tables out of service, and spoils their loads, because their rows are no longer known. */
  reload(entries: Iterable<Entry>, reason: string): void {
    for (const entry of entries) {
      const { table, load } = entry;
      if (!table && !load) continue;
      Object.assign(entry, { table: undefined, load: undefined, reason });
      load?.spoiled.abort();
      if (table) {
        this.live.drop(table.schema);
        this.emit('lost', entry);
      }
      this.changed();
    }
  }

  /** Forgets both the rows and the definitions of what an effect reaches. */
  redefine(effect: Effect): void {
    const { selection, reading } = this;
    const reason = effect.kind === 'database' ? 'its database was dropped or created' : effect.reason;
    let named: Entry[];
    if (effect.kind === 'tables') {
      named = effect.tables
        .filter(({ database }) => selection.hasDatabase(database))
        .map((name) => this.entryFor(name));
      if (named.length === 0) return;
    } else {
      if (effect.kind === 'database' && !selection.hasDatabase(effect.database)) return;
      const isReached = ({ name }: Entry): boolean =>
        effect.kind === 'everything' || selection.fold(name.database) === selection.fold(effect.database);
      named = this.all().filter(isReached);
      this.mayLackNames ||= effect.kind === 'everything';
      this.databasesUnread = true;
      if (reading) reading.whollyOutdated = reason;
    }
    // Renaming a table or a column rewrites the foreign keys that refer to it.
    const direct = new Set<Entry | undefined>(named);
    const referring = this.all().filter(({ definition }) =>
      definition?.foreignKeys.some(({ parent }) => direct.has(this.find(parent))),
    );
    for (const entry of withDescendants([...named, ...referring])) {
      const why = direct.has(entry) ? reason : 'a table that its foreign keys refer to has changed';
      this.reload([entry], why);
      Object.assign(entry, { definition: undefined, reason: why });
      reading?.outdated.add(this.keyOf(entry.name));
    }
    this.relink();
  }

  beginReading(): Reading {
    return (this.reading = { names: this.unread(), outdated: new Set() });
  }

  /** Call this once the binlog has been applied up to a position that was read after the catalog. */
  adopt({ names, outdated, whollyOutdated }: Reading, { databases, definitions }: Catalog): void {
    this.reading = undefined;
    if (whollyOutdated !== undefined) {
      // The names are still worth having, so that users are told why their tables are not served.
      for (const definition of definitions)
        if (!this.find(definition)) this.entryFor(definition).reason = whollyOutdated;
      return this.changed();
    }
    const isOutdated = (name: TableName): boolean => outdated.has(this.keyOf(name));
    const gone = new Set(names === 'all' ? this.all() : names.map((name) => this.entryFor(name)));
    for (const definition of definitions) {
      if (names !== 'all' && !gone.has(this.find(definition)!)) continue;
      const entry = this.entryFor(definition);
      gone.delete(entry);
      if (entry.definition || isOutdated(definition)) continue;
      if (definition.foreignKeys.some(({ parent }) => isOutdated(parent))) continue;
      entry.definition = definition;
      entry.name = { database: definition.database, name: definition.name };
    }
    for (const { name, definition } of gone)
      if (!definition && !isOutdated(name)) this.entries.delete(this.keyOf(name));
    this.mayLackNames = false;
    this.databasesUnread = false;
    this.databases = databases;
    this.relink();
  }

  changed(): void {
    this.revision++;
    this.emit('change');
  }

  private unread(): SavedRegistry['unread'] {
    return this.mayLackNames ? 'all' : this.all().flatMap(({ name, definition }) => (definition ? [] : [name]));
  }

  private keyOf(name: TableName): string {
    return this.selection.fold(tableKey(name));
  }

  private entryFor({ database, name }: TableName): Entry {
    const key = this.keyOf({ database, name });
    if (!this.entries.has(key)) this.entries.set(key, new Entry({ database, name }));
    return this.entries.get(key)!;
  }

  private relink(): void {
    const entries = this.all();
    const orphans = new Map<Entry, TableName>();
    for (const entry of entries) Object.assign(entry, { links: [], obstacle: undefined, depth: 0 });
    for (const child of entries) {
      for (const key of child.definition?.foreignKeys ?? []) {
        const parent = this.find(key.parent);
        if (parent?.definition?.schema)
          parent.links.push(linkOf(key, parent.definition.schema, child, child.definition!.schema!));
        else orphans.set(child, key.parent);
      }
    }
    for (const [orphan, { database, name }] of orphans) {
      for (const entry of withDescendants([orphan])) {
        entry.obstacle = `foreign keys let ${database}.${name} change it, and the mirror does not follow that table`;
      }
    }
    for (const entry of entries) for (const reached of withDescendants([entry])) reached.depth++;
    this.changed();
  }
}
