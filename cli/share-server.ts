import type { Membership } from '../console/parts.js';
import { ClusterNode } from '../engine-node/cluster/cluster-node.js';
import { serveDemand } from '../engine-node/cluster/serve-demand.js';
import type { LocalEngine } from '../engine-node/start.js';
import { advertisedUrl } from '../service/advertised-url.js';
import { secretOfStore } from '../service/cluster-secret.js';
import type { HttpServer } from '../service/health.js';
import { InternalApi } from '../service/internal-api.js';
import type { Metrics } from '../service/metrics.js';
import type { StoreClient } from '../store/client.js';
import { serveStore } from '../store/http/server.js';

export interface SharedServer {
  readonly redis: string;
  readonly dataDirectory: string;
  readonly http: HttpServer;
  /** The address and port of `http`, as other nodes are to reach them. */
  readonly host: string;
  readonly httpPort: number;
  readonly store: StoreClient;
  readonly engine: LocalEngine;
  readonly metrics: Metrics;
}

/** Makes a `myriad serve` the store and one node of a cluster. Its own queries are still led by its own engine. */
export async function shareServer(server: SharedServer): Promise<{ node: ClusterNode; cluster: Membership }> {
  const { redis, engine, metrics } = server;
  const secret = await secretOfStore(server.dataDirectory);
  const api = new InternalApi(server.http, secret);
  serveStore(api, server.store);
  const url = advertisedUrl(server.host, server.httpPort);
  const node = new ClusterNode({ redis, secret, engine, api, url, metrics });
  serveDemand(api, node.view, metrics);
  return { node, cluster: { view: node.view, api, url, secret } };
}
