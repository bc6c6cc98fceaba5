import { once } from 'node:events';
import { type MessagePort, Worker } from 'node:worker_threads';
import { callThread } from '../service/thread-calls.js';
import type { EngineClient } from './client.js';
import type { Leader } from './leader/leader.js';
import { executeThrough, type QueryCursor } from './query-cursor.js';

export interface EngineOptions {
  /** Answers the calls of a `StoreClient`. */
  readonly store: MessagePort;
  readonly workers: number;
  readonly memoryBytes: number;
  /** Prints each slice's generated JavaScript to standard error. */
  readonly printCode: boolean;
}

export interface LocalEngine extends EngineClient {
  /** For one query whose client is in another process. */
  cursor(): QueryCursor;
  stop(): Promise<void>;
}

/** Starts an engine in this process, with its leader and workers on threads of their own. */
export async function startEngine(options: EngineOptions): Promise<LocalEngine> {
  const script = new URL('leader/leader-thread.js', import.meta.url);
  const thread = new Worker(script, { workerData: options, transferList: [options.store] });
  await once(thread, 'message');
  const leader = callThread<Leader>(thread);
  let lastQuery = 0;
  const cursor = (): QueryCursor => {
    const id = ++lastQuery;
    return {
      open: (query) => leader.open(id, query),
      read: () => leader.read(id),
      // It fails only if the thread has gone, and the query with it.
      close: () => void leader.cancel(id).catch(() => undefined),
    };
  };
  return {
    workers: options.workers,
    assess: (query) => leader.assess(query),
    execute: (query, signal) => executeThrough(cursor(), query, signal),
    status: () => leader.status(),
    cursor,
    stop: async () => void (await thread.terminate()),
  };
}
