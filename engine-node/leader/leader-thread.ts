import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { answerCalls, callThread } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import { Sharing } from '../cluster/query/sharing.js';
import { createPool, MemoryPool } from '../runtime/memory-pool.js';
import { TaskRunner } from '../runtime/task-runner.js';
import type { EngineOptions } from '../start.js';
import { ColumnCache } from './column-cache.js';
import { newCounters } from './execution.js';
import { Grants } from './grants.js';
import { Leader } from './leader.js';
import { Planner } from './planner.js';
import { LEADER_THREAD, WorkerPool } from './worker-pool.js';

const options = workerData as EngineOptions & { sharing: MessagePort };
const store = callThread<StoreClient>(options.store);
const pool = new MemoryPool(createPool(options.memoryBytes, options.workers + 1), LEADER_THREAD);
const node = {
  pool,
  cache: new ColumnCache(store, pool),
  workers: new WorkerPool(pool.shared, options.workers),
  inline: new TaskRunner(pool),
  printCode: options.printCode,
  counters: newCounters(),
};
const [planner, grants] = [new Planner(store), new Grants(options.workers)];
const sharing = new Sharing(options.sharing, { node, planner, grants });
answerCalls(parentPort!, new Leader(store, { node, planner, grants }, sharing));
parentPort!.postMessage({ ready: true });
