import { MyriadError } from '../../sql/errors.js';
import { WriteFailure } from '../../store/durable-file.js';
import type { LiveTable } from '../../store/live/live-table.js';
import type { Row } from '../../store/row.js';
import { firesForeignKeys, RowDecoder, type RowsEvent } from '../binlog/rows.js';
import type { TableMap } from '../binlog/table-map.js';
import type { MirrorCounters } from '../context.js';
import type { LogPoint } from '../position.js';
import type { Entry } from './entry.js';
import { type Link, withDescendants } from './links.js';
import type { Registry } from './registry.js';
import { actionOf, applyRowChange, mayGoOn, type RowChange } from './row-change.js';

/** Repeats row events in the mirror's tables, with the actions of foreign keys that the binlog leaves out. */
export class Applier {
  /** The links are new whenever any definition is. */
  private readonly decoders = new WeakMap<TableMap, { links: readonly Link[]; decoder: RowDecoder }>();

  constructor(
    private readonly registry: Registry,
    private readonly mariadb: boolean,
    private readonly counters: MirrorCounters,
  ) {}

  /** `at` is where the event's transaction begins. */
  apply(event: RowsEvent, at: LogPoint, isXa: boolean): void {
    const entry = this.registry.findByKey(event.map.key);
    if (!entry?.definition?.schema) return;
    // MariaDB logs an XA commit a moment before snapshots see it, so a snapshot's position does not tell if it has.
    if (isXa) {
      const loading = [...withDescendants([entry])].filter(({ load }) => load && !load.begun);
      this.registry.reload(loading, 'an XA transaction committed as its copy began');
    }
    const fires = entry.links.length > 0 && firesForeignKeys(event);
    if (!entry.table && !entry.load && !fires) return;
    this.guarded(entry, () =>
      this.decoderFor(event.map, entry).decode(event, (before, after) => {
        this.counters.rowChanges++;
        this.change(entry, { kind: 'row', before, after }, at);
        if (fires && before) this.follow(entry, before, after, at);
      }),
    );
  }

  /** Applies a spooled change to a table that is not yet in service. Other tables had their share when it was new. */
  replay(entry: Entry, table: LiveTable, change: RowChange): void {
    const links = entry.links.filter(({ child }) => child === entry);
    applyRowChange(table, change, links, (before, after) => {
      for (const link of links) {
        const action = actionOf(link, before, after);
        if (action === 'reload') this.reloadChild(entry, link);
        else if (action) this.replay(entry, table, action);
      }
    });
  }

  private change(entry: Entry, change: RowChange, at: LogPoint): void {
    const { table, links, load } = entry;
    if (table) return applyRowChange(table, change, links, (before, after) => this.follow(entry, before, after, at));
    load?.spool.add(at, change);
    if (change.kind === 'row') return;
    for (const link of links) if (link.child !== entry && mayGoOn(change, link)) this.reloadChild(entry, link);
  }

  private follow(entry: Entry, before: Row, after: Row | undefined, at: LogPoint): void {
    for (const link of entry.links) {
      const action = actionOf(link, before, after);
      if (action === 'reload') this.reloadChild(entry, link);
      else if (action) this.guarded(link.child, () => this.change(link.child, action, at));
    }
  }

  private reloadChild(parent: Entry, { child }: Link): void {
    this.registry.reload(withDescendants([child]), `a foreign key to ${parent.label} has changed rows unlogged`);
  }

  /** Any failure costs the table, and those that it would have acted on. But a reload is no cure for a full disk. */
  private guarded(entry: Entry, work: () => void): void {
    try {
      work();
    } catch (thrown) {
      if (thrown instanceof WriteFailure) throw thrown;
      this.registry.reload(withDescendants([entry]), MyriadError.from(thrown).message);
    }
  }

  private decoderFor(map: TableMap, { definition, links }: Entry): RowDecoder {
    const known = this.decoders.get(map);
    if (known?.links === links) return known.decoder;
    const compared = new Set(links.flatMap(({ onUpdate, parentColumns }) => (onUpdate ? parentColumns : [])));
    const decoder = new RowDecoder(map, definition!.schema!, compared, this.mariadb);
    this.decoders.set(map, { links, decoder });
    return decoder;
  }
}
