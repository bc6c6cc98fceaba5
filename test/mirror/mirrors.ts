import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from 'mysql2/promise';

const PATIENCE_MS = 100_000;

/** Tries until `attempt` stops failing. */
export async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return await attempt();
    } catch (thrown) {
      if (Date.now() > deadline) throw thrown;
    }
  }
}

/** Each value as the bytes that were sent, one character to a byte. */
export async function textRows(connection: Connection, sql: string): Promise<(string | null)[][]> {
  const [rows] = await connection.query({ sql, typeCast: false, rowsAsArray: true });
  return (rows as (Buffer | null)[][]).map((row) => row.map((value) => value?.toString('latin1') ?? null));
}

export async function metricOf({ httpPort }: { httpPort: number }, name: string): Promise<number> {
  const metrics = await (await fetch(`http://127.0.0.1:${httpPort}/metrics`)).text();
  return Number(new RegExp(`^myriad_mirror_${name} (.*)$`, 'm').exec(metrics)![1]);
}
