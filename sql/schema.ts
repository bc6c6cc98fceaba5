import type { SqlType } from './types.js';

export interface TableName {
  readonly database: string;
  readonly name: string;
}

export interface ColumnSchema {
  readonly name: string;
  /** Null when the column cannot be held exactly, which rules out only the queries that use it. */
  readonly type: SqlType | null;
  /** The type as the source spells it, for messages. */
  readonly declaredType: string;
  readonly nullable: boolean;
  /** Left out of `SELECT *`. */
  readonly invisible: boolean;
  /** Of a VIRTUAL column, which is not held: its expression as the source spells it, and the type of its values. */
  readonly virtual?: { readonly expression: string; readonly type: SqlType };
  /** The lengths of its prefixes in indexes, if equal values can differ in length, as `ß` and `ss` do. */
  readonly indexedPrefixes?: readonly number[];
}

export interface IndexSchema {
  /** Positions in `TableSchema.columns`. */
  readonly columns: readonly number[];
  readonly unique: boolean;
}

export interface IndexedExpression {
  readonly expression: string;
  /** That of the generated column, if it is one and we know its type. */
  readonly type: SqlType | null;
}

export interface TableSchema extends TableName {
  readonly columns: readonly ColumnSchema[];
  /** Positions in `columns`; empty for a table without a key. */
  readonly primaryKey: readonly number[];
  /** The source's secondary indexes. They tell what the source would scan; the store does not build them. */
  readonly indexes: readonly IndexSchema[];
  /** Set when the source's indexes have expressions or generated columns. */
  readonly indexedExpressions?: readonly IndexedExpression[];
}

/** The server's own. */
export const SYSTEM_DATABASES: ReadonlySet<string> = new Set([
  'information_schema',
  'mysql',
  'performance_schema',
  'sys',
]);
