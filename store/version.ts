import type { TableName, TableSchema } from '../sql/schema.js';

/** The name of an immutable object: a hash of its content. */
export type ObjectName = string;

/** One column of one segment: an Arrow IPC object, and what is known of it without reading it. */
export interface ColumnChunk {
  readonly object: ObjectName;
  readonly nulls: number;
  /** For integers, decimals, dates and datetimes with a value: the bounds of the scaled integers, in decimal digits. */
  readonly min?: string;
  readonly max?: string;
}

export interface Segment {
  readonly rows: number;
  /** By position in the schema; null for a column that is not held. */
  readonly columns: readonly (ColumnChunk | null)[];
  /** A bitmap with a set bit for each row that this version no longer has. */
  readonly deletes?: { readonly object: ObjectName; readonly count: number };
  /** Set on recent rows, until compaction has merged them into the segments that are in key order. */
  readonly tail?: true;
}

export interface ColumnSummary {
  /** An estimate of the number of different values. */
  readonly distinct: number;
  /** When present, every segment holds codes into this list of byte-wise different strings; otherwise none does. */
  readonly dictionary?: { readonly object: ObjectName; readonly size: number };
}

export interface TableVersion {
  readonly schema: TableSchema;
  /** By position in the schema. */
  readonly summaries: readonly ColumnSummary[];
  /** Each is sorted by primary key. Their key ranges may overlap. */
  readonly segments: readonly Segment[];
}

/** A table or view that exists but that the engine must not answer for. */
export interface UnavailableTable extends TableName {
  readonly reason: string;
}

export interface ViewDefinition extends TableName {
  /** The SELECT, as the source has stored it. */
  readonly definition: string;
  /** That of the connection that made it, which its literals have. */
  readonly collation: string;
  /** Absent if the source chooses. */
  readonly algorithm?: 'MERGE' | 'TEMPTABLE';
  readonly columns: readonly string[];
}

/** An immutable state of the whole store. */
export interface Version {
  /** Differs between any two states, also across restarts. */
  readonly id: string;
  /** True when the store owns its tables, so that no source stands behind it. */
  readonly standalone: boolean;
  /** False when the source folds the case of table and database names. */
  readonly caseSensitiveNames: boolean;
  /** Also those without tables. */
  readonly databases: readonly string[];
  readonly tables: readonly TableVersion[];
  readonly views: readonly ViewDefinition[];
  readonly unavailable: readonly UnavailableTable[];
}

/** No name holds a NUL. */
export function tableKey({ database, name }: TableName): string {
  return `${database}\0${name}`;
}

export function liveRowsOf({ segments }: TableVersion): number {
  return segments.reduce((sum, { rows, deletes }) => sum + rows - (deletes?.count ?? 0), 0);
}

export function objectsOfTable({ summaries, segments }: Omit<TableVersion, 'schema'>): ObjectName[] {
  const holders = [
    ...summaries.map(({ dictionary }) => dictionary),
    ...segments.flatMap(({ columns, deletes }) => [...columns, deletes]),
  ];
  return holders.flatMap((holder) => (holder ? [holder.object] : []));
}
