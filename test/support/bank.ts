import { setTimeout as sleep } from 'node:timers/promises';
import { type Connection, createConnection, type RowDataPacket } from 'mysql2/promise';
import { Dice } from './dice.js';

const ACCOUNTS = 30_000;
const PAUSE_MS = 10;

const SCHEMA = `DROP DATABASE IF EXISTS bank; CREATE DATABASE bank; USE bank;
  CREATE TABLE marks (n INT); INSERT INTO marks VALUES (0);
  CREATE TABLE checking (id INT PRIMARY KEY, balance INT);
  INSERT INTO checking VALUES ${Array.from({ length: ACCOUNTS }, (_, id) => `(${id}, 0)`).join()};
  CREATE TABLE savings LIKE checking; INSERT INTO savings SELECT * FROM checking; CREATE TABLE carts (id INT PRIMARY KEY);
  CREATE TABLE items (id SERIAL PRIMARY KEY, cart INT, FOREIGN KEY (cart) REFERENCES carts (id) ON DELETE CASCADE)`;

const AUDIT = `SELECT (SELECT SUM(balance) FROM checking) + (SELECT SUM(balance) FROM savings) AS total,
  (SELECT MAX(n) FROM marks) AS mark, (SELECT COUNT(*) FROM carts) * 2 - (SELECT COUNT(*) FROM items) AS strays`;

/** The database `bank`, with writers whose transactions span tables and keep its total and its strays at zero. */
export class Bank {
  private readonly closed = new AbortController();
  private readonly writers: Promise<void>[];
  private lastMark = 0;

  static async open(url: string): Promise<Bank> {
    const sql = await createConnection({ uri: url, multipleStatements: true });
    await sql.query(SCHEMA);
    return new Bank(url, sql);
  }

  private constructor(
    private readonly url: string,
    private readonly sql: Connection,
  ) {
    const dice = new Dice(5);
    const transfer = (): string => `UPDATE checking SET balance = balance - 7 WHERE id = ${dice.below(ACCOUNTS)};
      UPDATE savings SET balance = balance + 7 WHERE id = ${dice.below(ACCOUNTS)}`;
    const shop = (cart: number): string => `INSERT INTO carts VALUES (${cart});
      INSERT INTO items (cart) VALUES (${cart}), (${cart}); DELETE FROM carts WHERE id = ${cart - 9}`;
    this.writers = [transfer, transfer, shop].map((statements) => this.keepWriting(statements));
  }

  /** Commits a mark, and throws unless the reader then sees it, and only whole transactions. */
  async writeThenRead(reader: Connection): Promise<void> {
    const mark = ++this.lastMark;
    await this.sql.query('UPDATE marks SET n = ?', [mark]);
    const [[found]] = await reader.query<RowDataPacket[]>(AUDIT);
    if (Number(found!.total) !== 0 || Number(found!.strays) !== 0 || found!.mark !== mark)
      throw new Error(`after mark ${mark} the reader saw ${JSON.stringify(found)}`);
  }

  async close(): Promise<void> {
    this.closed.abort();
    await Promise.all(this.writers);
    await this.sql.end();
  }

  private async keepWriting(statements: (round: number) => string): Promise<void> {
    const connection = await createConnection({ uri: this.url, database: 'bank', multipleStatements: true });
    for (let round = 1; !this.closed.signal.aborted; round++) {
      await connection.query(`BEGIN; ${statements(round)}; COMMIT`);
      await sleep(PAUSE_MS);
    }
    await connection.end();
  }
}
