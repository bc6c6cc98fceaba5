import { parentPort, workerData } from 'node:worker_threads';
import { answerCalls } from '../../service/thread-calls.js';
import { lowerThreadPriority } from '../../service/thread-priority.js';
import { MemoryPool, type SharedPool } from './memory-pool.js';
import { TaskRunner } from './task-runner.js';

const WORKER_NICENESS = 10;

const { pool, thread } = workerData as { pool: SharedPool; thread: number };
// Busy workers must not hold up the leader or the proxy.
lowerThreadPriority(WORKER_NICENESS);
answerCalls(parentPort!, new TaskRunner(new MemoryPool(pool, thread)));
