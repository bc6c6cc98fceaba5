import type { Connection, RowDataPacket } from 'mysql2/promise';
import { WireType } from '../../mysql/wire-types.js';
import { type Answer, type Cell, comparable, type TypedAnswer, typedAnswerOf } from './answers.js';
import type { Statement } from './statements.js';

export type Outcome =
  /** `close` is equal but for the last digits of floating-point sums, which depend on the order of adding. */
  | { readonly kind: 'equal' | 'close'; readonly sourceMs: number; readonly engineMs: number }
  /** `invalid` fails on the source too. */
  | { readonly kind: 'different' | 'declined' | 'invalid' | 'skipped'; readonly reason: string };

const DECLINED = 1235;
const ADDS_UP = /\b(sum|avg|std\w*|var\w*)\s*\(/i;

async function timed(
  connection: Connection,
  sql: string,
): Promise<[TypedAnswer | (Error & { errno?: number }), number]> {
  const start = performance.now();
  const answer = await typedAnswerOf(connection, sql).catch((error: Error & { fatal?: boolean }) =>
    error.fatal ? Promise.reject(error) : error,
  );
  return [answer, performance.now() - start];
}

const areClose = (a: Cell, b: Cell): boolean =>
  a !== null && b !== null && Math.abs(Number(a) - Number(b)) <= 1e-11 * Math.abs(Number(a));

function firstDifference(
  source: Answer,
  engine: Answer,
  same: (a: Cell, b: Cell, column: number) => boolean,
): string | undefined {
  if (source.rows.length !== engine.rows.length)
    return `the source has ${source.rows.length} rows, the engine ${engine.rows.length}`;
  const row = source.rows.findIndex((cells, i) =>
    cells.some((cell, column) => !same(cell, engine.rows[i]![column] ?? null, column)),
  );
  const show = ({ rows }: Answer): string =>
    JSON.stringify(rows[row]!.map((cell) => cell && Buffer.from(cell, 'latin1').toString()));
  return row < 0 ? undefined : `row ${row + 1} is ${show(source)} on the source, ${show(engine)} on the engine`;
}

/** Runs statements through Myriad, forced onto the engine, and on its source. */
export class Comparer {
  private constructor(
    private readonly source: Connection,
    private readonly myriad: Connection,
  ) {}

  static async over(source: Connection, myriad: Connection): Promise<Comparer> {
    for (const connection of [source, myriad]) await connection.query('SET SESSION TRANSACTION READ ONLY');
    await myriad.query('SET force_parallel_mode = ON, parallel_fallback = OFF, pq_max_queuing_time = 60000');
    return new Comparer(source, myriad);
  }

  /** Undefined for a setting, which is applied on both sides. */
  async run({ sql, kind }: Statement): Promise<Outcome | undefined> {
    if (kind === 'select') return this.compare(sql);
    if (kind === 'other') return { kind: 'skipped', reason: 'it is not a plain SELECT' };
    for (const connection of [this.source, this.myriad]) await connection.query(sql);
    return undefined;
  }

  async compare(sql: string): Promise<Outcome> {
    const [engine, engineMs] = await timed(this.myriad, sql);
    if ('message' in engine)
      return { kind: engine.errno === DECLINED ? 'declined' : 'invalid', reason: engine.message };
    const [rows] = await this.myriad.query<RowDataPacket[]>("SHOW SESSION STATUS LIKE 'Last_query_%'");
    const status = new Map(rows.map((row) => [row.Variable_name as string, row.Value as string]));
    if (status.get('Last_query_engine') !== 'parallel') {
      const reason = status.get('Last_query_fallback_reason');
      return reason ? { kind: 'declined', reason } : { kind: 'skipped', reason: 'it reads no table' };
    }
    const [source, sourceMs] = await timed(this.source, sql);
    if ('message' in source) return { kind: 'different', reason: `only the source fails: ${source.message}` };
    const answers = [comparable(source, sql), comparable(engine, sql)] as const;
    if (!firstDifference(...answers, (a, b) => a === b)) return { kind: 'equal', sourceMs, engineMs };
    const reason = firstDifference(
      ...answers,
      (a, b, column) => a === b || (ADDS_UP.test(sql) && source.types[column] === WireType.double && areClose(a, b)),
    );
    return reason ? { kind: 'different', reason } : { kind: 'close', sourceMs, engineMs };
  }
}
