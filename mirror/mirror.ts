import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LONGEST_TIMER_MS, pause } from '../service/pause.js';
import { decline, MyriadError } from '../sql/errors.js';
import type { TableName } from '../sql/schema.js';
import type { Lease, StoreClient, TableState, Verdict } from '../store/client.js';
import { EMPTY } from '../store/manifest.js';
import type { Store } from '../store/store.js';
import type { ObjectName, Version } from '../store/version.js';
import { listTables } from './catalog.js';
import type { MirrorCounters, MirrorOptions } from './context.js';
import { BrokenHistory } from './follower.js';
import { PositionWatcher } from './position-watcher.js';
import { UnloggedWrites } from './position.js';
import { Session } from './session.js';
import { SourceConnection } from './source.js';
import { TablesRefused } from './table-locks.js';
import { tableStates } from './tables/describe.js';

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 5000];
const LAG_WAIT_MS = 100;
const LONGEST_LOCK_PAUSE_MS = 100;
/** A source that cannot be followed is no reason not to start, since queries then go to the source. */
const FIRST_ATTEMPTS = 3;

/** A store that follows a source, and that hands out a version only once it is current. */
export class Mirror implements StoreClient {
  private readonly stopping = new AbortController();
  private readonly sessions = new EventEmitter().setMaxListeners(0);
  private readonly totals: MirrorCounters = { rowChanges: 0, loads: 0, mismatches: 0 };
  private readonly store: Store;
  private readonly watcher: PositionWatcher;
  private running: Promise<void> | undefined;
  private session: Session | undefined;
  /** Whether the stored definitions, which an earlier release may have written, have been compared with the source's. */
  private areDefinitionsChecked = false;
  private currentAt = performance.now();
  private failures = 0;
  /** Why the last session ended, until another has caught up. */
  private problem: string | undefined;

  constructor(private readonly options: MirrorOptions) {
    this.store = options.store;
    this.watcher = new PositionWatcher(options.source.url);
  }

