/** A table that is heavy to scan, and prepared statements over it, for the tests that use the real engine. */
import type { Connection } from 'mysql2/promise';

type Value = string | number | boolean | bigint | Date | null;
export type Case = readonly [sql: string, ...values: Value[]];

export async function createSales(admin: Connection): Promise<void> {
  const digits = `(${Array.from({ length: 10 }, (_, i) => `SELECT ${i} d`).join(' UNION ALL ')})`;
  await admin.query(`
    CREATE DATABASE shop CHARACTER SET utf8mb4; USE shop;
    CREATE TABLE sales (
      id INT PRIMARY KEY, tiny TINYINT, big BIGINT UNSIGNED, price DECIMAL(12, 2), rate DOUBLE, ratio FLOAT,
      day DATE, at DATETIME(3), span TIME(2), made YEAR, stamp TIMESTAMP NULL, flags BIT(10), city VARCHAR(20));
    INSERT INTO sales SELECT
      n, n % 200 - 100, 18446744073709551615 - n, n % 997 / 4, n / 8 - 9, n / 3,
      DATE '2024-01-01' + INTERVAL n % 400 DAY, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL n * 250000 MICROSECOND,
      SEC_TO_TIME((n - 9) * 100.5), 1990 + n % 30, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL n HOUR, n % 1024,
      ELT(1 + n % 6, 'Oslo', 'oslo', 'Zürich', 'it''s', 'a\\\\b')
    FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d n FROM ${digits} a, ${digits} b, ${digits} c, ${digits} e) n;
    INSERT INTO sales (id) VALUES (-1), (-2); ANALYZE TABLE sales`);
}

export const GROUPED = 'SELECT tiny, COUNT(*) n, SUM(price) total FROM sales WHERE tiny > ? GROUP BY tiny ORDER BY 1';

/** Either server reads these parameters as it would literals. */
export const COMPARED: readonly Case[] = [
  ['SELECT * FROM sales WHERE id + 0 < ? ORDER BY id', 20],
  [GROUPED, -5],
  ['SELECT COUNT(*) FROM sales WHERE city = ? OR city IN (?, ?)', "it's", 'a\\b', 'ZÜRICH'],
  ['SELECT COUNT(*) FROM sales WHERE city = ?', "' OR ''='"],
  ['SELECT COUNT(*) FROM sales WHERE city LIKE ? AND price BETWEEN ? AND ?', '_s%', '10.25', 99.5],
  ['SELECT MIN(day), MAX(at) FROM sales WHERE day >= ? AND at < ?', '2024-03-01', new Date(2024, 0, 1, 0, 20, 0, 500)],
  ['SELECT COUNT(*) FROM sales WHERE city <=> ?', null],
  ['SELECT id FROM sales ORDER BY price DESC, id LIMIT ? OFFSET ?', '3', '2'],
];

/** MariaDB reads these so too, but MySQL converts them. */
export const COMPUTED: readonly Case[] = [
  ['SELECT SUM(tiny * ?), MAX(CONCAT(city, ?)), ? FROM sales', 1.5, '?', 'é'],
  ['SELECT COUNT(*) FROM sales WHERE tiny < ?', '1.5'],
  ['SELECT MAX(day + INTERVAL ? DAY) latest FROM sales WHERE tiny-? > 0', true, -3],
];

export const NEVER_BOUND: readonly Case[] = [
  ['SELECT tiny, id FROM sales WHERE id + 0 = 5 ORDER BY ?', 1],
  ['SELECT MAX(COALESCE(?, tiny)) FROM sales', null],
];

/** The rows, and the names and types of the columns. */
export async function executed(connection: Connection, [sql, ...values]: Case): Promise<unknown> {
  const [rows, fields] = await connection.execute({ sql, rowsAsArray: true }, values);
  return { rows, columns: fields.map(({ name, columnType }) => [name, columnType]) };
}

export const EXACT_VALUES = { database: 'shop', dateStrings: true, supportBigNumbers: true, bigNumberStrings: true };
