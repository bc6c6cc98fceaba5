import type { EngineClient } from '../engine-node/client.js';
import type { RunningQueries } from '../mysql/running-queries.js';
import type { Metrics } from '../service/metrics.js';
import type { ParallelSettings } from '../sql/settings.js';
import type { FallbackSlots } from './fallback-slots.js';
import type { LightShapes } from './light-shapes.js';

export interface SourceAddress {
  readonly host: string;
  readonly port: number;
}

/** A port's name and defaults, and what it shares with the other ports of its proxy. */
export interface Endpoint {
  readonly name: string;
  readonly defaults: ParallelSettings;
  readonly source: SourceAddress;
  readonly engine: EngineClient;
  readonly metrics: Metrics;
  readonly running: RunningQueries;
  readonly lightShapes: LightShapes;
  readonly fallbackSlots: FallbackSlots;
}
