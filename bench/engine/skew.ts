import type { Connection, RowDataPacket } from 'mysql2/promise';
import { median } from '../../cli/tpch/timing.js';
import { markdownTable } from '../report.js';

interface Operator {
  readonly operation: string;
  readonly rows_per_worker: readonly number[];
  readonly inputs?: readonly Operator[];
}

const HALF_IN_ONE_KEY = 'IF(sale_id % 2 = 0, 0, product_id)';
const IN_A_TENTH = 'sale_id + units < 600000';
const totals = (hint: string, keys: string, where = 'TRUE'): string =>
  `SELECT /*+ PQ_GROUPBY(${hint}) */ SUM(amount) FROM sale WHERE ${where} GROUP BY ${keys} ORDER BY 1 LIMIT 1`;

/** A query, and the operator whose rows are the work. */
const CASES: readonly (readonly [name: string, sql: string, operator: string])[] = [
  ['Half the rows in one key: scan', totals('PQ_TWOPHASE_HASH', HALF_IN_ONE_KEY), 'Parallel table scan'],
  ['Half the rows in one key: second phase', totals('PQ_TWOPHASE_HASH', HALF_IN_ONE_KEY), 'Final hash aggregate'],
  ['All matches in a tenth: scan', totals('PQ_TWOPHASE_HASH', 'product_id', IN_A_TENTH), 'Parallel table scan'],
  [
    'All matches in a tenth: first phase',
    totals('PQ_TWOPHASE_HASH', 'product_id', IN_A_TENTH),
    'Partial hash aggregate',
  ],
];

const operatorsIn = (operator: Operator): Operator[] => [operator, ...(operator.inputs ?? []).flatMap(operatorsIn)];

export async function measureSkew(connection: Connection, runs: number): Promise<string> {
  const table = [['Skew', 'Busiest worker / mean, in rows']];
  for (const [name, sql, wanted] of CASES) {
    const ratios: number[] = [];
    for (let run = 0; run < runs; run++) {
      const [[row]] = await connection.query<RowDataPacket[]>(`EXPLAIN ANALYZE FORMAT=JSON ${sql}`);
      const operators = operatorsIn(JSON.parse(row!.EXPLAIN as string) as Operator);
      const rows = operators.find(({ operation }) => operation.startsWith(wanted))!.rows_per_worker;
      ratios.push((Math.max(...rows) * rows.length) / rows.reduce((sum, each) => sum + each));
    }
    table.push([name, `${median(ratios).toFixed(2)}x`]);
  }
  return markdownTable(table);
}
