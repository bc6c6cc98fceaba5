import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { answerCalls, callThread } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import type { EngineClient } from '../client.js';
import { Planner } from '../leader/planner.js';

const planner = new Planner(callThread<StoreClient>(workerData as MessagePort));
answerCalls<Pick<EngineClient, 'assess'>>(parentPort!, { assess: (query) => planner.assess(query) });
