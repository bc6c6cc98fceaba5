import { once } from 'node:events';
import { type MessagePort, Worker } from 'node:worker_threads';
import { callThread, type Remote } from '../service/thread-calls.js';
import type { EngineClient, Query, QueryResult, RowPackets } from './client.js';
import type { Leader, Rows } from './leader/leader.js';

export interface EngineOptions {
  /** Answers the calls of a `StoreClient`. */
  readonly store: MessagePort;
  readonly workers: number;
  readonly memoryBytes: number;
  /** Prints each slice's generated JavaScript to standard error. */
  readonly printCode: boolean;
}

/** Starts an engine in this process, with its leader and workers on threads of their own. */
export async function startEngine(options: EngineOptions): Promise<EngineClient & { stop(): Promise<void> }> {
  const script = new URL('leader/leader-thread.js', import.meta.url);
  const thread = new Worker(script, { workerData: options, transferList: [options.store] });
  await once(thread, 'message');
  const leader = callThread<Leader>(thread);
  let lastQuery = 0;
  return {
    workers: options.workers,
    assess: (query) => leader.assess(query),
    execute: (query, signal) => execute(leader, ++lastQuery, query, signal),
    status: () => leader.status(),
    stop: async () => void (await thread.terminate()),
  };
}

async function execute(leader: Remote<Leader>, id: number, query: Query, signal: AbortSignal): Promise<QueryResult> {
  signal.throwIfAborted();
  // It fails only if the thread has gone, and the query with it.
  const cancel = (): void => void leader.cancel(id).catch(() => undefined);
  signal.addEventListener('abort', cancel, { once: true });
  const { packets, done, ...result } = await leader.open(id, query);

  async function* rows(): AsyncGenerator<RowPackets> {
    let batch: Rows = { packets, done };
    try {
      for (; !batch.done; batch = await leader.read(id)) yield* batch.packets;
      yield* batch.packets;
    } finally {
      signal.removeEventListener('abort', cancel);
      if (!batch.done) cancel();
    }
  }
  return { ...result, rows: rows() };
}
