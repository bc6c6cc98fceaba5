import type { EngineClient } from '../engine-node/client.js';
import type { PacketSocket } from '../mysql/packet-socket.js';
import { frameCommand } from '../mysql/payload.js';
import { Command } from '../mysql/protocol.js';
import { RunningQueries } from '../mysql/running-queries.js';
import { Activity } from '../service/activity.js';
import type { Metrics } from '../service/metrics.js';
import type { StoreClient } from '../store/client.js';
import { Backends } from './backends/backends.js';
import { serveCommands } from './commands.js';
import type { Endpoint } from './endpoint.js';
import type { Weight } from './fallback-cap.js';
import type { Precedent } from './head-start.js';
import { LightShapes } from './light-shapes.js';
import { logIn } from './login/log-in.js';
import { ProxyMetrics } from './metrics.js';
import { ShapeMap } from './shape-map.js';
import type { Route } from './verdicts.js';

const QUIT = frameCommand(Command.quit, Buffer.alloc(0));

/** Carries the keys of killed connections to every other proxy of a cluster. */
export interface KillChannel {
  announce(key: string): void;
  listen(onKill: (key: string) => void): void;
}

export interface ProxyParts {
  /** `mysql://user:password@host:port` of the primary. */
  readonly source: string;
  readonly engine: EngineClient;
  readonly store: StoreClient;
  readonly metrics: Metrics;
  readonly kills?: KillChannel | undefined;
}

/** Stands before one source and its replicas. It holds what all its endpoints and connections share. */
export class SourceProxy {
  readonly engine: EngineClient;
  readonly store: StoreClient;
  readonly backends: Backends;
  readonly metrics: ProxyMetrics;
  readonly running = new RunningQueries<string>();
  readonly activity = new Activity();
  readonly lightShapes = new LightShapes<Route>();
  readonly weights = new ShapeMap<Weight>();
  readonly precedents = new ShapeMap<Precedent>();

  private readonly kills: KillChannel | undefined;

  constructor({ source, engine, store, metrics, kills }: ProxyParts) {
    [this.engine, this.store, this.kills] = [engine, store, kills];
    this.backends = new Backends(source);
    this.metrics = new ProxyMetrics(metrics, this.backends);
    kills?.listen((key) => this.running.interrupt(key));
  }

  /** Serves one client over a source connection of its own, until either side leaves. */
  async serve(client: PacketSocket, endpoint: Endpoint): Promise<void> {
    client.holdsWork = true;
    const { backend, link } = await this.backends.connect(endpoint.config);
    const { source } = link;
    try {
      const connection = await logIn(this, endpoint, client, backend, link);
      if (connection) await serveCommands(connection);
    } finally {
      // The source logs a warning for each connection that just vanishes.
      if (!client.holdsWork) source.write(QUIT);
      source.close();
    }
  }

  /** Stops what this proxy or another is doing for a connection. */
  interrupt(key: string): void {
    this.running.interrupt(key);
    this.kills?.announce(key);
  }
}
