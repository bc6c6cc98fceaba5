import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InternalApi } from '../../service/internal-api.js';
import type { Channel } from '../../service/channels.js';
import type { Metrics } from '../../service/metrics.js';
import { answerCalls } from '../../service/thread-calls.js';
import type { Workload } from '../../sql/settings.js';
import type { QueryCursor } from '../query-cursor.js';
import type { LocalEngine } from '../start.js';
import { cpuSeconds, measureEngine, measureView } from './cluster-metrics.js';
import { Dispatcher } from './dispatcher.js';
import { NO_DEMAND, type NodeReport } from './members.js';
import { SHARE_PATH } from './query/protocol.js';
import { Rate } from './rate.js';
import type { ClusterAccess } from './redis.js';
import { type CursorCalls, QUERY_PATH } from './remote-cursor.js';
import { ResourceView } from './resource-view.js';

const DRAIN_POLL_MS = 20;

export interface NodeOptions extends ClusterAccess {
  readonly engine: LocalEngine;
  readonly api: InternalApi;
  /** Where the others reach `api`. */
  readonly url: string;
  readonly metrics: Metrics;
}

/** Makes this process's engine a node of the cluster. */
export class ClusterNode {
  readonly view: ResourceView;
  /** The channels of the queries that proxies have brought here. */
  private readonly led = new Map<Channel, Workload>();
  private readonly dispatcher: Dispatcher;
  private readonly cpu = new Rate();
  private busyAt = performance.now();
  private draining = false;

  constructor(private readonly options: NodeOptions) {
    const { api, engine, metrics } = options;
    api.channels(QUERY_PATH, (channel) => (this.draining ? channel.close() : this.lead(channel, engine.cursor())));
    this.view = new ResourceView(options, () => this.report());
    this.dispatcher = new Dispatcher(options, engine.sharing, this.view);
    // Also while draining, since the queries that it is finishing may still need their peers.
    api.channels(SHARE_PATH, (channel) => this.dispatcher.accept(channel));
    measureEngine(metrics, engine);
    measureView(metrics, this.view);
  }

  /** Takes no more work, waits at most this long for what it has, and leaves the cluster. */
  async drain(longestMs: number): Promise<void> {
    this.draining = true;
    this.dispatcher.stopPulling();
    await this.view.announce();
    const deadline = performance.now() + longestMs;
    while (this.led.size + (await this.dispatcher.sharing.shares()) > 0 && performance.now() < deadline)
      await sleep(DRAIN_POLL_MS);
    this.dispatcher.close();
    this.view.close();
  }

  /** A query lives no longer than its channel, so a lost proxy leaves nothing behind. */
  private lead(channel: Channel, cursor: QueryCursor): void {
    this.led.set(channel, 'online');
    channel.once('close', () => {
      cursor.close();
      this.led.delete(channel);
      this.busyAt = performance.now();
    });
    answerCalls<CursorCalls>(channel, {
      open: (query) => {
        this.led.set(channel, query.workload ?? 'online');
        return cursor.open(query);
      },
      read: () => cursor.read(),
    });
  }

  private async report(): Promise<NodeReport> {
    const [status, shares] = await Promise.all([this.options.engine.status(), this.dispatcher.sharing.shares()]);
    const { workers, grantedWorkers, runningQueries, queuedQueries, memoryBytes, cacheBytes, queryBytes } = status;
    const queries = runningQueries + queuedQueries + shares;
    if (queries > 0) this.busyAt = performance.now();
    // Online work goes first, so what waits is offline work if there is any.
    const offline = [...this.led.values()].filter((workload) => workload === 'offline').length;
    const queued = Math.min(offline, queuedQueries);
    const running = Math.min(offline - queued, runningQueries);
    return {
      role: 'engine',
      url: this.options.url,
      status,
      workloads: {
        offline: { ...NO_DEMAND, queued, running },
        online: { ...NO_DEMAND, queued: queuedQueries - queued, running: runningQueries - running },
      },
      load: {
        name: hostname(),
        workers,
        busyWorkers: Math.min(workers, grantedWorkers),
        queries,
        cpu: Math.min(1, this.cpu.of(cpuSeconds()) / workers),
        memoryBytes,
        cacheBytes,
        queryBytes,
        idleMs: Math.floor(performance.now() - this.busyAt),
        draining: this.draining,
      },
    };
  }
}
