import type { Query, QueryResult, RowPackets } from './client.js';
import type { Opened, Rows } from './leader/leader.js';

/** One query on a leader, which may be a thread or a network away. It makes rows only as they are read. */
export interface QueryCursor {
  open(query: Query): Promise<Opened>;
  read(): Promise<Rows>;
  /** Stops the query if it has not ended. */
  close(): void;
}

export async function executeThrough(cursor: QueryCursor, query: Query, signal: AbortSignal): Promise<QueryResult> {
  const close = (): void => {
    signal.removeEventListener('abort', close);
    cursor.close();
  };
  signal.addEventListener('abort', close);

  async function* rows(batch: Rows): AsyncGenerator<RowPackets> {
    try {
      for (; !batch.done; batch = await cursor.read()) yield* batch.packets;
      yield* batch.packets;
    } finally {
      close();
    }
  }
  try {
    signal.throwIfAborted();
    const { packets, done, ...result } = await cursor.open(query);
    if (done) close();
    return { ...result, rows: rows({ packets, done }) };
  } catch (thrown) {
    close();
    throw thrown;
  }
}
