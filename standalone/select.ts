import type { QueryResult, ResultColumn, RowPackets } from '../engine-node/client.js';
import { PayloadReader, payloadLength } from '../mysql/payload.js';
import { FULL_PACKET, HEADER_BYTES } from '../mysql/protocol.js';
import { type RowFormat, TEXT_ROWS } from '../mysql/row-format.js';
import { failureOf } from '../mysql/running-queries.js';
import { applyHints } from '../sql/hints.js';
import type { Session } from '../sql/session.js';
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
  { context, rowFormat }: { context: Session; rowFormat: RowFormat },
  read: (result: QueryResult) => Promise<T>,
): Promise<T> {
  const { engine, running, catalog, workload, mostNodes } = session.endpoint;
  const hinted = applyHints(text, context, session.parallel.settings);
  if (hinted.foreignVariable) unsupported(`a hint that sets ${hinted.foreignVariable}`);
  const wait = Math.max(hinted.settings.pq_max_queuing_time, SHORTEST_WAIT_MS);
  const settings = { ...hinted.settings, pq_max_queuing_time: wait };
  const sql = await withInformationSchema(catalog, withSessionValues(session, text), context);
  return running.run(session.id, DIALECT, hinted.timeoutMs || session.system.max_execution_time, async (signal) => {
    try {
      return await read(
        await engine.execute({ sql, session: context, settings, workload, mostNodes, rowFormat }, signal),
      );
    } catch (thrown) {
      throw failureOf(thrown, signal);
    }
  });
}

/** A SELECT, or an EXPLAIN of one. */
export function select({ session, client, sql }: Statement): Promise<void> {
  const { rowFormat } = client;
  return query(session, sql, { context: session.context, rowFormat }, ({ columns, rows, workers, nodes, warnings }) => {
    session.parallel.lastQuery = { engine: 'parallel', workers, nodes };
    session.warnings = warnings;
    session.endpoint.onSelect?.();
    return client.rows(columns, rows);
  });
}

/** For rows that we read ourselves: all of them, as text in UTF-8. */
export function selectForUs<T>(session: StandaloneSession, sql: string, read: (result: QueryResult) => Promise<T>) {
  const context = { ...session.context, resultCharset: 'utf8mb4', selectLimit: null };
  return query(session, sql, { context, rowFormat: TEXT_ROWS }, read);
}

/** Runs a SELECT for no rows, which takes only planning. */
export function resultColumnsOf(session: StandaloneSession, sql: string): Promise<readonly ResultColumn[]> {
  const context = { ...session.context, selectLimit: 0 };
  // A LIMIT of its own would beat the session's.
  const text = sql.replace(/\bLIMIT\s+\d+(?:\s*,\s*\d+|\s+OFFSET\s+\d+)?[\s;]*$/i, 'LIMIT 0');
  return query(session, text, { context, rowFormat: TEXT_ROWS }, async ({ columns, rows }) => {
    for await (const _ of rows) break;
    return columns;
  });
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
