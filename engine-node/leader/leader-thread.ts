import { parentPort, workerData } from 'node:worker_threads';
import { answerCalls, callThread } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import { createPool, MemoryPool } from '../runtime/memory-pool.js';
import { TaskRunner } from '../runtime/task-runner.js';
import type { EngineOptions } from '../start.js';
import { ColumnCache } from './column-cache.js';
import { Leader } from './leader.js';
import { LEADER_THREAD, WorkerPool } from './worker-pool.js';

const options = workerData as EngineOptions;
const store = callThread<StoreClient>(options.store);
const pool = new MemoryPool(createPool(options.memoryBytes, options.workers + 1), LEADER_THREAD);
const node = {
  pool,
  cache: new ColumnCache(store, pool),
  workers: new WorkerPool(pool.shared, options.workers),
  inline: new TaskRunner(pool),
  printCode: options.printCode,
  counters: { Parallel_workers_created: 0, Gather_records: 0 },
};
answerCalls(parentPort!, new Leader(store, node, options.workers));
parentPort!.postMessage({ ready: true });
