import { afterAll, beforeAll } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { MyriadError } from '../../sql/errors.js';
import type { SyntaxOptions } from '../../sql/syntax/options.js';
import { parseQuery } from '../../sql/syntax/parse.js';
import type { Query } from '../../sql/syntax/tree.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';

/** A live MariaDB with an empty database, for as long as the test file that makes it runs. */
export class Oracle {
  private server!: Mariadb;
  private connection!: Connection;
  private options!: SyntaxOptions;

  constructor(...setup: string[]) {
    beforeAll(async () => {
      this.server = await startMariadb({ binlog: false });
      this.connection = await this.server.connect({ charset: 'utf8mb4', rowsAsArray: true, dateStrings: true });
      for (const sql of ['CREATE DATABASE d', 'USE d', ...setup]) await this.connection.query(sql);
      await this.setMode('');
    });
    afterAll(() => this.server.stop());
  }

  async setMode(mode: string): Promise<void> {
    await this.connection.query(`SET sql_mode = '${mode}'`);
    const [sqlMode, release] = (await this.rows<string>('SELECT @@sql_mode, @@version'))[0] as [string, string];
    const version = release.split('.', 3).reduce((sum, part) => sum * 100 + parseInt(part), 0);
    this.options = { sqlMode, dialect: { flavor: 'mariadb', version } };
  }

  async rows<T = unknown>(sql: string): Promise<T[][]> {
    const [rows] = await this.connection.query(sql);
    return rows as T[][];
  }

  async columnNames(sql: string): Promise<string[]> {
    const [, fields] = await this.connection.query(sql);
    return fields.map((field) => field.name);
  }

  /** The message of the server's syntax error, if it finds one. */
  syntaxError(sql: string): Promise<string | undefined> {
    return this.rows(sql).then(
      () => undefined,
      (error: Error & { errno: number }) => (error.errno === 1064 ? error.message : undefined),
    );
  }

  /** What our parser makes of a statement under the server's settings. */
  parse(sql: string): Query | MyriadError {
    try {
      return parseQuery(sql, this.options);
    } catch (error) {
      if (error instanceof MyriadError) return error;
      throw error;
    }
  }
}
