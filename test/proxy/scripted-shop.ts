import { afterAll, afterEach, beforeAll, beforeEach } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { type ScriptedProxy, startScriptedProxy } from './scripted-proxy.js';
import { type Source, startSource } from './sources.js';

export const COUNT = 'SELECT COUNT(id) FROM items';
export const SOURCE_ANSWER = 3;
export const WARNING = { level: 'Warning', code: 3126, message: 'a hint is ignored' } as const;

let source: Source;
export let admin: Connection;
export let proxy: ScriptedProxy;
export let client: Connection;

/** Gives a file's tests a source with three items, a scripted proxy before it, and each test a fresh client. */
export function useShop(): void {
  beforeAll(async () => {
    source = await startSource();
    admin = await source.connect({ multipleStatements: true });
    await admin.query(`
    CREATE DATABASE shop; USE shop;
    CREATE TABLE items (id INT PRIMARY KEY, cost INT); INSERT INTO items VALUES (1, 1), (2, 2), (3, 3);
    CREATE USER ann; CREATE USER bob;
    CREATE FUNCTION add_item() RETURNS INT DETERMINISTIC BEGIN INSERT INTO items VALUES (4, 4); RETURN 1; END;
    CREATE PROCEDURE add_and_fail() BEGIN DO add_item(); SIGNAL SQLSTATE '45000'; END;
    CREATE FUNCTION hide_items() RETURNS INT DETERMINISTIC BEGIN CREATE TEMPORARY TABLE items (id INT); RETURN 1; END`);
    proxy = await startScriptedProxy(source.url);
  });

  beforeEach(async () => {
    proxy.engine.reset();
    client = await proxy.connect({ database: 'shop', multipleStatements: true });
  });

  afterEach(() => client.destroy());

  afterAll(async () => {
    await proxy?.stop();
    await source.stop();
  });
}
