import { escapeId } from 'mysql2';
import type { LastQuery } from '../sql/variables/parallel-variables.js';
import { firstKeyword, opensSelect } from '../sql/variables/statements.js';
import { DIALECT } from '../standalone/variables.js';
import type { Answer, PlanNode, Statement } from './api.js';
import { Refusal } from './refusal.js';
import { FOR_DISPLAY, type Limits, type UserConnection } from './user-connection.js';

const isSelect = (sql: string): boolean => opensSelect(firstKeyword(sql, { sqlMode: '', dialect: DIALECT }).key);

/** Runs what a user types, on a connection that nothing else uses. */
export class SqlBox {
  private isBusy = false;
  /** The page's last choice. A typed USE holds until that changes. */
  private database = '';

  constructor(readonly connection: UserConnection) {}

  run({ sql, database }: Statement): Promise<Answer> {
    return this.inTurn(database, () => this.answer(sql, isSelect(sql), FOR_DISPLAY));
  }

  /** Only a parallel plan is run, since a look at a plan should not load the source. */
  explain({ sql, database }: Statement): Promise<Answer> {
    if (!isSelect(sql)) throw new Refusal(400, 'Only a SELECT has a parallel plan');
    return this.inTurn(database, async () => {
      const planned = await this.answer(`EXPLAIN ${sql}`, true);
      if (planned.ran?.engine !== 'parallel') return planned;
      const analyzed = await this.answer(`EXPLAIN ANALYZE FORMAT=JSON ${sql}`, true);
      if (analyzed.ran?.engine !== 'parallel') return analyzed;
      return { ...analyzed, tables: [], plan: JSON.parse(analyzed.tables[0]!.rows[0]![0]!) as PlanNode };
    });
  }

  reset(): Promise<void> {
    return this.inTurn('', () => this.connection.reset());
  }

  private async inTurn<T>(database: string, work: () => Promise<T>): Promise<T> {
    if (this.isBusy) throw new Refusal(409, 'The statement before is still running');
    this.isBusy = true;
    try {
      if (database && database !== this.database) await this.connection.run(`USE ${escapeId(database, true)}`);
      this.database = database || this.database;
      return await work();
    } finally {
      this.isBusy = false;
    }
  }

  private async answer(sql: string, isRouted: boolean, limits?: Limits): Promise<Answer> {
    const since = performance.now();
    const results = await this.connection.run(sql, limits);
    const elapsedMs = performance.now() - since;
    const warnings = (await this.connection.rows('SHOW WARNINGS')).map(([level, , text]) => `${level}: ${text}`);
    return { ...results, elapsedMs, warnings, ran: isRouted ? await this.lastQuery() : undefined };
  }

  private async lastQuery(): Promise<LastQuery> {
    const rows = await this.connection.rows("SHOW SESSION STATUS LIKE 'Last_query_%'");
    const status = (name: string): string => rows.find(([key]) => key === `Last_query_${name}`)?.[1] ?? '';
    return status('engine') === 'parallel'
      ? { engine: 'parallel', workers: Number(status('workers')), nodes: Number(status('nodes')) }
      : { engine: 'source', reason: status('fallback_reason') };
  }
}
