/** The resource grant manager: decides when a query may start on this node, at what degree and with how much memory. */
import { decline } from '../../sql/errors.js';
import type { ParallelSettings, Workload } from '../../sql/settings.js';

export interface Request {
  readonly settings: ParallelSettings;
  readonly workload: Workload;
  /** Whether it reads so little that it would be done before a long query's turn came. */
  readonly isShort: boolean;
}

export interface Grant {
  readonly degree: number;
  /** The most of the node's memory that the query may take, from 0 to 1. */
  readonly memoryShare: number;
  release(): void;
}

interface Waiter extends Request {
  admit(): void;
}

/** Short queries may take this many times the limit on workers, so that long ones cannot shut them out. */
const SHORT_OVERDRAFT = 2;
/** What a query that reserved nothing may take, however much others have reserved. */
const LEAST_PERCENT = 5;

const degreeOf = ({ settings }: Request): number => Math.max(1, settings.max_parallel_degree);

export class Grants {
  readonly refusals = {
    PQ_refused_over_total_workers: 0,
    PQ_refused_over_max_queuing_time: 0,
    PQ_refused_over_memory_soft_limit: 0,
  };
  private granted = 0;
  private reservedPercent = 0;
  private waiting: Waiter[] = [];

  constructor(private readonly workers: number) {}

  async request(request: Request, signal: AbortSignal): Promise<Grant> {
    const { settings } = request;
    signal.throwIfAborted();
    if (this.fits(request) && (request.isShort || !this.waiting.some((other) => goesFirst(other, request))))
      return this.grant(request);
    const queued = this.waiting
      .filter((other) => goesFirst(other, request))
      .reduce((sum, other) => sum + degreeOf(other), 0);
    if (queued + degreeOf(request) > settings.queuing_parallel_degree_limit) {
      this.refusals.PQ_refused_over_total_workers++;
      decline('the queue for workers is at queuing_parallel_degree_limit');
    }
    const grant = await this.wait(request, signal);
    if (grant) return grant;
    signal.throwIfAborted();
    const lacksMemory = this.reservedPercent + settings.pdq_priority > 100;
    this.refusals[lacksMemory ? 'PQ_refused_over_memory_soft_limit' : 'PQ_refused_over_max_queuing_time']++;
    return decline(`no ${lacksMemory ? 'memory' : 'workers'} became free within pq_max_queuing_time`);
  }

  private wait(request: Request, signal: AbortSignal): Promise<Grant | undefined> {
    return new Promise((resolve) => {
      const leave = (grant?: Grant): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
        this.waiting = this.waiting.filter((other) => other !== waiter);
        resolve(grant);
      };
      const giveUp = (): void => {
        leave();
        this.admitWaiting();
      };
      const waiter: Waiter = { ...request, admit: () => leave(this.grant(request)) };
      const timer = setTimeout(giveUp, request.settings.pq_max_queuing_time);
      signal.addEventListener('abort', giveUp);
      const place = this.waiting.findLastIndex((other) => goesFirst(other, request)) + 1;
      this.waiting = this.waiting.toSpliced(place, 0, waiter);
    });
  }

  /** In order, except that short queries may pass one that does not fit. */
  private admitWaiting(): void {
    let blocked = false;
    for (const waiter of this.waiting) {
      if (this.fits(waiter) && (waiter.isShort || !blocked)) waiter.admit();
      else blocked = true;
    }
  }

  private degreeNow(request: Request): number {
    if (request.settings.parallel_degree_policy === 'TYPICAL' || this.granted === 0) return degreeOf(request);
    return Math.min(degreeOf(request), Math.max(1, this.workers - this.granted));
  }

  private fits(request: Request): boolean {
    const { max_parallel_workers: most, pdq_priority: percent } = request.settings;
    const hasWorkers =
      this.granted === 0 || this.granted + this.degreeNow(request) <= most * (request.isShort ? SHORT_OVERDRAFT : 1);
    return hasWorkers && this.reservedPercent + percent <= 100;
  }

  private grant(request: Request): Grant {
    const degree = Math.min(this.degreeNow(request), request.settings.max_parallel_workers);
    const percent = request.settings.pdq_priority;
    const memoryShare = (percent || Math.max(LEAST_PERCENT, 100 - this.reservedPercent)) / 100;
    this.granted += degree;
    this.reservedPercent += percent;
    const release = (): void => {
      this.granted -= degree;
      this.reservedPercent -= percent;
      this.admitWaiting();
    };
    return { degree, memoryShare, release };
  }
}

/** Whether a query that is already waiting stays ahead of a new one. */
const goesFirst = (waiting: Request, newer: Request): boolean =>
  waiting.workload === 'online' || newer.workload === 'offline';
