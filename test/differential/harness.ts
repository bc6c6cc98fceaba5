import { appendFileSync } from 'node:fs';
import { answerOf } from '../../cli/compare/answers.js';
import { CREATE_ZONE } from '../support/generator/zone.js';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { type Connection, createConnection } from 'mysql2/promise';
import { Comparer, type Outcome } from '../../cli/compare/comparer.js';
import type { Mode } from '../../cli/compare/modes.js';
import type { Statement } from '../../cli/compare/statements.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { type Myriad, startMyriad } from '../support/myriad.js';

/** With `full`, whole corpora and many generated queries are run rather than samples. */
export const isFull = process.env.DIFFERENTIAL === 'full';
/** A throwaway server, such as a MySQL 8, to use in place of a new MariaDB. The tests replace databases on it. */
const givenSource = process.env.DIFFERENTIAL_SOURCE;
/** A file that gains a line of JSON as each batch ends, with its faults and declines. */
const report = process.env.DIFFERENTIAL_REPORT;
export const MODES = (process.env.DIFFERENTIAL_MODES ?? 'serial,threaded,multi-node').split(',') as Mode[];
const NODES = 3;
/** Compiling a row parser for every new shape of result would cost more than the query. */
const CLIENT = { charset: 'utf8mb4', disableEval: true };
export const TIMEOUT_MS = isFull || givenSource ? 4 * 3600_000 : 300_000;

/** How an error of JavaScript's reads, when it is passed off as the reason for a decline. */
const OUR_BUG = /Cannot (read|convert|mix)|is not (a function|defined|iterable)|Unexpected|undefined/;

export interface Tally {
  /** Wrong answers and internal errors, each with its query. */
  readonly faults: string[];
  /** Of the queries that are valid and read a table. */
  readonly servedShare: number;
  /** Of the runs in the multi-node mode, those that every node took part in. */
  readonly spread: number;
}

/** Myriad in front of a source, for as long as the test file that makes it runs. */
export class Harness {
  url!: string;
  isMysql!: boolean;
  myriad!: Myriad;
  private source!: Connection;
  private client!: Connection;
  private server: Mariadb | undefined;
  private readonly failures = new Set<string>();
  private comparer!: Comparer;

  /** Each database is made anew and filled by its script. */
  constructor(scripts: () => Record<string, string>) {
    beforeAll(async () => {
      this.server = givenSource ? undefined : await startMariadb();
      this.url = givenSource ?? this.server!.url;
      await this.write(CREATE_ZONE);
      const databases = Object.entries(scripts());
      for (const [name, script] of databases)
        await this.write(
          `DROP DATABASE IF EXISTS ${name}; CREATE DATABASE ${name} CHARACTER SET utf8mb4; USE ${name}; ${script}`,
        );
      const nodes = MODES.includes('multi-node') ? NODES : 1;
      this.myriad = await startMyriad({ source: this.url, databases: databases.map(([name]) => name), nodes });
      this.source = await createConnection({ uri: this.url, ...CLIENT });
      this.isMysql = !(await answerOf(this.source, 'SELECT VERSION()')).rows[0]![0]!.includes('MariaDB');
      // It takes strings that only collate alike for the same, which the compatibility page lists as an open answer.
      if (!this.isMysql) await this.source.query("SET optimizer_switch = 'subquery_cache=off'");
      this.client = await this.myriad.connect(CLIENT);
      this.comparer = await Comparer.over(this.source, this.client);
      await this.set('SET NAMES utf8mb4');
    }, TIMEOUT_MS);
    afterAll(async () => {
      this.source?.destroy();
      await Promise.resolve(this.myriad?.stop()).finally(() => this.server?.stop());
    });
  }

  async write(script: string): Promise<void> {
    const writer = await createConnection({ uri: this.url, ...CLIENT, multipleStatements: true });
    await writer.query(script).finally(() => writer.end());
  }

  async set(sql: string): Promise<void> {
    await this.comparer.run({ name: sql, sql, kind: 'setting' }, []);
  }

  compare(sql: string): Promise<Outcome> {
    return this.comparer.compare(sql, MODES);
  }

  /** With `inTurn`, each query runs in one of the modes, and otherwise in all of them. */
  async tally(database: string, statements: readonly (Statement | string)[], inTurn = !isFull): Promise<Tally> {
    await this.set(`USE ${database}`);
    const faults: string[] = [];
    const declines: string[] = [];
    let [served, spread] = [0, 0];
    for (const [i, given] of statements.entries()) {
      const statement = typeof given === 'string' ? { name: given, sql: given, kind: 'select' as const } : given;
      const outcome = await this.comparer.run(statement, inTurn ? [MODES[i % MODES.length]!] : MODES);
      if (!outcome) continue;
      // Nothing is written meanwhile, so a mirror that was current once need not ask the source again.
      if ('runs' in outcome && served === 0) await this.client.query('SET parallel_consistency = EVENTUAL');
      if ('runs' in outcome) {
        served++;
        spread += outcome.runs.filter(({ nodes }) => nodes === NODES).length;
      } else if (outcome.kind === 'different' || (outcome.kind === 'declined' && OUR_BUG.test(outcome.reason)))
        faults.push(`${statement.sql}: ${outcome.reason}`);
      else if (outcome.kind === 'declined') declines.push(`${statement.name}: ${outcome.reason}`);
    }
    await this.client.query('SET parallel_consistency = DEFAULT');
    const failures = this.myriad.log().match(/The engine failed.*/g) ?? [];
    faults.push(...failures.filter((line) => !this.failures.has(line) && this.failures.add(line)));
    const name = expect.getState().currentTestName;
    if (report) appendFileSync(report, `${JSON.stringify({ name, served, spread, faults, declines })}\n`);
    return { faults, servedShare: served / (served + declines.length), spread };
  }
}
