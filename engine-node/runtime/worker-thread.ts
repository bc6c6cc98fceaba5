import { parentPort, workerData } from 'node:worker_threads';
import { answerCalls } from '../../service/thread-calls.js';
import { MemoryPool, type SharedPool } from './memory-pool.js';
import { TaskRunner } from './task-runner.js';

answerCalls(parentPort!, new TaskRunner(new MemoryPool(workerData as SharedPool)));
