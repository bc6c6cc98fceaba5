import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MyriadError } from '../sql/errors.js';
import { objectsInUse } from '../store/live/live-tables.js';
import type { Context, MirrorCounters, MirrorOptions } from './context.js';
import { BrokenHistory, Follower, type SavedState } from './follower.js';
import type { PositionWatcher } from './position-watcher.js';
import { comparePositions, readPosition, type SourcePosition } from './position.js';
import { DEFAULT_VERIFY_INTERVAL_S, Selection } from './selection.js';
import { isSameServer, readServerSettings, type ServerSettings } from './server-settings.js';
import type { SourceConnection } from './source.js';
import { checkDefinitions } from './tables/definer.js';
import type { Entry } from './tables/entry.js';
import { withDescendants } from './tables/links.js';
import { Loader } from './tables/loader.js';
import { Registry } from './tables/registry.js';
import { Verifier } from './verifier.js';

const TICK_MS = 1000;
const CHECKPOINT_TICKS = 3;
/** The source sends a heartbeat every second. */
const LONGEST_SILENCE_MS = 20_000;

/** The mirror's work over one connection to the binlog. Whatever fails, the next session starts from what was published. */
export class Session {
  readonly context: Context;
  readonly loader: Loader;
  readonly verifier: Verifier;
  /** When the mirror was last known to be current. */
  currentAt = performance.now();
  private readonly ending = new AbortController();
  private readonly resumes: boolean;

  static async open(
    connection: SourceConnection,
    options: MirrorOptions,
    watcher: PositionWatcher,
    counters: MirrorCounters,
  ): Promise<Session> {
    const server = await readServerSettings(connection);
    return new Session(connection, server, await readPosition(connection, server), options, watcher, counters);
  }

  private constructor(
    connection: SourceConnection,
    server: ServerSettings,
    readonly start: SourcePosition,
    options: MirrorOptions,
    watcher: PositionWatcher,
    counters: MirrorCounters,
  ) {
    const { store, source } = options;
    const { signal } = this.ending;
    setMaxListeners(0, signal);
    const selection = new Selection(source, server.caseSensitiveNames);
    const stored = store.contents.source as SavedState | undefined;
    const saved = stateToResume(stored, selection, server, start);
    this.resumes = stored !== undefined;
    const registry = new Registry(store.live, selection, store.contents.databases, saved);
    registry.on('lost', ({ label, reason }: Entry) => options.onWarning(`${label} is out of service: ${reason}`));
    store.objects.onDamage = (name) => {
      const damaged = registry.all().filter(({ table }) => table && objectsInUse(table).includes(name));
      registry.reload(withDescendants(damaged), 'one of its files was damaged');
    };
    const checkHistory = (position: SourcePosition): SourcePosition => {
      if (position.history !== start.history)
        this.end(new MyriadError('unavailable', 'the source has restarted or changed'));
      signal.throwIfAborted();
      return position;
    };
    const follower = new Follower(connection, server, store, registry, saved, counters);
    const readNow: Context['readPosition'] = async (tables, apart) => {
      const position = checkHistory(await watcher.read(tables, apart));
      follower.noteSourceAt(position);
      return position;
    };
    this.context = { ...options, follower, registry, counters, signal, checkHistory, readPosition: readNow };
    this.loader = new Loader(this.context);
    this.verifier = new Verifier(this.context);
    // It may have run without its binlog in between, or have lost the end of it.
    follower.onSourceRestart = () => this.verifier.hurry();
  }

  /** Resolves to why it ended. */
  async run(onDefinitionsChecked: () => void): Promise<unknown> {
    const { follower, signal, source } = this.context;
    const { verifyIntervalSeconds: interval = DEFAULT_VERIFY_INTERVAL_S } = source;
    signal.addEventListener('abort', () => follower.close(signal.reason));
    const tasks = [follower.run(), this.loader.run(), this.keepTime()];
    if (interval > 0) tasks.push(this.verifier.run(interval * 1000));
    tasks.push(this.recheckDefinitions().then(onDefinitionsChecked));
    await Promise.all(tasks.map((task) => task.catch((thrown: unknown) => this.end(thrown))));
    return signal.reason;
  }

  end(reason: unknown): void {
    this.ending.abort(reason);
  }

  /** Resolves once everything that the source has logged by now is applied. */
  async catchUp(signal = this.context.signal): Promise<void> {
    const askedAt = performance.now();
    await this.context.follower.at(await this.context.readPosition(), signal, () => undefined);
    this.currentAt = Math.max(this.currentAt, askedAt);
  }

  /** Grants may have changed since they were stored, and so may what this release can hold. */
  private async recheckDefinitions(): Promise<void> {
    if (!this.resumes) return;
    await checkDefinitions(this.context).catch((thrown: unknown) => {
      this.context.signal.throwIfAborted();
      this.context.onWarning(`cannot read the catalog: ${MyriadError.from(thrown).message}`);
    });
  }

  private async keepTime(): Promise<void> {
    const { follower, store, signal } = this.context;
    let catchingUp: Promise<unknown> | undefined;
    for (let tick = 1; ; tick++) {
      await sleep(TICK_MS, undefined, { signal });
      if (performance.now() - follower.lastEventAt > LONGEST_SILENCE_MS) {
        throw new MyriadError('unavailable', 'the source has stopped sending its binary log');
      }
      catchingUp ??= this.catchUp().then(
        () => (catchingUp = undefined),
        (thrown: unknown) => this.end(thrown),
      );
      if (tick % CHECKPOINT_TICKS > 0) continue;
      follower.publish();
      // Until the disk takes it, changes gather in memory, up to a limit.
      await store.checkpoint().catch(({ message }: Error) => this.context.onWarning(message));
    }
  }
}

function stateToResume(
  stored: SavedState | undefined,
  selection: Selection,
  server: ServerSettings,
  now: SourcePosition,
): SavedState {
  const { identity } = server;
  if (!stored)
    return { selection: selection.id, identity, position: now, definitions: [], unread: 'all', prepared: {} };
  if (stored.selection !== selection.id) throw new BrokenHistory('other databases or patterns are now mirrored');
  if (!isSameServer(stored.identity, server)) throw new BrokenHistory('the source is another server');
  // After a restart, the follower checks that the position's file is still the same one.
  const wasReset = stored.identity === identity && stored.position.history !== now.history;
  if (wasReset || comparePositions(stored.position, now) > 0) throw new BrokenHistory("the source's binlog was reset");
  return { ...stored, identity, position: { ...stored.position, history: now.history } };
}
