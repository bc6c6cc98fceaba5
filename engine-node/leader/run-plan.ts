/** Runs each slice once those before it are done. It is compiled only then, for the rows that it will really get. */
import type { Version } from '../../store/version.js';
import { type CompiledSlice, compileSlice } from '../compile/compile-slice.js';
import type { JoinTable } from '../compile/probe.js';
import type { ResultEncoding } from '../compile/result-output.js';
import { indented } from '../compile/program-builder.js';
import { type PhysicalPlan, prerequisitesOf, type Slice, type SliceId } from '../plan/physical.js';
import { slabsOf } from '../runtime/batches.js';
import type { Chunk, ChunkShape } from '../runtime/chunk-writer.js';
import { exactForm, type Format } from '../runtime/formats.js';
import { FIRST_ESCAPE } from '../runtime/string-heap.js';
import type { TaskOrder } from '../runtime/task.js';
import type { Execution } from './execution.js';
import { buildJoinTable } from './join-table.js';
import { usableKeyFilters } from './key-filters.js';
import { ONE_ROW, openOutput, type OpenSource, type Output } from './open-source.js';
import { newTaskId, streamResult } from './result-stream.js';
import { withScalars } from './scalars.js';
import { openTable } from './table-input.js';
import type { Runner } from './worker-pool.js';

/** Partitions should hold about this many rows at most, so that their groups stay in the processor's cache. */
const PARTITION_ROWS = 2 ** 15;
const MOST_PARTITION_BITS = 8;

interface ReadySlice {
  readonly compiled: CompiledSlice;
  readonly order: TaskOrder;
  readonly runners: readonly Runner[];
}

export class PlanRun {
  private readonly started = new Map<SliceId, Promise<void>>();
  private readonly outputs = new Map<SliceId, Output>();
  private readonly joinTables = new Map<SliceId, JoinTable>();

  constructor(
    private readonly plan: PhysicalPlan,
    private readonly version: Version,
    private readonly encoding: ResultEncoding,
    private readonly execution: Execution,
  ) {}

  async *rows(): AsyncGenerator<Uint8Array, void> {
    const { order, runners } = await this.execution.track(this.prepare(this.plan.root));
    yield* streamResult(order, runners, this.execution);
  }

  private finished(id: SliceId): Promise<void> {
    let run = this.started.get(id);
    if (!run) this.started.set(id, (run = this.execution.track(this.run(id))));
    return run;
  }

  private async run(id: SliceId): Promise<void> {
    const { execution } = this;
    const { output: columns, exchange } = this.plan.slices[id]!;
    const { compiled, order, runners } = await this.prepare(id);
    const tasks = await Promise.all(runners.map((runner) => execution.track(runner.start(newTaskId(), order))));
    const chunks = tasks.flatMap((task) => task.chunks);
    const output = { kind: 'chunks', columns, formats: measuredFormats(compiled.chunks!, chunks), chunks } as const;
    if (exchange.kind !== 'join-table') {
      this.outputs.set(id, output);
      return;
    }
    const keyFilters = this.plan.slices.flatMap(({ source }) => (source.kind === 'one-row' ? [] : source.keyFilters));
    const filtering = new Set(keyFilters.filter(({ slice }) => slice === id).map(({ key }) => key));
    const table = await buildJoinTable(exchange, output, filtering, execution);
    this.joinTables.set(id, table);
    this.outputs.set(id, { kind: 'join-table', table });
  }

  private async prepare(id: SliceId): Promise<ReadySlice> {
    const { execution, joinTables, encoding } = this;
    const { memory, degree } = execution;
    const planned = this.plan.slices[id]!;
    const prerequisites = Promise.all(prerequisitesOf(planned).map((before) => this.finished(before)));
    const [source] = await Promise.all([execution.track(this.open(planned, prerequisites)), prerequisites]);
    memory.throwIfStopped();
    const slice = withScalars(planned, this.outputs, memory);
    const { columns, batches, splits, sortedOn } = source;
    const filters = slice.source.kind === 'one-row' ? { conditions: [], keyFilters: [] } : slice.source;
    const rows = batches.reduce((sum, batch) => sum + batch.rows, 0);
    const slabs = columns.map((_, column) => slabsOf(batches, column));
    const scan = {
      columns,
      slabs: slabs.map(([only, other]) => (other === undefined ? only : undefined)),
      selectionSlab: slabs[0]?.[0] ?? 0,
      rows,
      isTable: slice.source.kind === 'table-scan',
      conditions: [...source.conditions, ...filters.conditions],
      keyFilters: usableKeyFilters(filters.keyFilters, source, joinTables, memory),
    };
    const tasks = slice.parallel ? Math.max(1, Math.min(degree, splits.starts.length - 1)) : 1;
    const partitions = Math.max(4 * degree, rows / PARTITION_ROWS);
    const partitionBits = Math.min(Math.ceil(Math.log2(partitions)), MOST_PARTITION_BITS);
    const compiled = compileSlice(slice, {
      scan,
      joinTables,
      tasks,
      partitionBits,
      encoding,
    });
    if (execution.node.printCode) console.error(`// Slice ${id}\n${indented(compiled.program.source)}\n`);

    const groupsBySplit = slice.steps.some((step) => step.kind === 'aggregate' && step.span !== 'task');
    const arrays = columns.map(({ format }) => format.array);
    const input = { arrays, batches, splits, runsOf: groupsBySplit ? sortedOn : undefined };
    const order = { query: memory.handle, slice: id, program: compiled.program, input };
    return { compiled, order, runners: execution.runnersFor(compiled.mostRows, tasks) };
  }

  /** A table is opened while the slices before its scan are running. */
  private async open({ source }: Slice, prerequisites: Promise<unknown>): Promise<OpenSource> {
    switch (source.kind) {
      case 'one-row':
        return ONE_ROW;
      case 'table-scan':
        return openTable(source, this.version.tables[source.table]!, this.execution);
      case 'receive':
        await prerequisites;
        return openOutput(source, this.outputs.get(source.slice)!, this.execution.degree);
    }
  }
}

/** A true range is often far narrower than the proven one, which allows cheaper arithmetic and direct addressing. */
function measuredFormats({ formats, measured }: ChunkShape, chunks: readonly Chunk[]): Format[] {
  return formats.map((format, column) => {
    const position = measured.indexOf(column);
    if (position < 0) return format;
    const min = chunks.reduce((least, { ranges }) => Math.min(least, ranges[position]!.min), Infinity);
    const max = chunks.reduce((most, { ranges }) => Math.max(most, ranges[position]!.max), -Infinity);
    if (max >= FIRST_ESCAPE) return format;
    return { ...format, form: min <= max ? exactForm(min, max) : exactForm(0, 0) };
  });
}
