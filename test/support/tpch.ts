import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Connection } from 'mysql2/promise';
import { tableFile } from '../../cli/tpch/generate.js';
import { createIndexStatements, createTableStatement, tpchSchemas } from '../../cli/tpch/schema.js';
import type { TableSchema } from '../../sql/schema.js';

/** With these, an answer can only have come from the engine: a query that it declines is an error. */
export const ENGINE_ONLY = 'SET force_parallel_mode = ON, parallel_fallback = OFF';

/** Fills a new database of a MariaDB from the generator's files, and leaves the connection using it. */
export async function loadGeneratedTpch(
  connection: Connection,
  database: string,
  directory: string,
  schemas: readonly TableSchema[] = tpchSchemas(database),
): Promise<void> {
  await createAndUse(connection, database);
  for (const schema of schemas) {
    await connection.query(createTableStatement(schema));
    await loadRows(connection, schema.name, createReadStream(tableFile(directory, schema.name)));
    for (const statement of createIndexStatements(schema)) await connection.query(statement);
    await connection.query(`ANALYZE TABLE ${schema.name}`);
  }
}

export async function createAndUse(connection: Connection, database: string): Promise<void> {
  await connection.query(`CREATE DATABASE ${database} CHARACTER SET utf8mb4`);
  await connection.query(`USE ${database}`);
}

/** From text with `|` between fields. */
export async function loadRows(connection: Connection, table: string, text: Readable): Promise<void> {
  await connection.query({
    sql: `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table} FIELDS TERMINATED BY '|'`,
    infileStreamFactory: () => text,
  });
}
