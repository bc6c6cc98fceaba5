import type { TableName } from '../../sql/schema.js';
import type { LiveTable } from '../../store/live/live-table.js';
import { BackOff } from '../back-off.js';
import type { Definition } from '../catalog.js';
import type { Link } from './links.js';
import type { Spool } from './spool.js';

/** A copy that is under way, and the changes that it will have to catch up with. */
export interface Load {
  readonly spool: Spool;
  readonly spoiled: AbortController;
  /** Whether the copy's snapshot has begun. */
  begun: boolean;
}

/** One name of a table or view, and what the mirror knows about it at the position that it has reached. */
export class Entry {
  /** Undefined while it is to be read again. */
  definition: Definition | undefined;
  /** The foreign keys that lead from it. */
  links: Link[] = [];
  /** How many tables can reach it through such keys. A parent has fewer than its child. */
  depth = 0;
  /** Why it cannot be loaded, though it is defined. */
  obstacle: string | undefined;
  /** Set while it is in service. */
  table: LiveTable | undefined;
  load: Load | undefined;
  /** Why it last went out of service, or failed to load. */
  reason = 'it has not been copied yet';
  readonly backOff = new BackOff();

  constructor(public name: TableName) {}

  get label(): string {
    return `${this.name.database}.${this.name.name}`;
  }

  /** Why it is not meant to be in service. */
  get exclusion(): string | undefined {
    return this.definition && (this.definition.excluded ?? this.obstacle);
  }

  get needsLoad(): boolean {
    return this.definition?.schema !== undefined && this.exclusion === undefined && !this.table;
  }
}
