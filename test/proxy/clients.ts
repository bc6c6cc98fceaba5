import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Connection } from 'mysql2/promise';

export async function rowsOf(connection: Connection, sql: string): Promise<unknown[][]> {
  const [rows] = await connection.query({ sql, rowsAsArray: true });
  return rows as unknown[][];
}

export async function valueOf(connection: Connection, sql: string): Promise<unknown> {
  return (await rowsOf(connection, sql))[0]?.[0];
}

export async function lastQuery(connection: Connection): Promise<Record<string, string>> {
  const rows = (await rowsOf(connection, "SHOW SESSION STATUS LIKE 'Last_query_%'")) as [string, string][];
  return Object.fromEntries(rows.map(([name, value]) => [name.replace('Last_query_', ''), value]));
}

/** What the stock command-line client prints. */
export async function commandLine(port: number, sql: string, ...args: string[]): Promise<string> {
  const flags = ['--no-defaults', '--host=127.0.0.1', `--port=${port}`, '--user=root', '--batch', ...args];
  return (await promisify(execFile)('mariadb', [...flags, `--execute=${sql}`])).stdout;
}
