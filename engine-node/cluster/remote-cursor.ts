import type { Channel } from '../../service/channels.js';
import { callThread } from '../../service/thread-calls.js';
import type { QueryCursor } from '../query-cursor.js';

export const QUERY_PATH = '/query';

/** Closing the channel closes the cursor. */
export type CursorCalls = Omit<QueryCursor, 'close'>;

export function cursorOver(channel: Channel): QueryCursor {
  const calls = callThread<CursorCalls>(channel);
  return { open: (query) => calls.open(query), read: () => calls.read(), close: () => channel.close() };
}
