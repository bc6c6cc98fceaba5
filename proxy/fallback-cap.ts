/** Lets only so many heavy queries fall back at once, so that trouble with the engines cannot flatten the source. */
import { Status } from '../mysql/protocol.js';
import type { ReplyTracker } from '../mysql/reply-tracker.js';
import { failureOf } from '../mysql/running-queries.js';
import { Slots } from '../service/slots.js';
import { MyriadError } from '../sql/errors.js';
import { leaveToSource } from './fall-back.js';
import type { Statement } from './statement.js';

const LONGEST_WAIT_MS = 30_000;
const SLOW_MS = 1000;
/** These are slow because they wait, perhaps for the very statement that would be queued behind them. */
const TAKES_LOCKS = /\bfor\s+(?:update|share)\b|\block\s+in\b|\bget_lock\b/i;

/** What a shape costs the source. Until one of its statements has ended there, it has slots of its own. */
export type Weight = 'heavy' | 'light' | Slots;

/** For a query that the engine has found heavy. */
export function fallBack(statement: Statement, reason: string): Promise<unknown> {
  const run = (): Promise<unknown> => leaveToSource(statement, reason);
  return mayWait(statement) ? inTurn(statement, statement.connection.backend.fallbackSlots, reason, run) : run();
}

/** For a query that the engine could not weigh. The last of its shape that the engine or the source saw stands for it. */
export function fallBackUnweighed(statement: Statement, reason: string): Promise<unknown> {
  const { connection, shapeKey } = statement;
  const { backend, proxy } = connection;
  if (shapeKey === undefined || !mayWait(statement) || TAKES_LOCKS.test(statement.text)) {
    return leaveToSource(statement, reason);
  }
  const weigh = async (): Promise<void> => {
    const start = Date.now();
    const weight = weightShown(await leaveToSource(statement, reason), Date.now() - start, isHeavy());
    if (weight) proxy.weights.set(shapeKey, weight);
  };
  const isHeavy = (): boolean => proxy.weights.get(shapeKey) === 'heavy';
  const run = (): Promise<unknown> => {
    if (!isHeavy()) return weigh();
    connection.recordFallback('declined');
    return inTurn(statement, backend.fallbackSlots, reason, weigh);
  };

  let weight = proxy.weights.get(shapeKey);
  if (!weight) proxy.weights.set(shapeKey, (weight = new Slots(backend.fallbackSlots.size)));
  return weight instanceof Slots ? inTurn(statement, weight, reason, run) : run();
}

/** A lookup too is slow on a source that is overloaded, and must not come to wait behind the queries that overload it. */
function weightShown({ failed, status = 0 }: ReplyTracker, tookMs: number, wasHeavy: boolean): Weight | undefined {
  if (failed) return undefined;
  return tookMs >= SLOW_MS && (wasHeavy || status & Status.scanned) ? 'heavy' : 'light';
}

/** A connection with an obstacle may hold locks that the queries ahead of it are waiting for. */
function mayWait({ connection, explain }: Statement): boolean {
  return !connection.state.obstacle && (!explain || explain.analyze);
}

async function inTurn(statement: Statement, slots: Slots, reason: string, run: () => Promise<unknown>): Promise<void> {
  const { connection } = statement;
  const failure = await connection.interruptibly(connection.state.session?.timeoutMs ?? 0, async (signal) => {
    if (await slots.acquire(LONGEST_WAIT_MS, signal)) return undefined;
    const message = `Too many heavy queries are falling back to the source: ${reason}`;
    return failureOf(new MyriadError('unavailable', message), signal);
  });
  if (failure) return connection.reply().error(failure);
  try {
    await run();
  } finally {
    slots.release();
  }
}
