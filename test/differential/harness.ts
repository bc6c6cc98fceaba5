import { afterAll, beforeAll } from '@jest/globals';
import { type Connection, createConnection } from 'mysql2/promise';
import { Comparer, type Outcome } from '../../cli/compare/comparer.js';
import type { Statement } from '../../cli/compare/statements.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';

/** With `full`, whole corpora and many generated queries are run rather than samples. */
export const isFull = process.env.DIFFERENTIAL === 'full';
/** A throwaway server, such as a MySQL 8, to use in place of a new MariaDB. The tests replace databases on it. */
const givenSource = process.env.DIFFERENTIAL_SOURCE;
export const TIMEOUT_MS = isFull || givenSource ? 4 * 3600_000 : 300_000;

/** How an error of JavaScript's reads, when it is passed off as the reason for a decline. */
const OUR_BUG = /Cannot (read|convert|mix)|is not (a function|defined|iterable)|Unexpected|undefined/;

export interface Tally {
  /** Wrong answers and internal errors, each with its query. */
  readonly faults: string[];
  /** Of the queries that are valid and read a table. */
  readonly servedShare: number;
}

/** Myriad in front of a source, for as long as the test file that makes it runs. */
export class Harness {
  url!: string;
  myriad!: Myriad;
  proxied!: Connection;
  private server: Mariadb | undefined;
  private source!: Connection;
  private comparer!: Comparer;

  /** Each database is made anew and filled by its script. */
  constructor(scripts: () => Record<string, string>) {
    beforeAll(async () => {
      this.server = givenSource ? undefined : await startMariadb();
      this.url = givenSource ?? this.server!.url;
      this.source = await createConnection({ uri: this.url, charset: 'utf8mb4', multipleStatements: true });
      const databases = Object.entries(scripts());
      for (const [name, script] of databases) {
        await this.source.query(
          `DROP DATABASE IF EXISTS ${name}; CREATE DATABASE ${name} CHARACTER SET utf8mb4; USE ${name}; ${script}`,
        );
      }
      await this.source.reset();
      this.myriad = await startMyriad({ source: this.url, databases: databases.map(([name]) => name) });
      this.proxied = await this.myriad.connect({ charset: 'utf8mb4' });
      this.comparer = await Comparer.over(this.source, this.proxied);
      await this.set('SET NAMES utf8mb4');
    }, TIMEOUT_MS);
    afterAll(async () => {
      this.source?.destroy();
      await this.myriad?.stop();
      await this.server?.stop();
    });
  }

  async set(sql: string): Promise<void> {
    await this.comparer.run({ name: sql, sql, kind: 'setting' });
  }

  compare(sql: string): Promise<Outcome> {
    return this.comparer.compare(sql);
  }

  async tally(database: string, statements: Iterable<Statement | string>): Promise<Tally> {
    await this.set(`USE ${database}`);
    const faults: string[] = [];
    let [served, declined] = [0, 0];
    for (const statement of statements) {
      const isBare = typeof statement === 'string';
      const outcome = await (isBare ? this.compare(statement) : this.comparer.run(statement));
      if (!outcome) continue;
      if (!('reason' in outcome)) served++;
      else if (outcome.kind === 'different' || OUR_BUG.test(outcome.reason))
        faults.push(`${isBare ? statement : statement.sql}: ${outcome.reason}`);
      else if (outcome.kind === 'declined') declined++;
    }
    faults.push(...(this.myriad.log().match(/The engine failed.*/g) ?? []));
    return { faults, servedShare: served / (served + declined) };
  }
}
