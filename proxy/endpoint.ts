import type { EngineClient } from '../engine-node/client.js';
import type { RunningQueries } from '../mysql/running-queries.js';
import type { Metrics } from '../service/metrics.js';
import type { Slots } from '../service/slots.js';
import type { ParallelSettings } from '../sql/settings.js';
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
  /** Caps the heavy queries that fall back at once, so that an engine outage cannot flatten the source. */
  readonly fallbackSlots: Slots;
}
