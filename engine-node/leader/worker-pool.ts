import { Worker } from 'node:worker_threads';
import { log } from '../../service/log.js';
import { callThread, forwardCalls, type Remote } from '../../service/thread-calls.js';
import type { SharedPool } from '../runtime/memory-pool.js';
import type { TaskRunner } from '../runtime/task-runner.js';

export const LEADER_THREAD = 0;

export type Runner = Remote<TaskRunner> | TaskRunner;

interface Thread {
  runner: Remote<TaskRunner>;
  /** Lanes of running queries that lead here. */
  load: number;
}

/** A query's way to the workers: one runner for each unit of its degree. Several may be the same thread. */
export interface Lanes {
  readonly runners: readonly Runner[];
  release(): void;
}

/** The node's worker threads. They end with the thread that made them. */
export class WorkerPool {
  private readonly threads: Thread[];
  private readonly workers = new Map<number, Worker>();
  private readonly awaitingIdle: (() => void)[] = [];

  constructor(
    private readonly memory: SharedPool,
    readonly size: number,
  ) {
    this.threads = Array.from({ length: size }, (_, i) => {
      const runner = forwardCalls<TaskRunner>((method, args) => {
        this.start();
        return (this.threads[i]!.runner[method as keyof TaskRunner] as (...args: unknown[]) => Promise<unknown>)(
          ...args,
        );
      });
      return { load: 0, runner };
    });
  }

  get started(): boolean {
    return this.workers.size > 0;
  }

  /** Unless this is called first, the threads start when one of them gets work. */
  start(): void {
    if (this.started) return;
    this.threads.forEach((thread, i) => {
      thread.runner = this.spawn(LEADER_THREAD + 1 + i, (runner) => (thread.runner = runner));
    });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => worker.terminate()));
  }

  get load(): number {
    return this.threads.reduce((sum, { load }) => sum + load, 0);
  }

  /** Resolves once some thread has no query. */
  async idle(): Promise<void> {
    while (this.load >= this.size) await new Promise<void>((wake) => this.awaitingIdle.push(wake));
  }

  lanes(degree: number): Lanes {
    const chosen = Array.from({ length: degree }, () => {
      const idlest = this.threads.reduce((a, b) => (b.load < a.load ? b : a));
      idlest.load++;
      return idlest;
    });
    const release = (): void => {
      for (const thread of chosen) thread.load--;
      for (const wake of this.awaitingIdle.splice(0)) wake();
    };
    return { runners: chosen.map(({ runner }) => runner), release };
  }

  private spawn(thread: number, replace: (runner: Remote<TaskRunner>) => void): Remote<TaskRunner> {
    const worker = new Worker(new URL('../runtime/worker-thread.js', import.meta.url), {
      workerData: { pool: this.memory, thread },
    });
    this.workers.set(thread, worker);
    worker.once('error', (error) => {
      log(`A worker failed and is replaced: ${error.message}`);
      replace(this.spawn(thread, replace));
    });
    return callThread<TaskRunner>(worker);
  }
}
