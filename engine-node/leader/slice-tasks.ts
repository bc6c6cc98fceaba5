/** Compiles a slice for the rows that it will really get, and decides who runs it. */
import { compileSlice } from '../compile/compile-slice.js';
import type { JoinTable } from '../compile/probe.js';
import { indented } from '../compile/program-builder.js';
import type { ResultEncoding } from '../compile/result-output.js';
import type { ScanShape } from '../compile/scan.js';
import type { Slice, SliceId } from '../plan/physical.js';
import type { ChunkShape } from '../runtime/chunk-writer.js';
import type { TaskOrder } from '../runtime/task.js';
import type { Execution } from './execution.js';
import { usableKeyFilters } from './key-filters.js';
import { type OpenSource, type Output, slabsOf } from './open-source.js';
import { paging, type TaskHost } from './paging.js';

/** Partitions should hold about this many rows at most, so that their groups stay in the processor's cache. */
const PARTITION_ROWS = 2 ** 15;
const MOST_PARTITION_BITS = 8;

export interface Assignment {
  readonly runner: TaskHost;
  readonly order: TaskOrder;
}

export interface SliceTasks {
  readonly assignments: readonly Assignment[];
  /** Absent for the slice that writes the result. */
  readonly chunks?: ChunkShape;
  readonly mayDecline: boolean;
}

export interface RunOptions {
  readonly encoding: ResultEncoding;
  /** Whether tasks count the rows that leave each step. */
  readonly counting: boolean;
  /** By default, enough for the rows. With 0, chunks have their hashes but are left unpartitioned. */
  readonly partitionBits?: number;
}

function scanShapeOf(
  { source: planned }: Slice,
  source: OpenSource,
  joinTables: ReadonlyMap<SliceId, JoinTable>,
  { memory }: Execution,
): ScanShape {
  const { columns, batches } = source;
  const { conditions = [], keyFilters = [] } = planned.kind === 'one-row' ? {} : planned;
  const slabs = columns.map((_, column) => slabsOf(source, column, memory.pool));
  return {
    columns,
    slabs: slabs.map(([only, other]) => (other === undefined ? only : undefined)),
    selectionSlab: slabs[0]?.[0] ?? 0,
    rows: source.whole?.rows ?? batches.reduce((sum, batch) => sum + batch.rows, 0),
    isPaged: source.pageIn !== undefined,
    isTable: planned.kind === 'table-scan',
    conditions: [...source.conditions, ...conditions],
    keyFilters: usableKeyFilters(keyFilters, source, joinTables, memory),
  };
}

/** The tables as one task sees them. Of a broadcast table each task has a copy of its own. */
function joinTablesOf(outputs: ReadonlyMap<SliceId, Output>, task: number): Map<SliceId, JoinTable> {
  const tables = new Map<SliceId, JoinTable>();
  for (const [id, output] of outputs)
    if (output.kind === 'join-table') tables.set(id, output.copies[task % output.copies.length]!);
  return tables;
}

export function assignTasks(
  id: SliceId,
  slice: Slice,
  source: OpenSource,
  outputs: ReadonlyMap<SliceId, Output>,
  options: RunOptions,
  execution: Execution,
): SliceTasks {
  const { memory, degree } = execution;
  const { batches, splits, sortedOn, whole } = source;
  const scan = scanShapeOf(slice, source, joinTablesOf(outputs, 0), execution);
  const tasks = slice.parallel ? Math.max(1, Math.min(degree, splits.starts.length - 1)) : 1;
  const partitionBits = Math.min(
    Math.ceil(Math.log2(Math.max(4 * (whole?.degree ?? degree), scan.rows / PARTITION_ROWS))),
    MOST_PARTITION_BITS,
  );
  const compile = (task: number) =>
    compileSlice(slice, {
      scan,
      joinTables: joinTablesOf(outputs, task),
      tasks: whole?.degree ?? tasks,
      partitionBits,
      ...options,
    });
  const first = compile(0);
  if (execution.node.printCode) console.error(`// Slice ${id}\n${indented(first.program.source)}\n`);

  const groupsBySplit = slice.steps.some((step) => 'span' in step && step.span !== 'task');
  const input = {
    arrays: scan.columns.map(({ format }) => format.array),
    batches,
    splits,
    isPaged: scan.isPaged,
    runsOf: groupsBySplit ? sortedOn : undefined,
    byKey: slice.source.kind === 'table-scan' && slice.source.byKeyRange,
  };
  const hasOwnTables = slice.steps.some((step) => {
    const output = step.kind === 'probe' && outputs.get(step.slice);
    return output && output.kind === 'join-table' && output.copies.length > 1;
  });
  memory.rewindSplits(id);
  const assignments = execution.runnersFor(first.mostRows, tasks).map((runner, task) => {
    const { program } = task > 0 && hasOwnTables ? compile(task) : first;
    return {
      runner: source.pageIn ? paging(runner, source.pageIn, execution) : runner,
      order: { query: memory.handle, slice: id, program, input, isOffline: execution.workload === 'offline' },
    };
  });
  execution.node.counters.Parallel_workers_created += assignments.length;
  return { assignments, chunks: first.chunks, mayDecline: first.mayDecline };
}
