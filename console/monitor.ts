import { Rate } from '../engine-node/cluster/rate.js';
import { sumOf } from '../engine-node/cluster/sum.js';
import type { Overview, Span } from './api.js';
import { History } from './history.js';
import { clusterLoad, type Load, localLoad } from './load.js';
import type { ConsoleParts } from './parts.js';
import type { Proxies } from './proxies.js';

const SAMPLE_MS = 1000;

/** Samples the load each second, whether or not anyone is looking. */
export class Monitor {
  private readonly history = new History();
  private readonly rates = { parallel: new Rate(), source: new Rate() };
  private readonly load: () => Promise<Load>;
  // It fails only while the engine is stopping.
  private readonly timer = setInterval(() => this.sample().catch(() => undefined), SAMPLE_MS).unref();

  constructor(
    private readonly parts: ConsoleParts,
    private readonly proxies: Proxies,
  ) {
    this.load = parts.cluster ? clusterLoad(parts.cluster.view) : localLoad(parts.engine);
  }

  async overview(span: Span): Promise<Overview> {
    return { ...(await this.read()), history: this.history.over(span) };
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async sample(): Promise<void> {
    const { values } = await this.parts.metrics.selects.get();
    const rateOf = (engine: keyof typeof this.rates): number =>
      this.rates[engine].of(sumOf(values, ({ labels, value }) => (labels.engine === engine ? value : 0)));
    this.proxies.announce({ parallelPerSecond: rateOf('parallel'), sourcePerSecond: rateOf('source') });
    this.history.add((await this.read()).now);
  }

  private async read(): Promise<Omit<Overview, 'history'>> {
    const { nodes, isCurrent, running, queued } = await this.load();
    const now = {
      time: Math.floor(Date.now() / 1000),
      nodes: nodes.length,
      running,
      queued,
      workers: sumOf(nodes, ({ workers }) => workers),
      cpu: sumOf(nodes, ({ cpu, workers }) => cpu * workers),
      ...this.proxies.traffic(),
    };
    return { nodes, isCurrent, now };
  }
}
