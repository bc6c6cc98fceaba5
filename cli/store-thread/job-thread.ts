import { Worker } from 'node:worker_threads';
import { answerCalls, callThread, type Methods, type Remote } from '../../service/thread-calls.js';

const IDLE_MS = 10_000;

/**
 * A thread for long jobs, one at a time, which keeps the store answering meanwhile. It starts when it is needed, and
 * gives all its memory and connections back by ending once it is idle.
 */
export class JobThread<Jobs extends Methods<Jobs>> {
  private running: { readonly worker: Worker; readonly jobs: Remote<Jobs> } | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  /** The thread may call `callbacks`. */
  constructor(
    private readonly main: URL,
    private readonly callbacks: Record<string, (...args: never[]) => unknown>,
  ) {}

  /** Aborting ends the thread. So does a failure, which may have left it in any state. */
  async run<T>(job: (jobs: Remote<Jobs>) => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    clearTimeout(this.idleTimer);
    const { worker, jobs } = (this.running ??= this.start());
    const failed = new AbortController();
    const onError = (error: Error): void => failed.abort(error);
    const onAbort = (): void => void this.end();
    worker.once('error', onError);
    signal.addEventListener('abort', onAbort);
    try {
      const result = await job(jobs);
      this.idleTimer = setTimeout(onAbort, IDLE_MS).unref();
      return result;
    } catch (thrown) {
      await this.end();
      throw failed.signal.reason ?? thrown;
    } finally {
      worker.off('error', onError);
      signal.removeEventListener('abort', onAbort);
    }
  }

  private start(): { worker: Worker; jobs: Remote<Jobs> } {
    const worker = new Worker(this.main);
    answerCalls(worker, this.callbacks);
    worker.on('error', () => void this.end());
    return { worker, jobs: callThread<Jobs>(worker) };
  }

  private async end(): Promise<void> {
    const worker = this.running?.worker;
    this.running = undefined;
    await worker?.terminate();
  }
}
