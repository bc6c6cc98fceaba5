import { MyriadError } from '../sql/errors.js';
import type { Statement } from './statement.js';

const FROM = /\bfrom\b/i;

/** Runs a SELECT on the source, or an edited copy of it. */
export async function leaveToSource(statement: Statement, reason: string, edited?: string): Promise<void> {
  const { connection } = statement;
  const { failed } = await statement.relay(edited);
  if (!failed && FROM.test(statement.text)) connection.state.afterTableRead();
  // The reason may tell of a table that the source has just refused this user.
  connection.recordSelect({ engine: 'source', reason: failed ? '' : reason });
}

/** What `parallel_fallback=OFF` does instead. */
export function refuse({ connection }: Statement, reason: string): void {
  connection.variables.lastQuery = { engine: 'source', reason };
  connection.reply().error(new MyriadError('declined', `The query cannot run in parallel: ${reason}`));
}
