import { setImmediate as nextTurn } from 'node:timers/promises';
import { MyriadError } from '../../sql/errors.js';
import { objectsInUse } from '../../store/live/live-tables.js';
import type { ObjectDirectory } from '../../store/object-directory.js';
import type { TableVersion } from '../../store/version.js';
import type { Context, JobRunner } from '../context.js';
import { comparePositions, type LogPoint } from '../position.js';
import type { Entry, Load } from './entry.js';
import { Spool } from './spool.js';

const MOST_BEGINNINGS = 5;
const REPLAY_SLICE_MS = 50;

/**
 * Puts a table in service. Its changes are spooled from before its snapshot begins, and those after the snapshot's
 * position are replayed on the copy, which then joins the other tables between two transactions.
 */
export function loadTable(context: Context, runner: JobRunner, entry: Entry): Promise<void> {
  const { store, follower, registry } = context;
  return store.withStaging(async (staging) => {
    const load: Load = { spool: new Spool(staging.path), spoiled: new AbortController(), begun: false };
    const signal = AbortSignal.any([context.signal, load.spoiled.signal]);
    try {
      // What is still to be applied may well spoil the copy.
      const spoolStart = await follower.at(await context.readPosition(), signal, () => {
        if (!entry.needsLoad || registry.find(entry.name) !== entry) return undefined;
        entry.load = load;
        return follower.position;
      });
      if (!spoolStart) return;
      const { position, copy } = await takeCopy(context, runner, entry, load, spoolStart, staging, signal);
      await follower.at(position, signal, () => undefined);
      store.objects.adopt(staging);
      await catchUp(context, entry, load, copy, position, signal);
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
    } finally {
      entry.load = undefined;
    }
  });
}

function takeCopy(
  context: Context,
  runner: JobRunner,
  entry: Entry,
  load: Load,
  spoolStart: LogPoint,
  staging: ObjectDirectory,
  signal: AbortSignal,
): Promise<{ position: LogPoint; copy: TableVersion }> {
  const { schema, estimatedRows } = entry.definition!;
  return runner.run(async (jobs) => {
    await jobs.connect(context.source.url, estimatedRows);
    for (let attempt = 0; attempt < MOST_BEGINNINGS; attempt++) {
      const position = context.checkHistory(await jobs.begin(schema!, true));
      // A transaction reaches the binlog's readers a moment before snapshots see it.
      if (comparePositions(position, spoolStart) < 0) continue;
      void context.follower.at(position, signal, () => (load.begun = true)).catch(() => undefined);
      return { position, copy: await jobs.copy({ schema: schema!, estimatedRows }, staging.path) };
    }
    throw new MyriadError('unavailable', "the source's snapshots are behind its binlog");
  }, signal);
}

async function catchUp(
  { store, follower, registry, counters }: Context,
  entry: Entry,
  { spool }: Load,
  copy: TableVersion,
  position: LogPoint,
  signal: AbortSignal,
): Promise<void> {
  const table = store.live.open(copy);
  const replayBatch = (): void => {
    for (const [at, change] of spool.take()) {
      if (comparePositions(at, position) >= 0) follower.applier.replay(entry, table, change);
    }
    signal.throwIfAborted();
  };
  const finishIfShort = (): boolean => {
    if (!spool.isShort) return false;
    replayBatch();
    store.live.put(table);
    Object.assign(entry, { table, load: undefined });
    counters.loads++;
    registry.changed();
    return true;
  };
  const replay = async (): Promise<void> => {
    while (!(await follower.at(position, signal, finishIfShort))) {
      for (const end = performance.now() + REPLAY_SLICE_MS; !spool.isShort && performance.now() < end;) replayBatch();
      if (!spool.isShort) await nextTurn();
    }
  };
  await store
    .keeping(() => objectsInUse(table), replay)
    .catch((thrown: unknown) => {
      store.live.close(table);
      throw thrown;
    });
}
