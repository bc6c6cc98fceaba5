import { sumOf } from '../engine-node/cluster/sum.js';
import type { ActivityReport } from '../service/activity.js';
import { ChannelPool } from '../service/channels.js';
import { openLink } from '../service/internal-api.js';
import { answerCalls, callThread } from '../service/thread-calls.js';
import type { Sample, Tuning } from './api.js';
import type { Membership } from './parts.js';

const PATH = '/console';
const TOPIC = 'console';
const SILENCE_MS = 4000;
const HERE = 'here';

type Traffic = Pick<Sample, 'parallelPerSecond' | 'sourcePerSecond'>;

/** What one proxy's console asks of each proxy, once it has checked that its user may. */
export interface ProxyCalls {
  activity(account: string | undefined): Promise<ActivityReport>;
  tune(tuning: Tuning): Promise<void>;
  /** Standalone, where a connection's id is its proxy's own. */
  interrupt(connectionId: number): Promise<void>;
}

/** This proxy and the cluster's others. They find each other through Redis, but SQL goes from proxy to proxy. */
export class Proxies {
  private readonly known = new Map<string, { traffic: Traffic; heardAt: number }>();
  private readonly channels = new ChannelPool((url) => openLink('the proxy', url, PATH, this.cluster!.secret));

  constructor(
    private readonly own: ProxyCalls,
    private readonly cluster: Membership | undefined,
  ) {
    cluster?.api.channels(PATH, (channel) => answerCalls(channel, own));
    cluster?.view.on('broadcast', (topic, body) => {
      if (topic === TOPIC) this.hear(...(body as [url: string, traffic: Traffic]));
    });
  }

  announce(traffic: Traffic): void {
    this.hear(HERE, traffic);
    this.cluster?.view.broadcast(TOPIC, [this.cluster.url, traffic]);
    // Without Redis nobody is heard, and those last known stay.
    if (this.cluster?.view.isDown) return;
    for (const [url, { heardAt }] of this.known) if (performance.now() - heardAt > SILENCE_MS) this.known.delete(url);
  }

  traffic(): Traffic {
    const total = (name: keyof Traffic): number => sumOf([...this.known.values()], ({ traffic }) => traffic[name]);
    return { parallelPerSecond: total('parallelPerSecond'), sourcePerSecond: total('sourcePerSecond') };
  }

  async ask<T>(proxy: string, question: (calls: ProxyCalls) => Promise<T>): Promise<T> {
    if (proxy === HERE) return question(this.own);
    // The name comes from a browser, and a link carries the cluster secret.
    if (!this.known.has(proxy)) throw new Error('That proxy has left the cluster');
    const channel = await this.channels.open(proxy);
    return question(callThread<ProxyCalls>(channel)).finally(() => channel.close());
  }

  /** Fails only if this proxy does, and then asks no other. */
  async askAll<T>(question: (calls: ProxyCalls) => Promise<T>) {
    const answers = new Map([[HERE, await question(this.own)]]);
    const others = [...this.known.keys()].filter((proxy) => proxy !== HERE);
    await Promise.allSettled(others.map(async (proxy) => answers.set(proxy, await this.ask(proxy, question))));
    return { answers, silentProxies: 1 + others.length - answers.size };
  }

  close(): void {
    this.channels.close();
  }

  private hear(proxy: string, traffic: Traffic): void {
    this.known.set(proxy, { traffic, heardAt: performance.now() });
  }
}