  /** Resolves when the mirror has caught up and has its tables, or is known to be unable to. */
  start(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.running = this.keepFollowing(resolve).finally(() => reject(this.stopping.signal.reason));
    });
  }

  async latest(): Promise<Version> {
    this.session?.context.follower.publish();
    return this.store.latest();
  }

  async latestId(): Promise<string> {
    return (await this.latest()).id;
  }

  async acquire(consistency: 'GLOBAL' | 'EVENTUAL', waitMs: number, tables: readonly TableName[] = []): Promise<Lease> {
    if (consistency === 'EVENTUAL' && this.store.contents.source) return this.lease();
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), Math.min(waitMs, LONGEST_TIMER_MS));
    try {
      return await this.acquireUnlocked(tables, late.signal);
    } catch (thrown) {
      if (thrown instanceof MyriadError) return decline(thrown.message);
      if (!late.signal.aborted) throw thrown;
      return decline(this.problem ?? 'the mirror could not catch up with the source within pq_max_queuing_time');
    } finally {
      clearTimeout(timer);
    }
  }

  version(versionId: string): Promise<Version> {
    return this.store.version(versionId);
  }

  renew(leaseId: number): Promise<void> {
    return this.store.renew(leaseId);
  }

  release(...leaseIds: number[]): Promise<void> {
    return this.store.release(...leaseIds);
  }

  read(object: ObjectName): Promise<Uint8Array> {
    return this.store.read(object);
  }

  async tables(): Promise<TableState[]> {
    const { session } = this;
    const caughtUp = session?.catchUp(AbortSignal.timeout(LAG_WAIT_MS)).then(
      () => true,
      () => false,
    );
    const isCurrent = await Promise.race([caughtUp, sleep(LAG_WAIT_MS, false, { ref: false })]);
    const lagMs = isCurrent ? 0 : Math.round(performance.now() - Math.max(this.currentAt, session?.currentAt ?? 0));
    if (session && session === this.session && this.problem === undefined)
      return tableStates(session.context.registry, lagMs);
    const { unavailable } = await this.store.latest();
    return [
      ...(await this.store.tables()).map((table) => ({ ...table, lagMs, reason: this.problem ?? null })),
      ...unavailable.map((table): TableState => ({ ...table, state: 'waiting', rows: null, lagMs: null })),
    ];
  }

  async verify(): Promise<Verdict[]> {
    if (this.session) return this.session.verifier.verify();
    throw new MyriadError('unavailable', this.problem ?? 'the mirror has not reached its source yet');
  }

  counters(): MirrorCounters {
    return { ...this.totals };
  }

  async stop(): Promise<void> {
    const reason = new MyriadError('unavailable', 'the mirror is stopping');
    this.stopping.abort(reason);
    this.session?.end(reason);
    await this.running;
    await this.watcher.close();
    await this.store.checkpoint().catch(({ message }: Error) => this.options.onWarning(message));
  }

  private get servingSession(): Session | undefined {
    return this.areDefinitionsChecked ? this.session : undefined;
  }

  private lease(): Promise<Lease> {
    this.session?.context.follower.publish();
    return this.store.acquire();
  }

  /** Waits, as the source would, while another session has a write lock on one of the tables. */
  private async acquireUnlocked(tables: readonly TableName[], late: AbortSignal): Promise<Lease> {
    for (let refusals = 0; ; refusals++) {
      try {
        return await this.acquireCurrent(tables, refusals > 0, late);
      } catch (thrown) {
        if (!(thrown instanceof TablesRefused && thrown.isLocked)) throw thrown;
        const pauseMs = Math.min(2 ** refusals, LONGEST_LOCK_PAUSE_MS);
        await sleep(pauseMs, undefined, { signal: late }).catch(() => Promise.reject(thrown));
      }
    }
  }

  private async acquireCurrent(tables: readonly TableName[], apart: boolean, late: AbortSignal): Promise<Lease> {
    for (;;) {
      this.stopping.signal.throwIfAborted();
      const session = this.servingSession;
      if (session) {
        const { context } = session;
        // A lock on a view is a lock on its tables, which are named too.
        const stored = tables.filter((table) => !context.registry.find(table)?.definition?.view);
        try {
          return await context.follower.exactlyAt(context.readPosition(stored, apart), late, () => this.lease());
        } catch (thrown) {
          if (!context.signal.aborted || late.aborted) throw thrown;
        }
      }
      // A source that cannot be followed says why at once.
      await this.watcher.read();
      if (!this.servingSession || this.servingSession === session) await once(this.sessions, 'open', { signal: late });
    }
  }

  private async keepFollowing(onSettled: () => void): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const start = performance.now();
      const ended = await SourceConnection.using(this.options.source.url, (connection) =>
        this.follow(connection, onSettled),
      ).catch((thrown: unknown) => thrown);
      if (signal.aborted) return;
      this.failures = performance.now() - start > 2 * LONGEST_PAUSE_MS ? 1 : this.failures + 1;
      await this.recover(MyriadError.from(ended));
      if (this.failures >= FIRST_ATTEMPTS) onSettled();
      await pause(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (this.failures - 1)), signal);
    }
  }

  private async follow(connection: SourceConnection, onSettled: () => void): Promise<unknown> {
    const session = await Session.open(connection, this.options, this.watcher, this.totals);
    this.stopping.signal.throwIfAborted();
    const { follower } = session.context;
    const ended = session.run(() => {
      this.areDefinitionsChecked = true;
      this.sessions.emit('open');
    });
    this.session = session;
    this.sessions.emit('open');
    const settle = async (): Promise<void> => {
      await follower.at(follower.position, session.context.signal, () => (this.problem = undefined));
      while (!this.areDefinitionsChecked) await once(this.sessions, 'open', { signal: session.context.signal });
      await session.catchUp();
      await session.loader.settled();
      follower.publish();
      await this.store.checkpoint().finally(onSettled);
    };
    settle().catch(() => undefined);
    try {
      return await ended;
    } finally {
      this.session = undefined;
      this.currentAt = Math.max(this.currentAt, session.currentAt);
      try {
        follower.publish();
      } finally {
        this.store.rollBack();
      }
    }
  }

  /** Drops a copy that can never be made current, and gives the reason for each table that is not held. */
  private async recover(error: MyriadError): Promise<void> {
    const isNew = error.message !== this.problem;
    this.problem = error.message;
    if (isNew) this.options.onWarning(error.message);
    const isLost = error instanceof BrokenHistory || error instanceof UnloggedWrites;
    const { source, caseSensitiveNames } = this.store.contents;
    if (source ? !isLost : !isNew) return;
    this.store.live.revertTo([]);
    this.store.publish({ ...EMPTY, caseSensitiveNames });
    try {
      await this.store.checkpoint();
      const unavailable = (await listTables(this.options.source)).map((name) => ({ ...name, reason: error.message }));
      this.store.publish({ ...EMPTY, caseSensitiveNames, unavailable });
    } catch {
      // The next attempt to follow reports the same trouble.
    }
  }
}
