import { MyriadError } from '../../sql/errors.js';
import type { TableName } from '../../sql/schema.js';
import type { Change } from '../../store/changes.js';
import { tableKey, type TableVersion, type Version } from '../../store/version.js';
import { DEFAULT_COLLATION, type OwnedTable } from '../define/owned-table.js';

export const INFORMATION_SCHEMA = 'information_schema';
/** The store knows a database only by name, so an unusual collation is kept in a table that no user can name. */
const OPTIONS_TABLE = '';

export interface Database {
  readonly name: string;
  readonly collation: string;
}

export interface Table extends TableVersion {
  readonly schema: OwnedTable;
}

export function isInformationSchema(database: string | null): boolean {
  return database?.toLowerCase() === INFORMATION_SCHEMA;
}

export function databaseCreation(database: string, collation: string): Change[] {
  if (collation === DEFAULT_COLLATION) return [{ kind: 'createDatabase', database }];
  const schema: OwnedTable = { database, name: OPTIONS_TABLE, collation, columns: [], primaryKey: [], indexes: [] };
  return [{ kind: 'createTable', schema }];
}

/** The databases and tables of one version. */
export class Contents {
  constructor(private readonly version: Version) {}

  get databases(): Database[] {
    return [...new Set([INFORMATION_SCHEMA, ...this.version.databases])].sort().map((name) => this.database(name));
  }

  /** The users' own, in order of name. */
  get tables(): Table[] {
    const own = this.version.tables.filter(
      ({ schema }) => schema.name !== OPTIONS_TABLE && !isInformationSchema(schema.database),
    );
    return own.sort((a, b) => (tableKey(a.schema) < tableKey(b.schema) ? -1 : 1));
  }

  findDatabase(name: string): Database | undefined {
    if (isInformationSchema(name)) return { name: INFORMATION_SCHEMA, collation: DEFAULT_COLLATION };
    if (!this.version.databases.includes(name)) return undefined;
    return {
      name,
      collation: this.find({ database: name, name: OPTIONS_TABLE })?.schema.collation ?? DEFAULT_COLLATION,
    };
  }

  database(name: string): Database {
    const database = this.findDatabase(name);
    if (!database) throw new MyriadError('unknownDatabase', `Unknown database '${name}'`);
    return database;
  }

  find({ database, name }: TableName): Table | undefined {
    return this.version.tables.find(({ schema }) => schema.name === name && schema.database === database);
  }

  table(name: TableName): Table {
    const table = name.name === OPTIONS_TABLE ? undefined : this.find(name);
    if (!table) throw new MyriadError('unknownTable', `Table '${name.database}.${name.name}' doesn't exist`);
    return table;
  }
}
