import { TEXT_ROWS } from '../../mysql/row-format.js';
import { FULL_BYTES } from '../../mysql/text-rows.js';
import { Slots } from '../../service/slots.js';
import { decline, MyriadError } from '../../sql/errors.js';
import { LEASE_MS, type StoreClient } from '../../store/client.js';
import type { Assessment, EngineStatus, Query, QueryResult, RowPackets } from '../client.js';
import { Execution, type Node } from './execution.js';
import { Planner } from './planner.js';
import { PlanRun } from './run-plan.js';

/** More queries than this for each worker only wait for one another, while each holds its memory. */
const QUERIES_PER_WORKER = 4;

export interface Rows {
  readonly packets: readonly RowPackets[];
  readonly done: boolean;
}

export type Opened = Rows & Omit<QueryResult, 'rows'>;

interface OpenQuery {
  readonly abort: AbortController;
  /** Undoes what has been set up so far, last first. */
  readonly cleanUps: (() => unknown)[];
  rows?: AsyncGenerator<RowPackets, void>;
  /** Whether a call is at work on it, and so will be the one to clean up. */
  busy: boolean;
}

/** Plans queries and directs their tasks. Its methods are called from the proxy's thread, with ids chosen there. */
export class Leader {
  readonly #store: StoreClient;
  readonly #node: Node;
  readonly #planner: Planner;
  readonly #admission: Slots;
  readonly #open = new Map<number, OpenQuery>();

  constructor(store: StoreClient, node: Node, workers: number) {
    this.#store = store;
    this.#node = node;
    this.#planner = new Planner(store);
    this.#admission = new Slots(QUERIES_PER_WORKER * workers);
  }

  assess(query: Query): Promise<Assessment> {
    return this.#planner.assess(query);
  }

  status(): EngineStatus {
    const { pool, cache, workers } = this.#node;
    const runningQueries = [...this.#open.values()].filter(({ rows }) => rows).length;
    return {
      workers: workers.size,
      grantedWorkers: workers.load,
      runningQueries,
      queuedQueries: this.#open.size - runningQueries,
      memoryBytes: pool.capacity,
      cacheBytes: cache.bytes,
      queryBytes: Math.max(0, pool.takenBytes - cache.bytes),
      counters: {},
    };
  }

  /** Returns with enough rows to be worth sending, so that a short result either fails whole or arrives whole. */
  async open(id: number, query: Query): Promise<Opened> {
    const open: OpenQuery = { abort: new AbortController(), cleanUps: [], busy: false };
    this.#open.set(id, open);
    return this.#work(id, async () => ({ ...(await this.#begin(query, open)), ...(await nextRows(open.rows!)) }));
  }

  async read(id: number): Promise<Rows> {
    return this.#work(id, ({ rows }) => nextRows(rows!));
  }

  async cancel(id: number): Promise<void> {
    const open = this.#open.get(id);
    open?.abort.abort(new MyriadError('interrupted', 'Query execution was interrupted'));
    if (open && !open.busy) await this.#close(id, open);
  }

  async #begin(query: Query, open: OpenQuery): Promise<Omit<Opened, keyof Rows>> {
    const { settings, session } = query;
    const { abort, cleanUps } = open;
    const store = this.#store;
    const deadline = performance.now() + settings.pq_max_queuing_time;
    if (!(await this.#admission.acquire(settings.pq_max_queuing_time, abort.signal))) {
      decline('no workers became free within pq_max_queuing_time');
    }
    cleanUps.push(() => this.#admission.release());

    const lease = await store.acquire(settings.parallel_consistency, Math.max(0, deadline - performance.now()));
    // If the lease is lost, so are the objects, and reading them fails.
    const renewal = setInterval(() => void store.renew(lease.id).catch(() => undefined), LEASE_MS / 3);
    cleanUps.push(() => {
      clearInterval(renewal);
      return store.release(lease.id);
    });
    const version = await this.#planner.versionNamed(lease.versionId);
    abort.signal.throwIfAborted();

    const { plan, columns } = this.#planner.plan(query, version);
    const workers = Math.max(1, settings.max_parallel_degree);
    const mostBytes = (this.#node.pool.capacity * settings.pdq_priority) / 100;
    const execution = new Execution(this.#node, workers, plan.slices.length, mostBytes);
    const rows = (open.rows = new PlanRun(
      plan,
      version,
      { charset: session.resultCharset, rows: query.rowFormat ?? TEXT_ROWS },
      execution,
    ).rows());
    const stop = (): void => execution.memory.stop();
    abort.signal.addEventListener('abort', stop);
    cleanUps.push(async () => {
      abort.signal.removeEventListener('abort', stop);
      await rows.return();
      await execution.close();
    });
    return { columns, workers, nodes: 1, warnings: [] };
  }

  async #work<Result extends Rows>(id: number, work: (open: OpenQuery) => Promise<Result>): Promise<Result> {
    const open = this.#open.get(id);
    if (!open) throw new MyriadError('interrupted', 'Query execution was interrupted');
    let over = true;
    open.busy = true;
    try {
      const result = await work(open);
      over = result.done;
      return result;
    } finally {
      open.busy = false;
      // The reply does not wait for the cleaning up.
      if (over || open.abort.signal.aborted) setImmediate(() => void this.#close(id, open));
    }
  }

  async #close(id: number, { cleanUps }: OpenQuery): Promise<void> {
    this.#open.delete(id);
    // A lease that cannot be released expires, and nothing else here can fail.
    for (const cleanUp of cleanUps.splice(0).reverse()) await Promise.allSettled([cleanUp()]);
  }
}

async function nextRows(rows: AsyncGenerator<RowPackets, void>): Promise<Rows> {
  const packets: RowPackets[] = [];
  for (let bytes = 0; bytes < FULL_BYTES;) {
    const { done, value } = await rows.next();
    if (done) return { packets, done };
    if (value.length > 0) packets.push(value);
    bytes += value.length;
  }
  return { packets, done: false };
}
