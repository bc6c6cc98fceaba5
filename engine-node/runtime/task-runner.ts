import { TextRowWriter } from '../../mysql/text-rows.js';
import { free } from '../../service/moved-bytes.js';
import type { Batch } from './batches.js';
import type { Chunk } from './chunk-writer.js';
import { publishHeaps } from './heaps.js';
import { buildJoinShare, type JoinBuild } from './join-index.js';
import { type ColumnRequest, type LoadedColumn, loadColumn } from './load-column.js';
import type { Address, MemoryPool } from './memory-pool.js';
import { numberColumn, type NumberedColumn, type NumberRequest } from './number-column.js';
import type { Pausing } from './pausing.js';
import { QueryMemory } from './query-memory.js';
import { type ColumnRead, readColumn } from './read-column.js';
import { Task, type TaskOrder, type TaskProfile } from './task.js';
import { TURN_MS, Turns } from './turns.js';
import { type Run, type RunWrite, writeRun } from './write-run.js';

export interface Progress {
  /** Present once the task is done. */
  readonly profile?: TaskProfile;
  readonly chunks: readonly Chunk[];
  readonly packets?: Uint8Array;
  /** The batch that it must be resumed with. */
  readonly wants?: number;
}

/** That of a task that has run for a few hundred milliseconds. */
const SPILLING_RANK = 3;

interface Started {
  readonly task: Task;
  readonly turns: Generator<void, void>;
}

/** The work that one thread does for the leader. It never blocks: tasks take turns, and one with full output is set aside. */
export class TaskRunner {
  readonly #pool: MemoryPool;
  readonly #turns = new Turns();
  readonly #setAside = new Map<number, Started>();

  constructor(pool: MemoryPool) {
    this.#pool = pool;
    publishHeaps(pool);
  }

  /** Returns when the task is done or has result rows to hand over. In that case it waits for `resume` or `drop`. */
  async start(id: number, order: TaskOrder): Promise<Progress> {
    const task = new Task(this.#pool, order);
    if (order.isOffline) await this.#turns.next(task.rank, id);
    return this.#advance(id, { task, turns: task.run() });
  }

  async resume(id: number, batch?: Batch): Promise<Progress> {
    const started = this.#setAside.get(id)!;
    this.#setAside.delete(id);
    if (batch) started.task.receive(batch);
    return this.#advance(id, started);
  }

  drop(id: number): void {
    this.#setAside.delete(id);
  }

  buildJoinShare(build: JoinBuild, share: number, shares: number): boolean {
    return buildJoinShare(new QueryMemory(this.#pool, build.query), build, share, shares);
  }

  /** The object is used up. */
  loadColumn(object: Uint8Array, request: ColumnRequest): LoadedColumn {
    const column = loadColumn(this.#pool, object, request);
    free(object);
    return column;
  }

  writeRun(write: RunWrite): Promise<Run> {
    const memory = new QueryMemory(this.#pool, write.query);
    return this.#inTurns(writeRun(memory, write), memory);
  }

  readColumn(read: ColumnRead): Promise<Address> {
    const memory = new QueryMemory(this.#pool, read.query);
    return this.#inTurns(readColumn(memory, read), memory);
  }

  async #inTurns<Result>(work: Pausing<Result>, memory: QueryMemory): Promise<Result> {
    for (let pauseAt = performance.now() + TURN_MS; ;) {
      memory.throwIfStopped();
      const { done, value } = work.next();
      if (done) return value;
      if (performance.now() < pauseAt) continue;
      await this.#turns.next(SPILLING_RANK, 0);
      pauseAt = performance.now() + TURN_MS;
    }
  }

  numberColumn(request: NumberRequest): NumberedColumn {
    return numberColumn(this.#pool, request);
  }

  async #advance(id: number, started: Started): Promise<Progress> {
    const { output } = started.task.pipeline;
    while (!started.turns.next().done) {
      const { wants } = started.task;
      if (wants !== undefined) {
        this.#setAside.set(id, started);
        return { chunks: [], wants };
      }
      if (output instanceof TextRowWriter && output.full) {
        this.#setAside.set(id, started);
        return { chunks: [], packets: output.take() };
      }
      await this.#turns.next(started.task.rank, id);
    }
    const { profile } = started.task;
    if (output instanceof TextRowWriter) return { profile, chunks: [], packets: output.take() };
    return { profile, chunks: output.finish() };
  }
}
