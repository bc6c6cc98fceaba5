import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Dice } from '../support/dice.js';
import { startMariadb } from '../support/mariadb.js';
import { startMyriad } from '../support/myriad.js';
import { createAndUse, ENGINE_ONLY } from '../support/tpch.js';
import { linesOf, treeOf } from './world.js';

const dice = new Dice(3);
let mariadb, myriad, source, client;

// The keys begin below zero, have a gap, and span several ranges.
beforeAll(async () => {
  mariadb = await startMariadb();
  source = await mariadb.connect({ multipleStatements: true });
  await createAndUse(source, 'shop');
  await source.query(`CREATE TABLE carts (id INT PRIMARY KEY, g INT);
    INSERT INTO carts SELECT CAST(seq AS INT) * 8 - 70000 + IF(seq > 15000, 100000, 0), seq % 7 FROM seq_1_to_20000;
    CREATE TABLE items (cart INT, line INT, n INT, PRIMARY KEY (cart, line));
    INSERT INTO items SELECT id, seq, CRC32(id + CAST(seq AS INT)) % 100 FROM carts, seq_1_to_3`);
  myriad = await startMyriad({ source: mariadb.url, databases: ['shop'] });
  client = await myriad.connect({ database: 'shop' });
  await client.query(`${ENGINE_ONLY}, pq_max_queuing_time = 60000`);
});
afterAll(async () => {
  await myriad.stop();
  await mariadb.stop();
});

/** Leaves a tail across all keys, until the tables have been calm for a second. */
function write() {
  const some = (key) => `CRC32(${key}) % 20 = ${dice.below(20)}`;
  return source.query(`UPDATE items SET n = n + 1 WHERE ${some('cart + line')}; DELETE FROM items WHERE ${some('cart - line')};
    INSERT IGNORE INTO items SELECT id + ${dice.below(2)}, ${4 + dice.below(9)}, g FROM carts WHERE ${some('id')};
    UPDATE carts SET g = g + 1 WHERE ${some('id')}`);
}

test.each([
  'SELECT cart, COUNT(*), SUM(n) FROM items GROUP BY cart',
  'SELECT cart, MAX(n) FROM items WHERE cart BETWEEN -9 AND 190000 AND n > 20 GROUP BY cart',
  'SELECT cart, line % 2, SUM(n) FROM items GROUP BY cart, line % 2',
  'SELECT cart, COUNT(DISTINCT n DIV 50) FROM items GROUP BY cart',
  'SELECT cart, line, SUM(n) OVER (PARTITION BY cart ORDER BY line) FROM items',
  'SELECT id, SUM(n * g) FROM items JOIN carts ON id = cart GROUP BY id',
  'SELECT id, SUM(g) FROM carts GROUP BY id',
])('groups on the first key column are whole, with no exchange, though the table has a tail: %s', async (sql) => {
  await write();
  expect(await linesOf(client, sql)).toEqual(await linesOf(source, sql));
  await write();
  expect(await treeOf(client, `EXPLAIN FORMAT=TREE ${sql}`)).not.toMatch(/repartition/i);
});
