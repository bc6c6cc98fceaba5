import { columnType } from '../sql/column-type.js';
import { MyriadError } from '../sql/errors.js';
import type { ColumnSchema, IndexSchema, TableSchema } from '../sql/schema.js';
import type { UnavailableTable } from '../store/version.js';
import { quoteText, type Row, type SourceConnection } from './source.js';

export interface SourceTable {
  readonly schema: TableSchema;
  readonly estimatedRows: number;
}

export interface Catalog {
  readonly tables: readonly SourceTable[];
  readonly unavailable: readonly UnavailableTable[];
}

const SYSTEM_DATABASES = new Set(['information_schema', 'mysql', 'performance_schema', 'sys']);

/** The databases to mirror, as the source spells them. Fails if the account cannot see one that was asked for. */
export async function findDatabases(
  connection: SourceConnection,
  wanted: readonly string[],
  caseSensitive: boolean,
): Promise<string[]> {
  const known = (await connection.query('SHOW DATABASES')).map((row) => row.Database!);
  if (wanted.length === 0) return known.filter((name) => !SYSTEM_DATABASES.has(name));
  const fold = (name: string): string => (caseSensitive ? name : name.toLowerCase());
  const found = wanted.map((name) => {
    const match = known.find((candidate) => fold(candidate) === fold(name));
    if (match !== undefined) return match;
    throw new MyriadError('unknownDatabase', `the source has no database ${name} that the mirror's account can see`);
  });
  return [...new Set(found)];
}

export async function readCatalog(connection: SourceConnection, databases: readonly string[]): Promise<Catalog> {
  const tables: SourceTable[] = [];
  const unavailable: UnavailableTable[] = [];
  for (const database of databases) {
    const columns = await rowsByTable(connection, database, 'COLUMNS', 'ORDINAL_POSITION');
    const indexes = await rowsByTable(connection, database, 'STATISTICS', 'SEQ_IN_INDEX');
    for (const [name, [table]] of await rowsByTable(connection, database, 'TABLES', 'TABLE_NAME')) {
      const ownColumns = columns.get(name) ?? [];
      const reason = whyUnavailable(table!, ownColumns);
      if (reason) {
        unavailable.push({ database, name, reason });
      } else {
        const schema = { database, name, columns: ownColumns.map(toColumn), ...toKeys(ownColumns, indexes.get(name)) };
        tables.push({ schema, estimatedRows: Number(table!.TABLE_ROWS) });
      }
    }
  }
  return { tables, unavailable };
}

async function rowsByTable(
  connection: SourceConnection,
  database: string,
  view: string,
  order: string,
): Promise<Map<string, Row[]>> {
  const sql = `SELECT * FROM information_schema.${view} WHERE TABLE_SCHEMA = ${quoteText(database)} ORDER BY ${order}`;
  // The comparison above may ignore case where the names of databases do not.
  const rows = (await connection.query(sql)).filter((row) => row.TABLE_SCHEMA === database);
  return groupBy(rows, 'TABLE_NAME');
}

function groupBy(rows: readonly Row[], column: string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = row[column]!;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(row);
  }
  return groups;
}

function whyUnavailable({ TABLE_TYPE: type, ENGINE: engine }: Row, columns: readonly Row[]): string | undefined {
  if (type === 'SYSTEM VERSIONED') return 'it is system-versioned';
  if (type !== 'BASE TABLE') return `it is a ${type!.toLowerCase()}`;
  if (engine !== 'InnoDB') return `its engine is ${engine ?? 'unknown'}, not InnoDB`;
  const readable = columns.length > 0 && columns.every((column) => column.PRIVILEGES!.split(',').includes('select'));
  return readable ? undefined : "the mirror's account may not SELECT from it";
}

function toColumn(row: Row): ColumnSchema {
  // A virtual column is computed at each read, and may depend on the clock or the connection.
  const virtual = row.EXTRA!.includes('VIRTUAL');
  return {
    name: row.COLUMN_NAME!,
    type: virtual ? null : columnType(row.COLUMN_TYPE!, row.COLLATION_NAME),
    declaredType: row.COLUMN_TYPE! + (virtual ? ' virtual' : ''),
    nullable: row.IS_NULLABLE === 'YES',
    invisible: row.EXTRA!.includes('INVISIBLE'),
  };
}

function toKeys(columns: readonly Row[], keyParts: readonly Row[] = []): Pick<TableSchema, 'primaryKey' | 'indexes'> {
  let primaryKey: readonly number[] = [];
  const indexes: IndexSchema[] = [];
  for (const [name, parts] of groupBy(keyParts, 'INDEX_NAME')) {
    const positions = parts.map((part) => columns.findIndex((column) => column.COLUMN_NAME === part.COLUMN_NAME));
    const { INDEX_TYPE, IS_VISIBLE, IGNORED, NON_UNIQUE } = parts[0]!;
    if (positions.includes(-1) || INDEX_TYPE !== 'BTREE' || IS_VISIBLE === 'NO' || IGNORED === 'YES') continue;
    if (name === 'PRIMARY') primaryKey = positions;
    else indexes.push({ columns: positions, unique: NON_UNIQUE === '0' });
  }
  return { primaryKey, indexes };
}
