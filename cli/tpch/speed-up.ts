import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { tpchQuery } from './queries.js';
import { median, timed } from './timing.js';

const TITLE_BY_QUERY = {
  1: 'Pricing summary',
  3: 'Shipping priority',
  9: 'Product type profit',
  13: 'Customer distribution',
  18: 'Large volume customers',
  21: 'Suppliers who kept orders waiting',
};
const RUNS = 5;

/** Prints how long some queries take through the MySQL port, serially and on every worker. */
export async function showSpeedUp(server: ConnectionOptions, scale: number, workers: number): Promise<void> {
  const connection = await createConnection(server);
  try {
    console.log();
    printRow(
      `TPC-H at scale ${scale}, median of ${RUNS} runs`,
      'serial',
      workers === 1 ? '1 worker' : `${workers} workers`,
      'speed-up',
    );
    for (const [number, title] of Object.entries(TITLE_BY_QUERY)) {
      const sql = tpchQuery(Number(number), { scale });
      // The first run reads columns from disk and compiles the query, which would count against whichever came first.
      await medianMilliseconds(connection, sql, workers, 1);
      const serial = await medianMilliseconds(connection, sql, 0, RUNS);
      const parallel = await medianMilliseconds(connection, sql, workers, RUNS);
      const speedUp = (serial / parallel).toFixed(1);
      printRow(`Q${number.padEnd(3)}${title}`, `${serial.toFixed(0)} ms`, `${parallel.toFixed(0)} ms`, `${speedUp}x`);
    }
  } finally {
    await connection.end();
  }
}

async function medianMilliseconds(connection: Connection, sql: string, degree: number, runs: number): Promise<number> {
  await connection.query('SET max_parallel_degree = ?', [degree]);
  const times: number[] = [];
  while (times.length < runs) times.push((await timed(() => connection.query(sql))).milliseconds);
  return median(times);
}

function printRow(label: string, ...cells: string[]): void {
  console.log(label.padEnd(40) + cells.map((cell) => cell.padStart(12)).join(''));
}
