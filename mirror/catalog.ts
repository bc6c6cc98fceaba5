import { columnType } from '../sql/column-type.js';
import { MyriadError } from '../sql/errors.js';
import type { ColumnSchema, IndexSchema, TableName, TableSchema } from '../sql/schema.js';
import type { Dialect } from '../sql/session.js';
import { quoteName, quoteTable } from '../sql/syntax/quoted.js';
import type { ViewDefinition } from '../store/version.js';
import { asVirtual, indexedExpressionOf, withIndexedPrefixes, withJsonCheck } from './column-definitions.js';
import { type ForeignKey, readForeignKeys } from './foreign-keys.js';
import { Selection } from './selection.js';
import { readServerSettings } from './server-settings.js';
import { quoteText, type Row, type Source, SourceConnection, SourceError } from './source.js';
import { readView } from './views.js';

/** What the source says of one table or view. */
export interface Definition extends TableName {
  /** Why it is not mirrored. */
  readonly excluded?: string | undefined;
  /** Also of a table that a pattern excludes, since its rows may act on others through foreign keys. */
  readonly schema?: TableSchema;
  readonly view?: ViewDefinition;
  readonly foreignKeys: readonly ForeignKey[];
  readonly estimatedRows: number;
}

export interface Catalog {
  /** As the source spells them. */
  readonly databases: readonly string[];
  readonly definitions: readonly Definition[];
}

const NO_SELECT = "the mirror's account may not SELECT from it";
const BY_PATTERN = 'it is left out by --include or --exclude';
/** No such table, and not a view. */
const GONE = new Set([1146, 1347]);

async function visibleDatabases(connection: SourceConnection, selection: Selection): Promise<string[]> {
  return (await connection.query('SHOW DATABASES'))
    .map((row) => row.Database!)
    .filter((name) => selection.hasDatabase(name));
}

/** The tables and views to mirror. Fails with one clear line if the source cannot be reached or lacks a database. */
export function listTables(source: Source): Promise<TableName[]> {
  return SourceConnection.using(source.url, async (connection) => {
    const selection = new Selection(source, (await readServerSettings(connection)).caseSensitiveNames);
    const databases = await visibleDatabases(connection, selection);
    const missing = source.databases.find(
      (name) => !databases.some((found) => selection.fold(found) === selection.fold(name)),
    );
    if (missing !== undefined) {
      throw new MyriadError(
        'unknownDatabase',
        `the source has no database ${missing} that the mirror's account can see`,
      );
    }
    const tables: TableName[] = [];
    for (const database of databases) {
      const rows = await connection.query(`SHOW TABLES FROM ${quoteName(database)}`);
      for (const row of rows) tables.push({ database, name: Object.values(row)[0]! });
    }
    return tables;
  });
}

/** Names that the source does not have are left out. */
export async function readCatalog(
  connection: SourceConnection,
  dialect: Dialect,
  selection: Selection,
  names: readonly TableName[] | 'all',
): Promise<Catalog> {
  const databases = await visibleDatabases(connection, selection);
  const definitions: Definition[] = [];
  for (const database of databases) {
    const own =
      names === 'all' ? undefined : names.filter((each) => selection.fold(each.database) === selection.fold(database));
    if (own?.length === 0) continue;
    const named = own ? `TABLE_NAME IN (${own.map(({ name }) => quoteText(name)).join()})` : 'TRUE';
    const rowsByTable = async (view: string, order = 'TABLE_NAME'): Promise<Map<string, Row[]>> => {
      const where = `TABLE_SCHEMA = ${quoteText(database)} AND ${named}`;
      const rows = await connection.query(`SELECT * FROM information_schema.${view} WHERE ${where} ORDER BY ${order}`);
      // The comparison above may ignore case where the names of databases do not.
      return groupBy(
        rows.filter((row) => row.TABLE_SCHEMA === database),
        'TABLE_NAME',
      );
    };
    const tables = await rowsByTable('TABLES');
    const columns = await rowsByTable('COLUMNS', 'ORDINAL_POSITION');
    const indexes = await rowsByTable('STATISTICS', 'SEQ_IN_INDEX');
    for (const [name, [row]] of tables) {
      const table = { database, name };
      const ownColumns = columns.get(name) ?? [];
      const base = { ...table, foreignKeys: [], estimatedRows: Number(row!.TABLE_ROWS) };
      if (row!.TABLE_TYPE === 'VIEW') {
        const view = selection.has(table)
          ? await toView(connection, dialect, table, ownColumns)
          : { excluded: BY_PATTERN };
        definitions.push({ ...base, ...view });
        continue;
      }
      const excluded = whyExcluded(row!, ownColumns);
      const text = excluded ? undefined : await createStatement(connection, table);
      if (text === undefined) {
        definitions.push({ ...base, excluded: excluded ?? NO_SELECT });
        continue;
      }
      const held = ownColumns.map((column) => {
        const listed = toColumn(column, !selection.has(table) || selection.has(table, column.COLUMN_NAME!));
        if (column.EXTRA!.includes('VIRTUAL')) return asVirtual(listed, text);
        return withIndexedPrefixes(withJsonCheck(listed, text, dialect), indexes.get(name));
      });
      definitions.push({
        ...base,
        excluded: selection.has(table) ? undefined : BY_PATTERN,
        schema: { ...table, columns: held, ...toKeys(ownColumns, indexes.get(name)) },
        foreignKeys: readForeignKeys(text, database, dialect),
      });
    }
  }
  return { databases, definitions };
}

