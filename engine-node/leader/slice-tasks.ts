/** Compiles a slice for the rows that it will really get, and decides who runs it. */
import { compileSlice } from '../compile/compile-slice.js';
import type { JoinTable } from '../compile/probe.js';
import { indented } from '../compile/program-builder.js';
import type { ResultEncoding } from '../compile/result-output.js';
import type { ScanShape } from '../compile/scan.js';
import { endsWithSplit, filtersOf, holdsRows, type Slice, type SliceId } from '../plan/physical.js';
import { spanningTasks } from '../plan/streaming.js';
import type { ChunkShape } from '../runtime/chunk-writer.js';
import type { Execution } from './execution.js';
import { Feed } from './feed.js';
import { usableKeyFilters } from './key-filters.js';
import { oddDateGuards } from './odd-date-guard.js';
import { type OpenSource, type Output, slabsOf } from './open-source.js';
import { pagesOf } from './paging.js';
import { type Assignment, supplied } from './running-tasks.js';

/** Partitions should hold about this many rows at most, so that their groups stay in the processor's cache. */
const PARTITION_ROWS = 2 ** 15;
const MOST_PARTITION_BITS = 8;

export interface SliceTasks {
  readonly assignments: readonly Assignment[];
  /** Absent for the slice that writes the result. */
  readonly chunks?: ChunkShape;
  /** Once tasks that have read this many have ended, the others have nothing to give. */
  readonly splits: number;
  readonly mostRows: number;
  readonly mayDecline: boolean;
  /** Whether it may yet decline or run out of memory once it has passed rows on. */
  readonly mayFailLate: boolean;
}

export interface RunOptions {
  readonly encoding: ResultEncoding;
  /** Whether tasks count the rows that leave each step. */
  readonly counting: boolean;
  /** By default, enough for the rows. With 0, chunks have their hashes but are left unpartitioned. */
  readonly partitionBits?: number;
}

function scanShapeOf(
  slice: Slice,
  source: OpenSource,
  joinTables: ReadonlyMap<SliceId, JoinTable>,
  { memory }: Execution,
): ScanShape {
  const { columns, batches } = source;
  const { conditions, keyFilters } = filtersOf(slice);
  const slabs = columns.map((_, column) => slabsOf(source, column, memory.pool));
  return {
    columns,
    slabs: slabs.map(([only, other]) => (other === undefined ? only : undefined)),
    selectionSlab: slabs[0]?.[0] ?? 0,
    rows: source.flow?.mostRows ?? source.whole?.rows ?? batches.reduce((sum, batch) => sum + batch.rows, 0),
    isPaged: source.pageIn !== undefined,
    isTable: slice.source.kind === 'table-scan',
    conditions: [...source.conditions, ...conditions, ...oddDateGuards(slice.source, source)],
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
  planned: Slice,
  source: OpenSource,
  outputs: ReadonlyMap<SliceId, Output>,
  options: RunOptions,
  execution: Execution,
): SliceTasks {
  const { memory, degree } = execution;
  const { batches, splits, sortedOn, whole, pageIn, flow } = source;
  const slice = flow ? spanningTasks(planned) : planned;
  const scan = scanShapeOf(slice, source, joinTablesOf(outputs, 0), execution);
  const tasks = slice.parallel ? Math.max(1, Math.min(degree, flow ? degree : splits.starts.length - 1)) : 1;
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

  const input = {
    arrays: scan.columns.map(({ format }) => format.array),
    batches,
    splits,
    isPaged: scan.isPaged,
    isFed: flow !== undefined,
    runsOf: slice.steps.some(endsWithSplit) ? sortedOn : undefined,
    byKey: slice.source.kind === 'table-scan' && slice.source.byKeyRange,
  };
  const hasOwnTables = slice.steps.some((step) => {
    const output = step.kind === 'probe' && outputs.get(step.slice);
    return output && output.kind === 'join-table' && output.copies.length > 1;
  });
  const run = memory.rewindSplits(id);
  const runners = execution.runnersFor(first.mostRows, tasks);
  const feed = flow && new Feed(flow, runners.length, execution);
  const assignments = runners.map((runner, task) => {
    const supplier = pageIn ? pagesOf(pageIn, memory) : feed?.supplierOf(task);
    const { program } = task > 0 && hasOwnTables ? compile(task) : first;
    return {
      runner: supplier ? supplied(runner, supplier) : runner,
      order: { query: memory.handle, slice: id, run, program, input, isOffline: execution.workload === 'offline' },
    };
  });
  execution.node.counters.Parallel_workers_created += assignments.length;
  const { chunks, mostRows, keepsValues } = first;
  const checksLate = pageIn !== undefined && slice.source.kind === 'table-scan' && slice.source.oddDates !== undefined;
  const mayDecline = first.mayDecline || checksLate;
  const mayFailLate = mayDecline || keepsValues || slice.steps.some(holdsRows) || flow?.mayFailLate === true;
  // EXPLAIN ANALYZE shows every task.
  const needed = flow || options.counting ? Infinity : splits.starts.length - 1;
  return { assignments, chunks, splits: needed, mostRows, mayDecline, mayFailLate };
}
