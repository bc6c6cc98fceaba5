import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { newDirectory } from '../store/tables.js';
import { startMariadb } from '../support/mariadb.js';
import { startMyriad } from '../support/myriad.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { metricOf, textRows } from './mirrors.js';

/** As earlier releases wrote a schema. */
function withEarlierFields(_, value) {
  if (typeof value?.name !== 'string') return value;
  const { indexedExpressions, indexedPrefixes, virtual, ...rest } = value;
  return indexedExpressions ? { ...rest, indexesExpressions: true } : rest;
}

test('a mirror whose definitions an earlier release wrote is whole, and is not queried by them', async () => {
  const server = await startMariadb();
  const sql = await server.connect({ multipleStatements: true, charset: 'utf8mb4' });
  await sql.query(`CREATE DATABASE shop; USE shop;
    CREATE TABLE plain (id INT PRIMARY KEY); INSERT INTO plain VALUES (1), (2);
    CREATE TABLE computed (n INT, twice INT AS (2 * n), KEY (twice)); INSERT INTO computed (n) VALUES (3), (4);
    CREATE TABLE words (word TEXT COLLATE utf8mb4_unicode_ci, KEY (word(2))); INSERT INTO words VALUES ('ßb'), ('ssb')`);
  const options = { source: server.url, databases: ['shop'], dataDirectory: newDirectory() };
  await (await startMyriad(options)).stop();
  const manifest = join(options.dataDirectory, 'manifest.json');
  writeFileSync(manifest, JSON.stringify(JSON.parse(readFileSync(manifest, 'utf8'), withEarlierFields)));

  const myriad = await startMyriad(options);
  try {
    const client = await myriad.connect({ database: 'shop' });
    await client.query(ENGINE_ONLY + ', pq_max_queuing_time = 20000');
    await expect(client.query("SELECT COUNT(*) FROM words WHERE word = 'ssb'")).rejects.toThrow('index on a prefix');
    expect(await textRows(client, 'SELECT SUM(id), SUM(twice) FROM plain, computed')).toEqual([['6', '28']]);
    expect(await metricOf(myriad, 'loads_total')).toBe(2);
  } finally {
    await myriad.stop();
    await server.stop();
  }
});
