import { TextRowWriter } from '../../mysql/text-rows.js';
import { RecentlyUsed } from '../recently-used.js';
import { type Input } from './batches.js';
import { BLOCK_ROWS } from './workspace.js';
import type { CellRows } from './cell-rows.js';
import type { ChunkWriter } from './chunk-writer.js';
import { withHome } from './heaps.js';
import type { Vector } from './formats.js';
import { LIBRARY } from './library.js';
import type { MemoryPool } from './memory-pool.js';
import { type QueryHandle, QueryMemory } from './query-memory.js';
import { ScanCursor } from './scan-cursor.js';
import { type Filter, Selector } from './selector.js';
import { StringHeap } from './string-heap.js';

/** Passes rows on. It returns the row that it stopped before, or `SATISFIED` once a LIMIT wants no more. */
type Loop = (from: number, to: number) => number;
export const SATISFIED = -1;

/** What a slice's generated code returns. */
interface Pipeline {
  readonly filters: readonly Filter[];
  /** Takes positions in the selection if there are filters, and rows otherwise. */
  readonly scan: Loop;
  /** Each holds what the loop before it passed on. */
  readonly stages: readonly { readonly rows: CellRows; readonly endsWithSplit: boolean; readonly drain: Loop }[];
  readonly output: ChunkWriter | TextRowWriter;
}

export interface Program {
  readonly source: string;
  readonly parameters: readonly unknown[];
}

export interface TaskOrder {
  readonly query: QueryHandle;
  readonly slice: number;
  readonly program: Program;
  readonly input: Input;
}

type Factory = (library: typeof LIBRARY, task: Task, parameters: readonly unknown[]) => Pipeline;

/** V8 keeps what it has learnt about a function with the function, so a shape that was seen before starts fast. */
const factoriesByHome: RecentlyUsed<Factory>[] = [];
const MOST_FACTORIES = 512;

function instantiate({ source, parameters }: Program, task: Task): Pipeline {
  const home = task.memory.home!;
  const factory = (factoriesByHome[home] ??= new RecentlyUsed(MOST_FACTORIES)).obtain(source, () => {
    const preamble = `'use strict'; const { ${Object.keys(LIBRARY).join(', ')} } = library;`;
    // oxlint-disable-next-line typescript/no-implied-eval -- The text is ours alone: users' values are parameters.
    const compiled = new Function('library', 'task', 'parameters', preamble + withHome(source, home)) as Factory;
    // V8 would optimise a function that it has seen made only once for that one task, and start again for the next.
    compiled(LIBRARY, task, parameters);
    return compiled;
  });
  return factory(LIBRARY, task, parameters);
}

/** One worker's share of a slice. */
export class Task {
  readonly memory: QueryMemory;
  readonly strings: StringHeap;
  readonly cursor: ScanCursor;
  readonly pipeline: Pipeline;
  private readonly selector: Selector;
  /** Loops before this one have nothing left to do. The scan is loop 0. */
  private firstLiveLoop = 0;
  private pauseAt = 0;

  constructor(
    pool: MemoryPool,
    private readonly order: TaskOrder,
  ) {
    this.memory = new QueryMemory(pool, order.query, pool.roomySlab());
    this.strings = new StringHeap(pool, (bytes) => this.memory.allocate(bytes));
    this.cursor = new ScanCursor(pool, order.input.arrays);
    this.pipeline = instantiate(order.program, this);
    this.selector = new Selector(this.pipeline.filters, this.cursor);
  }

  /** Yields when its output is full, and when it has had the thread long enough. */
  *run(): Generator<void, void> {
    const { starts, pieces } = this.order.input.splits;
    const { stages } = this.pipeline;
    this.startTurn();
    while (this.firstLiveLoop === 0) {
      const split = this.memory.claimSplit(this.order.slice);
      if (split >= starts.length - 1) break;
      for (let at = starts[split]!; at < starts[split + 1]! && this.firstLiveLoop === 0; at += 3) {
        yield* this.scan(pieces[at]!, pieces[at + 1]!, pieces[at + 2]!);
      }
      for (let stage = 0; stages[stage]?.endsWithSplit; stage++) yield* this.drain(stage);
    }
    for (const [stage, { rows }] of stages.entries()) {
      yield* this.drain(stage);
      rows.release();
    }
  }

  private *scan(batch: number, start: number, end: number): Generator<void, void> {
    const { batches, runsOf } = this.order.input;
    const { filters, scan } = this.pipeline;
    this.cursor.moveTo(batches[batch]!);
    const runs = runsOf === undefined ? undefined : this.cursor.columns[runsOf];
    const last = runs ? startOfRun(runs, end) : end;
    for (let from = runs ? startOfRun(runs, start) : start; from < last && this.firstLiveLoop === 0;) {
      const block = Math.floor(from / BLOCK_ROWS);
      const to = Math.min(last, (block + 1) * BLOCK_ROWS);
      if (filters.length > 0) yield* this.pump(0, scan, 0, this.selector.select(from, to, block));
      else yield* this.pump(0, scan, from, to);
      from = to;
    }
  }

  private *drain(stage: number): Generator<void, void> {
    const { rows, drain } = this.pipeline.stages[stage]!;
    const count = this.firstLiveLoop <= stage + 1 ? rows.seal() : 0;
    for (let from = 0; from < count && this.firstLiveLoop <= stage + 1; from += BLOCK_ROWS) {
      yield* this.pump(stage + 1, drain, from, Math.min(count, from + BLOCK_ROWS));
    }
    if (this.pipeline.stages[stage]!.endsWithSplit) rows.clear();
  }

  private *pump(position: number, loop: Loop, from: number, to: number): Generator<void, void> {
    const { output } = this.pipeline;
    let at = from;
    do {
      if (at < to) at = loop(at, to);
      if (at === SATISFIED) this.firstLiveLoop = position + 1;
      if ((output instanceof TextRowWriter && output.full) || performance.now() > this.pauseAt) {
        this.cursor.setAside();
        yield;
        this.startTurn();
      }
    } while (at !== SATISFIED && at < to);
  }

  private startTurn(): void {
    this.memory.throwIfStopped();
    this.pauseAt = performance.now() + TURN_MS;
  }
}

const TURN_MS = 10;

/** The first row from this one on that differs from the row before it. */
function startOfRun(values: Vector, row: number): number {
  let at = row;
  while (at > 0 && at < values.length && values[at] === values[at - 1]) at++;
  return at;
}
