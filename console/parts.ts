import type { EngineClient } from '../engine-node/client.js';
import type { ResourceView } from '../engine-node/cluster/resource-view.js';
import type { Backends } from '../proxy/backends/backends.js';
import type { LoadedConfig } from '../proxy/config-file.js';
import type { Endpoints } from '../proxy/endpoints.js';
import type { Activity } from '../service/activity.js';
import type { InternalApi } from '../service/internal-api.js';
import type { Metrics } from '../service/metrics.js';
import type { StoreClient } from '../store/client.js';

export interface ConsoleSettings {
  /** The names that a browser may reach it by, besides `localhost` and addresses. */
  readonly hostNames: readonly string[];
  /** The ParallelCluster that the configuration comes from. */
  readonly managedBy?: { readonly namespace: string; readonly name: string } | undefined;
}

/** This process's place in a cluster. */
export interface Membership {
  readonly view: ResourceView;
  readonly api: InternalApi;
  /** Where the others reach `api`. */
  readonly url: string;
  readonly secret: string;
}

/** What answers the clients: a source, or else this process, which can stop a connection's query itself. */
export type Answerer = { readonly backends: Backends } | { readonly interrupt: (connectionId: number) => void };

/** What the console shows and acts on. */
export interface ConsoleParts extends ConsoleSettings {
  readonly engine: EngineClient;
  readonly store: StoreClient;
  readonly metrics: Metrics;
  readonly activity: Activity;
  readonly endpoints: Endpoints;
  readonly answerer: Answerer;
  readonly cluster: Membership | undefined;
  readonly reconfigure: (change: (config: LoadedConfig) => LoadedConfig) => Promise<void>;
}
