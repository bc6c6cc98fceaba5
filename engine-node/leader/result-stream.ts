import type { Progress } from '../runtime/task-runner.js';
import type { TaskProfile } from '../runtime/task.js';
import type { Execution } from './execution.js';
import type { Assignment } from './slice-tasks.js';

let lastTask = 0;

export const newTaskId = (): number => ++lastTask;

/** Of a result whose slice may decline, at most this much is held back. */
const MOST_HELD_BYTES = 4 << 20;

/**
 * The source can take over only before the first row is sent, so a slice that may decline runs to its end first.
 * Undefined if its rows were too many to hold, and it has to run again.
 */
export async function rehearse(rows: AsyncIterable<Uint8Array>): Promise<Uint8Array[] | undefined> {
  const held: Uint8Array[] = [];
  let bytes = 0;
  for await (const packets of rows) if ((bytes += packets.length) <= MOST_HELD_BYTES) held.push(packets);
  return bytes <= MOST_HELD_BYTES ? held : undefined;
}

/** Runs the last slice. A task is resumed only as its rows are taken, so a slow client holds no thread. */
export async function* streamResult(
  assignments: readonly Assignment[],
  execution: Execution,
  onDone: (profile: TaskProfile) => void,
): AsyncGenerator<Uint8Array, void> {
  const running = new Map<number, Assignment['runner']>();
  const reports: ({ id: number; progress: Progress } | { error: unknown })[] = [];
  let wake = (): void => undefined;
  const watch = (id: number, turn: Promise<Progress>): void => {
    void execution
      .track(turn)
      .then(
        (progress) => reports.push({ id, progress }),
        (error: unknown) => reports.push({ error }),
      )
      .then(() => wake());
  };
  for (const { runner, order } of assignments) {
    const id = newTaskId();
    running.set(id, runner);
    watch(id, runner.start(id, order));
  }
  try {
    while (running.size > 0) {
      const report = reports.shift();
      if (!report) await new Promise<void>((resolve) => (wake = resolve));
      else if ('error' in report) throw report.error;
      else {
        const { id, progress } = report;
        if (progress.profile) {
          running.delete(id);
          onDone(progress.profile);
        } else watch(id, running.get(id)!.resume(id));
        yield progress.packets!;
      }
    }
  } finally {
    if (running.size > 0) execution.memory.stop();
    for (const [id, runner] of running) void execution.track(runner.drop(id));
  }
}
