import type { ColumnSchema, TableSchema } from '../../sql/schema.js';
import type { Action, ForeignKey } from '../foreign-keys.js';
import type { Entry } from './entry.js';

/** A foreign key with actions, seen from its parent. */
export interface Link {
  readonly child: Entry;
  /** Positions in the child's schema, and in the parent's. */
  readonly columns: readonly number[];
  readonly parentColumns: readonly number[];
  readonly onDelete?: Action | undefined;
  readonly onUpdate?: Action | undefined;
  /** Whether the mirror holds both sides, in types whose values it can compare. */
  readonly canFollow: boolean;
}

export function linkOf(key: ForeignKey, parent: TableSchema, child: Entry, childSchema: TableSchema): Link {
  const positionsIn = ({ columns }: TableSchema, names: readonly string[]): number[] =>
    names.map((name) => columns.findIndex((column) => column.name.toLowerCase() === name.toLowerCase()));
  const columns = positionsIn(childSchema, key.columns);
  const parentColumns = positionsIn(parent, key.parentColumns);
  const canFollow = columns.every((position, i) =>
    alike(childSchema.columns[position], parent.columns[parentColumns[i]!]),
  );
  return { child, columns, parentColumns, onDelete: key.onDelete, onUpdate: key.onUpdate, canFollow };
}

/** InnoDB compares what it stores, so any difference but a string's length could change what matches. */
function alike(a: ColumnSchema | undefined, b: ColumnSchema | undefined): boolean {
  if (!a?.type || !b?.type) return false;
  if (a.type.kind !== 'string' || b.type.kind !== 'string') return JSON.stringify(a.type) === JSON.stringify(b.type);
  return a.type.collation === b.type.collation;
}

/** The tables, and all those that their foreign keys' actions can reach. */
export function withDescendants(entries: Iterable<Entry>): Set<Entry> {
  const reached = new Set(entries);
  for (const { links } of reached) for (const { child } of links) reached.add(child);
  return reached;
}
