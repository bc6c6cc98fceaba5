import { parentPort } from 'node:worker_threads';
import { SourceJobs } from '../../mirror/read/source-jobs.js';
import { answerCalls, callThread } from '../../service/thread-calls.js';

const store = callThread<{ onRows(rows: number): void }>(parentPort!);

answerCalls(parentPort!, new SourceJobs((rows) => void store.onRows(rows)));
