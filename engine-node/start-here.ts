import { MessageChannel } from 'node:worker_threads';
import type { StoreClient } from '../store/client.js';
import type { EngineClient } from './client.js';
import { newLeader } from './leader/new-leader.js';
import { clientOf, type EngineOptions, type LocalEngine } from './start.js';

/** For a process that runs one statement. No thread starts unless needed, since that takes longer than a small query. */
export function startEngineHere(
  store: StoreClient,
  options: Omit<EngineOptions, 'store'>,
): EngineClient & Pick<LocalEngine, 'stop'> {
  const { port1: unusedSharing } = new MessageChannel();
  const { leader, workers } = newLeader(store, options, unusedSharing);
  unusedSharing.close();
  return { ...clientOf(leader, options.workers), stop: () => workers.stop() };
}
