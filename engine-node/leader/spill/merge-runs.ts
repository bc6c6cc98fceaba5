/**
 * Merges sorted runs with nothing but sorts that fit. The runs are cut into blocks, which are read in the order of
 * their first rows. Only a run's latest block can then hold rows that come after one still unread. So of what has been
 * read and sorted, all but a block for each run is final, and the rest goes round again.
 */
import type { Column } from '../../../sql/expression.js';
import { INT } from '../../../sql/types.js';
import type { Slice, SliceId, SortStep } from '../../plan/physical.js';
import { bytesOf, exactForm, exchangeFormat } from '../../runtime/formats.js';
import type { SpillFile } from '../../runtime/spill-file.js';
import type { Execution } from '../execution.js';
import type { OpenSource } from '../open-source.js';
import type { RunOptions } from '../slice-tasks.js';
import { endWithin, spilledInput } from './pass-input.js';
import { runPass, spillPass } from './pass-tasks.js';
import type { Passes } from './passes.js';
import { SpilledRows } from './spilled-rows.js';

/** More runs are merged in several levels, since blocks get smaller as runs get more. */
const MOST_RUNS = 32;
/** How many blocks of each run a pass has room for. */
const BLOCKS_IN_A_PASS = 4;
const RUN_NUMBER: Column = { kind: 'column', id: -2, type: INT, nullable: false };

export interface Merge {
  readonly id: SliceId;
  readonly step: SortStep;
  readonly file: SpillFile;
  readonly passes: Passes;
  readonly options: RunOptions;
}

const joined = (parts: readonly SpilledRows[], like: SpilledRows): SpilledRows =>
  new SpilledRows(
    parts.flatMap(({ runs }) => runs),
    like.formats,
  );

/** `input` has the step's columns. Rows after those that the step keeps may be left out. */
export async function mergeRuns(input: SpilledRows, merge: Merge): Promise<SpilledRows> {
  const pending = input.runs.map((run) => new SpilledRows([run], input.formats));
  while (pending.length > 1) pending.push(await mergeAtOnce(pending.splice(0, MOST_RUNS), merge));
  return pending[0]!;
}

async function mergeAtOnce(runs: readonly SpilledRows[], merge: Merge): Promise<SpilledRows> {
  const { step, passes, file } = merge;
  const all = joined(runs, runs[0]!);
  const blockRows = Math.ceil(passes.rowsThatFit(all) / BLOCKS_IN_A_PASS / runs.length);
  const { value: blocks, pass: sampling } = await passes.insist((pass) => orderOfBlocks(runs, blockRows, merge, pass));
  await sampling.close();

  const rows = blocks.length * blockRows;
  const input = {
    rows,
    bytes: all.bytes,
    endOf: (from: number, most: number) => endWithin(rows)(from, blockRows * Math.ceil(most / blockRows)),
  };
  const rowsBefore = (end: number): number[] => {
    const counts = runs.map(() => 0);
    for (const run of blocks.slice(0, end / blockRows)) counts[run]! += blockRows;
    return counts.map((count, run) => Math.min(count, runs[run]!.rows));
  };
  const final: SpilledRows[] = [];
  let carried = joined([], all);
  let finalRows = 0;
  for await (const { sorted, isLast } of passes.over(input, async (from, to, pass) => {
    const [firsts, ends] = [rowsBefore(from), rowsBefore(to)];
    const read = joined([carried, ...runs.map((run, i) => run.between(firsts[i]!, ends[i]!))], all);
    const { slice, written } = await sort(await opened(read, step, pass), step.columns, merge, pass);
    return { sorted: new SpilledRows(await spillPass(slice, written, file, pass), all.formats), isLast: to === rows };
  })) {
    const settled = isLast ? sorted.rows : Math.max(0, sorted.rows - runs.length * blockRows);
    final.push(sorted.between(0, settled));
    carried = sorted.between(settled, sorted.rows);
    if ((finalRows += settled) >= (step.keep ?? Infinity)) break;
  }
  return joined(final, all);
}

/** For each block in the order of their first rows, its run. */
async function orderOfBlocks(runs: readonly SpilledRows[], blockRows: number, merge: Merge, pass: Execution) {
  const firstRows = runs.flatMap((run, number) =>
    Array.from({ length: Math.ceil(run.rows / blockRows) }, (_, block) => ({
      number,
      row: run.between(block * blockRows, block * blockRows + 1),
    })),
  );
  const rows = firstRows.map(({ row }) => row);
  const source = await opened(joined(rows, runs[0]!), merge.step, pass);
  const { pool } = pass.memory;
  const numbers = pass.memory.allocate(bytesOf('Int32Array', rows.length));
  pool.view('Int32Array', numbers, rows.length).set(firstRows.map(({ number }) => number));
  const numbered = {
    ...source,
    columns: [...source.columns, { id: RUN_NUMBER.id, format: exchangeFormat(exactForm(0, runs.length), false) }],
    batches: [{ rows: rows.length, columns: [...source.batches[0]!.columns, numbers] }],
  };
  const step = { ...merge.step, columns: [...merge.step.columns, RUN_NUMBER] };
  const { written } = await sort(numbered, [RUN_NUMBER], { ...merge, step }, pass);
  return written.tasks[0]!.chunks.flatMap((chunk) => [...pool.view('Int32Array', chunk.columns[0]!, chunk.rows)]);
}

function opened(rows: SpilledRows, { columns }: SortStep, pass: Execution): Promise<OpenSource> {
  const ids = columns.map(({ id }) => id);
  return spilledInput(rows, ids).open(0, rows.rows, pass);
}

async function sort(source: OpenSource, output: readonly Column[], { id, step, options }: Merge, pass: Execution) {
  const slice: Slice = {
    source: { kind: 'append', slices: [], columns: [], conditions: [], keyFilters: [] },
    steps: [{ ...step, keep: undefined }],
    output,
    exchange: { kind: 'gather' },
    parallel: false,
    rows: 0,
  };
  return { slice, written: await runPass({ id, slice, source, outputs: new Map(), options }, pass) };
}
