import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { answerCalls, callThread } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import type { EngineOptions } from '../start.js';
import { newLeader } from './new-leader.js';

const options = workerData as EngineOptions & { sharing: MessagePort };
const { leader, workers } = newLeader(callThread<StoreClient>(options.store), options, options.sharing);
workers.start();
answerCalls(parentPort!, leader);
parentPort!.postMessage({ ready: true });
