/** A scan whose columns would crowd the pool does not keep them: each task holds only the segment that it is reading. */
import type { TableVersion, Segment } from '../../store/version.js';
import type { TableScan } from '../plan/physical.js';
import type { Batch } from '../runtime/batches.js';
import { bytesOf, type Format, isWide } from '../runtime/formats.js';
import type { Progress, TaskRunner } from '../runtime/task-runner.js';
import type { Execution } from './execution.js';
import type { Runner } from './worker-pool.js';

/** Beyond an array's element: a wide value's record and nearest double, or a string's entry and a guess at its bytes. */
const WIDE_BYTES = 32;
const [ENTRY_BYTES, LIKELY_STRING_BYTES] = [8, 256];

/** Loads a batch, and gives the way to let go of it. */
export type PageIn = (batch: number) => Promise<{ readonly batch: Batch; readonly release: () => void }>;

export type TaskHost = { [Name in 'start' | 'resume']: TaskRunner[Name] } & { drop(id: number): unknown };

/** Estimates what each column of a scan would take of the pool, by a name that other scans of it share. */
export function columnSizes(
  { columns }: TableScan,
  { schema }: TableVersion,
  segments: readonly Segment[],
  formats: readonly Format[],
): Map<string, number> {
  const rows = segments.reduce((sum, segment) => sum + segment.rows, 0);
  return new Map(
    columns.map(({ position }, i) => {
      const { type } = schema.columns[position]!;
      const { form, array } = formats[i]!;
      const isText = form.kind === 'ref' && type?.kind === 'string';
      const referred = isText
        ? ENTRY_BYTES + Math.min(type.length, LIKELY_STRING_BYTES)
        : isWide(form)
          ? WIDE_BYTES
          : 0;
      return [JSON.stringify([schema.database, schema.name, position, rows]), bytesOf(array, rows) + referred * rows];
    }),
  );
}

/** For one task. It answers the task's requests for batches, so that its caller sees only rows and the end. */
export function paging(runner: Runner, pageIn: PageIn, execution: Execution): TaskHost {
  let release = (): void => undefined;
  async function serve(id: number, turn: Promise<Progress>): Promise<Progress> {
    let progress = await turn;
    while (progress.wants !== undefined) {
      release();
      try {
        execution.memory.throwIfStopped();
        const page = await pageIn(progress.wants);
        ({ release } = page);
        progress = await runner.resume(id, page.batch);
      } catch (error) {
        await runner.drop(id);
        throw error;
      }
    }
    if (progress.profile) release();
    return progress;
  }
  return {
    start: (id, order) => serve(id, runner.start(id, order)),
    resume: (id) => serve(id, runner.resume(id)),
    drop: (id) => runner.drop(id),
  };
}
