import type { Link } from '../../service/link.js';
import { callThread } from '../../service/thread-calls.js';
import type { QueryCursor } from '../query-cursor.js';

export const QUERY_PATH = '/query';

/** Closing the link closes the cursor. */
export type CursorCalls = Omit<QueryCursor, 'close'>;

export function cursorOver(link: Link): QueryCursor {
  const calls = callThread<CursorCalls>(link);
  return { open: (query) => calls.open(query), read: () => calls.read(), close: () => link.close() };
}
