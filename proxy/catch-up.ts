/** Holds a statement back until its replica has every commit that the primary had acknowledged when it arrived. */
import { LOGIN_TIMEOUT_MS } from '../mysql/handshake.js';
import type { ErrorReply } from '../mysql/protocol.js';
import { ReplyWriter } from '../mysql/reply-writer.js';
import { failureOf } from '../mysql/running-queries.js';
import { MyriadError } from '../sql/errors.js';
import { applyHints } from '../sql/hints.js';
import type { ParallelSettings } from '../sql/settings.js';
import { ParallelVariables } from '../sql/variables/parallel-variables.js';
import { Replica } from './backends/replica.js';
import type { ProxyConnection } from './connection.js';
import type { Statement } from './statement.js';

const WITHOUT_DATA = new Set(['SELECT', 'SET', 'DO', 'COMMIT', 'ROLLBACK', 'BEGIN', 'KILL']);
/** A parenthesis may be a stored function's, unless it is one of these. A semicolon may lead to anything. */
const MAY_READ = /from\b|(?<!\b(?:connection_id|database|found_rows|now|user|version))\(|;\s*\S/i;
const ABOUT_SERVER =
  /^\s*show\s+(?:\w+\s+)?(?:warnings|errors|variables|status|processlist)\b(?<!table\s+status)[^;]*$/i;

/** Undefined once the connection's backend is current. Otherwise what to tell the client. */
export function catchUp(connection: ProxyConnection, longestMs: number): Promise<ErrorReply | undefined> | undefined {
  const { backend, proxy } = connection;
  if (!(backend instanceof Replica)) return undefined;
  const deadline = Date.now() + longestMs;
  return connection.interruptibly(0, async (signal) => {
    let trouble = `it has not caught up with the primary in ${longestMs / 1000} seconds`;
    try {
      if (await backend.catchUp(await proxy.backends.primaryPosition(), deadline, signal)) return undefined;
    } catch (thrown) {
      trouble = MyriadError.from(thrown).message;
    }
    const advice = 'parallel_consistency=EVENTUAL reads it anyway';
    return failureOf(new MyriadError('unavailable', `The replica may be behind: ${trouble} (${advice})`), signal);
  });
}

/** False if the client has been sent an error instead. */
export async function awaitReplica({ connection, text, keyword, isWhole }: Statement): Promise<boolean> {
  if (isWhole && (WITHOUT_DATA.has(keyword) ? !MAY_READ.test(text) : ABOUT_SERVER.test(text))) return true;
  return awaitConsistency(connection, applyHints(text, connection.state.syntax, connection.variables.settings));
}

/** For a command that reads data, definitions or grants. False if the client has been sent an error instead. */
export async function awaitConsistency(
  connection: ProxyConnection,
  { settings }: { settings: ParallelSettings },
): Promise<boolean> {
  if (settings.parallel_consistency !== 'GLOBAL') return true;
  const failure = await catchUp(connection, connection.endpoint.config.catchUpSeconds * 1000);
  if (failure) connection.reply().error(failure);
  return !failure;
}

/** A replica that is behind would check a password or a grant against accounts that have since changed. */
export async function awaitAccounts(connection: ProxyConnection): Promise<boolean> {
  const { backend, endpoint, proxy, client } = connection;
  if (!(backend instanceof Replica)) return true;
  if (new ParallelVariables(endpoint.defaults(proxy.engine.workers)).settings.parallel_consistency !== 'GLOBAL')
    return true;
  const failure = await catchUp(connection, Math.min(endpoint.config.catchUpSeconds * 1000, LOGIN_TIMEOUT_MS / 2));
  if (failure) new ReplyWriter(client, client.nextSequence).error(failure);
  return !failure;
}
