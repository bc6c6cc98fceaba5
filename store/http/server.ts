import type { InternalApi } from '../../service/internal-api.js';
import { answerCalls } from '../../service/thread-calls.js';
import type { StoreClient } from '../client.js';

export const STORE_PATH = '/store';

/** Lets other processes make the calls of a `StoreClient`, and tells the operator how far the mirror has got. */
export function serveStore(api: InternalApi, store: StoreClient): void {
  api.link(STORE_PATH, (link) => answerCalls(link, store));
  api.report('/tables', () => store.tables());
}
