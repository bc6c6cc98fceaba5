/** The BullMQ queues through which a leader finds helpers. A job holds only the leader's address and a ticket. */
import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, Queue, WaitingError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { seal, unseal } from '../../service/cluster-secret.js';
import { RELEASE } from '../../service/release.js';
import type { Workload } from '../../sql/settings.js';
import type { Invitation } from './query/protocol.js';
import { type ClusterAccess, connectToRedis, namespaceOf } from './redis.js';

/** A job that nodes keep passing on goes back at once this many times, and then ever more slowly. */
const PROMPT_PASSES = 2;
const LONGEST_DELAY_MS = 250;
/** Lets the nodes that are waiting pull before this one does again. */
const COURTESY_MS = 2;
const LOCK_MS = 5000;

export interface Taker {
  /** False passes the invitation on to another node. */
  take(invitation: Invitation, waitedMs: number): Promise<boolean>;
  /** Resolves when the node may pull again after this one. */
  ready(invitation: Invitation): Promise<void>;
}

const ignore = (): void => undefined;

/** One queue, and this node's pulling from it. Without Redis it does nothing, and queries stay on their leaders. */
export class Invitations {
  private readonly queue: Queue<string>;
  private readonly worker: Worker<string>;
  private readonly producer: Redis;
  private readonly closed = new AbortController();

  constructor(
    name: string,
    private readonly access: ClusterAccess,
    taker: Taker,
  ) {
    // Each release has its own queues.
    const prefix = `${namespaceOf(access)}:${RELEASE}`;
    const { signal } = this.closed;
    this.producer = connectToRedis(access, signal);
    const consumer = connectToRedis(access, signal, { enableOfflineQueue: true, maxRetriesPerRequest: null });
    this.queue = new Queue<string>(name, {
      prefix,
      connection: this.producer,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 1 } },
    }).on('error', ignore);
    this.worker = new Worker<string>(name, (job, token) => this.process(job, token!, taker), {
      prefix,
      connection: consumer,
      // A frozen node may swallow the signal that a job is there.
      drainDelay: 1,
      runRetryDelay: LONGEST_DELAY_MS,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS,
    }).on('error', ignore);
  }

  add(ids: readonly string[], invitation: Invitation, workload: Workload): void {
    const data = seal(this.access.secret, invitation);
    // Jobs without a priority go first.
    const priority = workload === 'offline' ? 1 : undefined;
    this.queue.addBulk(ids.map((jobId) => ({ name: 'share', data, opts: { jobId, priority } }))).catch(ignore);
  }

  /** One that cannot be removed is dropped by the node that pulls it, once the leader has turned it away. */
  remove(ids: readonly string[]): void {
    for (const id of ids) this.queue.remove(id).catch(ignore);
  }

  async depth(): Promise<number> {
    return this.producer.status === 'ready' ? this.queue.count().catch(() => 0) : 0;
  }

  stopPulling(): void {
    this.worker.close(true).catch(ignore);
  }

  close(): void {
    this.queue.close().catch(ignore);
    this.closed.abort();
  }

  private async process(job: Job<string>, token: string, taker: Taker): Promise<void> {
    const invitation = unseal<Invitation>(this.access.secret, job.data);
    if (!invitation) return;
    const passes = job.attemptsStarted;
    const isTaken = await taker.take(invitation, Math.max(0, job.processedOn! - job.timestamp));
    if (!isTaken && passes <= PROMPT_PASSES) await job.moveToWait(token);
    else if (!isTaken) await job.moveToDelayed(Date.now() + Math.min(2 ** passes, LONGEST_DELAY_MS), token);
    // A worker pulls again only when this returns.
    await Promise.all([taker.ready(invitation), isTaken || sleep(COURTESY_MS)]);
    if (!isTaken) throw passes <= PROMPT_PASSES ? new WaitingError() : new DelayedError();
  }
}
