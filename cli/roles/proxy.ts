import { connectToEngines, type Engines } from '../../engine-node/cluster/engines.js';
import type { ClusterAccess } from '../../engine-node/cluster/redis.js';
import { advertisedUrl } from '../../service/advertised-url.js';
import { InternalApi } from '../../service/internal-api.js';
import { log } from '../../service/log.js';
import { connectToStore } from '../../store/http/client.js';
import { FrontDoor, type FrontOptions } from '../front-door.js';

export interface ProxyRoleOptions extends FrontOptions, ClusterAccess {
  readonly store: string;
  readonly advertise: string | undefined;
  readonly behind: { readonly source: string } | { readonly password: string };
}

/** It is ready without the store, Redis or any engine, since the source can answer everything. */
export async function runProxyRole(options: ProxyRoleOptions, stopped: Promise<string>): Promise<void> {
  const { redis, secret, behind } = options;
  const door = await FrontDoor.open(options);
  const store = connectToStore(options.store, secret);
  let engine: Engines | undefined;
  try {
    log(door.summary);
    const { metrics, onlineTraffic } = door;
    engine = await connectToEngines({ redis, secret, store: store.client, metrics, onlineTraffic });
    const url = advertisedUrl(options.advertise ?? options.host, door.httpPort);
    const cluster = { view: engine.view, api: new InternalApi(door.http, secret), url, secret };
    await door.serve({ ...behind, engine, store: store.client, writer: store.writer, cluster });
    door.ready = true;
    log('Ready');
    log(`Stopping on ${await stopped}`);
    await door.drain();
  } finally {
    await door.close();
    await engine?.stop();
    store.close();
  }
}
