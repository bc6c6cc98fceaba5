import type { Query, QueryResult, ResultColumn, RowPackets } from '../engine-node/client.js';
import { PayloadReader, payloadLength } from '../mysql/payload.js';
import { FULL_PACKET, HEADER_BYTES } from '../mysql/protocol.js';
import { failureOf } from '../mysql/running-queries.js';
import { applyHints } from '../sql/hints.js';
import type { LastQuery } from '../sql/variables/parallel-variables.js';
import { withInformationSchema } from './catalog/information-schema.js';
import { unsupported } from './grammar.js';
import { withSessionValues } from './session-values.js';
import type { StandaloneSession, Statement } from './session.js';
import { DIALECT } from './variables.js';

/** With no source to fall back on, a busy moment must not become an error. */
const SHORTEST_WAIT_MS = 60_000;

/** Runs a SELECT on the engine. KILL and the time limit reach it until `read` is done. */
async function query<T>(
  session: StandaloneSession,
  text: string,
  manner: Pick<Query, 'session' | 'rowFormat' | 'describeOnly'>,
  read: (result: QueryResult) => Promise<T>,
): Promise<T> {
  const { engine, running, catalog, workload, mostNodes } = session.endpoint;
  const context = manner.session;
  const hinted = applyHints(text, context, session.parallel.settings);
  if (hinted.foreignVariable) unsupported(`a hint that sets ${hinted.foreignVariable}`);
  const wait = Math.max(hinted.settings.pq_max_queuing_time, SHORTEST_WAIT_MS);
  const settings = { ...hinted.settings, pq_max_queuing_time: wait };
  const sql = await withInformationSchema(catalog, withSessionValues(session, text), context);
  return running.run(session.id, DIALECT, hinted.timeoutMs || session.system.max_execution_time, async (signal) => {
    try {
      return await read(await engine.execute({ ...manner, sql, settings, workload, mostNodes }, signal));
    } catch (thrown) {
      throw failureOf(thrown, signal);
    }
  });
}

/** Sends the client the rows of a SELECT, which may be one that stands for its SHOW. */
export function sendRowsOf({ session, client }: Statement, sql: string): Promise<LastQuery> {
  const manner = { session: session.context, rowFormat: client.rowFormat };
  return query(session, sql, manner, async ({ columns, rows, workers, nodes, warnings }) => {
    const ran = (session.parallel.lastQuery = { engine: 'parallel', workers, nodes } as const);
    session.warnings = warnings;
    await client.rows(columns, rows);
    return ran;
  });
}

/** A SELECT, or an EXPLAIN of one. */
export async function select(statement: Statement): Promise<void> {
  const finished = sendRowsOf(statement, statement.sql);
  statement.session.endpoint.onSelect?.(statement.sql, finished);
  await finished;
}

/** For rows that we read ourselves: all of them, as text in UTF-8. */
export function selectForUs<T>(session: StandaloneSession, sql: string, read: (result: QueryResult) => Promise<T>) {
  const context = { ...session.context, resultCharset: 'utf8mb4', selectLimit: null };
  return query(session, sql, { session: context }, read);
}

export function resultColumnsOf(session: StandaloneSession, sql: string): Promise<readonly ResultColumn[]> {
  return query(session, sql, { session: session.context, describeOnly: true }, async ({ columns }) => columns);
}

export function* textRowsIn(packets: RowPackets): Iterable<(Buffer | null)[]> {
  const bytes = Buffer.from(packets.buffer, packets.byteOffset, packets.length);
  const parts: Buffer[] = [];
  for (let at = 0; at < bytes.length;) {
    const length = payloadLength(bytes, at);
    parts.push(bytes.subarray(at + HEADER_BYTES, (at += HEADER_BYTES + length)));
    if (length === FULL_PACKET) continue;
    const reader = new PayloadReader(parts.length === 1 ? parts.pop()! : Buffer.concat(parts.splice(0)));
    const row = [];
    while (!reader.done) row.push(reader.nullableBytes());
    yield row;
  }
}
