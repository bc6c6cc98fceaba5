import type { Connection } from 'mysql2/promise';

export type Value = { toString(): string } | null;

/** Values as the engine's driver gives them: spelling them for comparison is not part of a query's time. */
export interface Rows {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

export type ContenderName = 'Myriad' | 'Myriad, 1 worker' | 'DuckDB' | 'MariaDB';

/** One engine in one configuration. */
export interface Contender {
  readonly name: ContenderName;
  /** False when it computes some decimals as doubles, and names columns in its own way. */
  readonly followsMysql: boolean;
  /** True when it is too slow for warm runs. */
  readonly runsOnce: boolean;
  /** Reads the whole result. Gives nothing when the query ran out of time. */
  run(sql: string): Promise<Rows | undefined>;
}

export async function readRows(connection: Connection, sql: string): Promise<Rows> {
  const [rows, fields] = await connection.query({ sql, rowsAsArray: true, dateStrings: true });
  return { columns: fields.map(({ name }) => name), rows: rows as unknown as Value[][] };
}