/** Whether the account may not see all of a table or view, or it has just gone. */
function isHidden(thrown: unknown): boolean {
  return thrown instanceof SourceError && (thrown.lacksPrivilege || GONE.has(thrown.errno));
}

/** Undefined if the account may read only some columns, and so sees only those. */
async function createStatement(connection: SourceConnection, table: TableName): Promise<string | undefined> {
  try {
    return (await connection.query(`SHOW CREATE TABLE ${quoteTable(table)}`))[0]!['Create Table'] ?? undefined;
  } catch (thrown) {
    if (isHidden(thrown)) return undefined;
    throw thrown;
  }
}

async function toView(
  connection: SourceConnection,
  dialect: Dialect,
  name: TableName,
  columns: readonly Row[],
): Promise<Pick<Definition, 'view' | 'excluded'>> {
  // As when it has lost a table.
  if (columns.length === 0) return { excluded: 'it is a view whose columns the source cannot list' };
  try {
    const view = await readView(
      connection,
      dialect,
      name,
      columns.map((column) => column.COLUMN_NAME!),
    );
    return view ? { view } : { excluded: 'it is a view with a literal whose bytes are not text' };
  } catch (thrown) {
    if (isHidden(thrown)) return { excluded: "it is a view, and the mirror's account lacks SHOW VIEW on it" };
    // As when its literals' collation does not mix with that of our connection. The other tables must not wait for it.
    if (thrown instanceof SourceError && !thrown.mayPass)
      return { excluded: `it is a view that the source cannot show (error ${thrown.errno})` };
    throw thrown;
  }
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

function whyExcluded({ TABLE_TYPE: type, ENGINE: engine }: Row, columns: readonly Row[]): string | undefined {
  if (type === 'SYSTEM VERSIONED') return 'it is system-versioned';
  if (type !== 'BASE TABLE') return `it is a ${type!.toLowerCase()}`;
  if (engine !== 'InnoDB') return `its engine is ${engine ?? 'unknown'}, not InnoDB`;
  const readable = columns.length > 0 && columns.every((column) => column.PRIVILEGES!.split(',').includes('select'));
  return readable ? undefined : NO_SELECT;
}

function toColumn(row: Row, selected: boolean): ColumnSchema {
  return {
    name: row.COLUMN_NAME!,
    type: selected ? columnType(row.COLUMN_TYPE!, row.COLLATION_NAME) : null,
    declaredType: row.COLUMN_TYPE! + (selected ? '' : ' (excluded)'),
    nullable: row.IS_NULLABLE === 'YES',
    invisible: row.EXTRA!.includes('INVISIBLE'),
  };
}

function toKeys(
  columns: readonly Row[],
  keyParts: readonly Row[] = [],
): Pick<TableSchema, 'primaryKey' | 'indexes' | 'indexedExpressions'> {
  let primaryKey: readonly number[] = [];
  const indexes: IndexSchema[] = [];
  for (const [name, parts] of groupBy(keyParts, 'INDEX_NAME')) {
    const positions = parts.map((part) => columns.findIndex((column) => column.COLUMN_NAME === part.COLUMN_NAME));
    const { INDEX_TYPE, IS_VISIBLE, IGNORED, NON_UNIQUE } = parts[0]!;
    if (positions.includes(-1) || INDEX_TYPE !== 'BTREE' || IS_VISIBLE === 'NO' || IGNORED === 'YES') continue;
    if (name === 'PRIMARY') primaryKey = positions;
    else indexes.push({ columns: positions, unique: NON_UNIQUE === '0' });
  }
  const indexedExpressions = keyParts.flatMap((part) => indexedExpressionOf(part, columns));
  return { primaryKey, indexes, ...(indexedExpressions.length > 0 && { indexedExpressions }) };
}
