import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { createGunzip } from 'node:zlib';
import type { Connection } from 'mysql2/promise';
import { corpusPath } from '../support/corpus.js';
import { createAndUse, loadRows } from '../support/tpch.js';

const read = (...parts: string[]) => readFileSync(corpusPath('tpch', ...parts), 'utf8');

/** The TPC's own data at scale 0.01. */
export async function loadCorpusTpch(connection: Connection, database: string) {
  await createAndUse(connection, database);
  const statements = (read('schema.sql') + read('indexes.sql')).split(';').filter((text) => text.trim());
  for (const statement of statements) await connection.query(statement);
  for (const file of readdirSync(corpusPath('tpch', 'data'))) {
    const table = file.replace('.tbl.gz', '');
    await loadRows(connection, table, createReadStream(corpusPath('tpch', 'data', file)).pipe(createGunzip()));
    await connection.query(`ANALYZE TABLE ${table}`);
  }
}

export function corpusQuery(number: number) {
  return read('queries', `q${String(number).padStart(2, '0')}.sql`);
}
