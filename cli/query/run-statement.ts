import { MessageChannel } from 'node:worker_threads';
import { startEngine } from '../../engine-node/start.js';
import { answerCalls } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import type { Format } from './formats.js';

export interface StatementOptions {
  readonly directory: string;
  readonly database: string | undefined;
  readonly format: Format;
  readonly workers: number;
  readonly memoryBytes: number;
}

/** The engine's threads take longest to start, so everything else is loaded meanwhile. */
export async function runStatement(sql: string, options: StatementOptions): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  const starting = startEngine({
    store: port2,
    workers: options.workers,
    memoryBytes: options.memoryBytes,
    printCode: false,
  });
  try {
    const [{ Store }, { runInTerminal }] = await Promise.all([import('../../store/store.js'), import('./terminal.js')]);
    const store = await Store.open(options.directory);
    answerCalls<StoreClient>(port1, store);
    await starting.then((engine) => runInTerminal(sql, store, engine, options)).finally(() => store.close());
  } finally {
    await (await starting).stop();
  }
}
