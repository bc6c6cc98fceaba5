import { decline, MyriadError } from '../sql/errors.js';
import type { Lease, StoreClient, TableState } from '../store/client.js';
import type { Contents, SourcePosition } from '../store/manifest.js';
import type { ObjectDirectory } from '../store/object-directory.js';
import type { Store } from '../store/store.js';
import type { ObjectName, Version } from '../store/version.js';
import { PositionWatcher } from './position-watcher.js';
import { samePosition } from './position.js';
import { SnapshotSchedule } from './snapshot-schedule.js';
import type { Source } from './source.js';

export interface MirrorOptions {
  readonly store: Store;
  readonly source: Source;
  /** `takeSnapshot`, on whichever thread suits the caller. */
  readonly snapshot: (objects: ObjectDirectory, signal: AbortSignal) => Promise<Contents>;
  /** Hears why the mirror cannot be used, each time that changes. */
  readonly onWarning?: (message: string) => void;
}

const CHECK_INTERVAL_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A schema change or a lock can spoil a snapshot, so one failure does not show that the source is unusable. */
const FIRST_ATTEMPTS = 3;

/** A store that is a copy of a source, and that hands out a version only if the copy is current. */
export class Mirror implements StoreClient {
  private readonly stopping = new AbortController();
  private readonly schedule = new SnapshotSchedule((number) => this.refresh(number), this.stopping.signal);
  private readonly store: Store;
  private readonly watcher: PositionWatcher;
  /** Which of the schedule's snapshots the store holds. */
  private heldSnapshot = 0;
  private lastCheck = -Infinity;
  private problem: string | undefined;

  constructor(private readonly options: MirrorOptions) {
    this.store = options.store;
    this.watcher = new PositionWatcher(options.source.url);
  }

  /** Takes the first snapshot, unless the stored copy is still current. */
  async start(): Promise<void> {
    const position = await this.readPosition().catch((error: MyriadError) => this.report(error.message));
    if (position && this.isAt(position)) return;
    for (let attempt = 1; this.heldSnapshot === 0; attempt++) {
      await this.schedule.request().catch((thrown: unknown) => {
        this.declineIfStopping();
        if (attempt === FIRST_ATTEMPTS) throw thrown;
      });
    }
  }

  /** A query on a table newer than the copy never gets as far as `acquire`, so this too prompts a refresh. */
  latest(): Promise<Version> {
    this.checkInBackground();
    return this.store.latest();
  }

  async acquire(consistency: 'GLOBAL' | 'EVENTUAL', waitMs: number): Promise<Lease> {
    if (consistency === 'EVENTUAL' && this.store.contents.source) {
      this.checkInBackground();
      return this.store.acquire();
    }
    const deadline = performance.now() + waitMs;
    const begunEarlier = this.schedule.begun;
    const position = await this.readPosition();
    // A snapshot that began after this call has every commit before it, however far the source has moved since.
    while (!this.isAt(position) && !(this.heldSnapshot > begunEarlier && this.store.contents.source)) {
      if (!(await succeedsBy(deadline, this.schedule.request()))) decline(this.whyBehind());
    }
    return this.store.acquire();
  }

  version(versionId: string): Promise<Version> {
    return this.store.version(versionId);
  }

  renew(leaseId: number): Promise<void> {
    return this.store.renew(leaseId);
  }

  release(leaseId: number): Promise<void> {
    return this.store.release(leaseId);
  }

  read(object: ObjectName): Promise<Uint8Array> {
    return this.store.read(object);
  }

  tables(): Promise<TableState[]> {
    return this.store.tables();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.schedule.idle();
    await this.watcher.close();
  }

  private async readPosition(): Promise<SourcePosition> {
    this.declineIfStopping();
    this.lastCheck = performance.now();
    return this.watcher.read().catch((thrown: unknown) => decline(MyriadError.from(thrown).message));
  }

  private declineIfStopping(): void {
    if (this.stopping.signal.aborted) decline('the mirror is stopping');
  }

  private isAt(position: SourcePosition): boolean {
    const { source } = this.store.contents;
    const sameDatabases = JSON.stringify(source?.databases) === JSON.stringify(this.options.source.databases);
    return source !== undefined && sameDatabases && samePosition(source.position, position);
  }

  private checkInBackground(): void {
    if (performance.now() - this.lastCheck < CHECK_INTERVAL_MS) return;
    this.readPosition()
      .then((position) => (this.isAt(position) ? undefined : this.schedule.request()))
      .catch((thrown: unknown) => this.report(MyriadError.from(thrown).message));
  }

  private async refresh(number: number): Promise<boolean> {
    try {
      await this.store.withStaging(async (objects) => {
        const contents = await this.options.snapshot(objects, this.stopping.signal);
        this.store.objects.adopt(objects);
        this.store.live.revertTo(contents.tables);
        this.store.publish(contents);
      });
      await this.store.checkpoint();
    } catch (thrown) {
      this.report(MyriadError.from(thrown).message);
      throw thrown;
    }
    this.heldSnapshot = number;
    if (this.store.contents.source) this.problem = undefined;
    const position = await this.readPosition().catch(() => undefined);
    return position !== undefined && this.isAt(position);
  }

  private whyBehind(): string {
    const state = this.store.contents.source ? 'the source has moved on from the mirror' : 'the mirror has no copy yet';
    return this.problem === undefined ? state : `${state} (${this.problem})`;
  }

  private report(problem: string): undefined {
    if (problem !== this.problem && !this.stopping.signal.aborted) this.options.onWarning?.(problem);
    this.problem = problem;
  }
}

function succeedsBy(deadline: number, work: Promise<void>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.min(Math.max(0, deadline - performance.now()), LONGEST_TIMER_MS), false);
    const finish = (succeeded: boolean): void => {
      clearTimeout(timer);
      resolve(succeeded);
    };
    work.then(
      () => finish(true),
      () => finish(false),
    );
  });
}
