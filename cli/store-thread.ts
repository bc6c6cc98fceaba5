import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { MirrorCounters, Progress } from '../mirror/context.js';
import type { Source } from '../mirror/source.js';
import { answerCalls, callThread } from '../service/thread-calls.js';
import type { TableSchema } from '../sql/schema.js';
import type { StoreWriter } from '../store/changes.js';
import type { StoreClient } from '../store/client.js';

export type { Progress };

/** What the store's thread tells the thread that started it. */
export interface StoreEvents {
  /** Of a snapshot, or of `loadFile`. */
  onProgress(progress: Progress): void;
  /** Why the mirror cannot be used, such as a setting that the source lacks. */
  onWarning(message: string): void;
}

export interface StoreSettings {
  readonly dataDirectory: string;
  /** Absent when standalone. */
  readonly source?: Source | undefined;
}

/** What the store's thread can be asked to do. */
export interface StoreControl extends StoreWriter {
  open(settings: StoreSettings): Promise<void>;
  mirrored(): Promise<void>;
  counters(): MirrorCounters | undefined;
  loadFile(schema: TableSchema, path: string): Promise<void>;
  close(): Promise<void>;
}

export interface StoreThread extends StoreWriter {
  /** A new port that answers `StoreClient` calls. It can be transferred to another thread. */
  connect(): MessagePort;
  readonly client: StoreClient;
  /** Replaces a standalone table with the `|`-separated lines of a file, which is unzipped if it ends in `.gz`. */
  loadFile(schema: TableSchema, path: string): Promise<void>;
  /** Resolves when the mirror has caught up and has its tables, or is known to be unable to. */
  readonly mirrored: Promise<void>;
  /** Undefined when standalone. */
  counters(): Promise<MirrorCounters | undefined>;
  stop(): Promise<void>;
}

/** Runs the store, and the mirror if there is a source, away from the caller's event loop. */
export async function startStoreThread(options: StoreSettings & Partial<StoreEvents>): Promise<StoreThread> {
  const worker = new Worker(new URL('./store-thread/main.js', import.meta.url));
  const control = callThread<StoreControl>(worker);
  answerCalls<StoreEvents>(worker, {
    onProgress: (progress) => options.onProgress?.(progress),
    onWarning: (message) => options.onWarning?.(message),
  });
  try {
    await control.open({ dataDirectory: options.dataDirectory, source: options.source });
  } catch (thrown) {
    await worker.terminate();
    throw thrown;
  }

  const connect = (): MessagePort => {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ client: port1 }, [port1]);
    return port2;
  };
  const mirrored = control.mirrored();
  // Callers need not wait for it.
  mirrored.catch(() => undefined);
  const stop = async (): Promise<void> => {
    await control.close().finally(() => worker.terminate());
  };
  let stopped: Promise<void> | undefined;
  return {
    connect,
    client: callThread<StoreClient>(connect()),
    loadFile: (schema, path) => control.loadFile(schema, path),
    apply: (changes, staging) => control.apply(changes, staging),
    newStaging: () => control.newStaging(),
    mirrored,
    counters: () => control.counters(),
    stop: () => (stopped ??= stop()),
  };
}
