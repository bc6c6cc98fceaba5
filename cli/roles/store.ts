import { measureView } from '../../engine-node/cluster/cluster-metrics.js';
import { ResourceView } from '../../engine-node/cluster/resource-view.js';
import { serveDemand } from '../../engine-node/cluster/serve-demand.js';
import { secretOfStore } from '../../service/cluster-secret.js';
import { healthServer } from '../../service/health.js';
import { InternalApi } from '../../service/internal-api.js';
import { listen } from '../../service/listener.js';
import { log } from '../../service/log.js';
import { Metrics } from '../../service/metrics.js';
import { serveStore } from '../../store/http/server.js';
import { measureMirror } from '../store-thread/metrics.js';
import { startStoreThread, type StoreEvents, type StoreSettings, type StoreThread } from '../store-thread.js';

export interface StoreRoleOptions extends StoreSettings, Partial<StoreEvents> {
  readonly host: string;
  readonly httpPort: number;
  /** Without it there is no demand report. */
  readonly redis: string | undefined;
}

export async function runStoreRole(options: StoreRoleOptions, stopped: Promise<string>): Promise<void> {
  const { host, redis } = options;
  const metrics = new Metrics();
  let ready = false;
  const http = healthServer(() => ready, metrics);
  const listener = await listen(http, host, options.httpPort);
  let store: StoreThread | undefined;
  let view: ResourceView | undefined;
  try {
    store = await startStoreThread(options);
    const secret = await secretOfStore(options.dataDirectory);
    const api = new InternalApi(http, secret);
    serveStore(api, store.client);
    if (options.source) measureMirror(metrics, store);
    if (redis) {
      view = new ResourceView({ redis, secret }, () => ({ role: 'store' }));
      measureView(metrics, view);
      serveDemand(api, view, metrics);
    }
    log(`Listening on ${host}: HTTP port ${listener.port}`);
    const mirrored = store.mirrored.then(() => {
      ready = true;
      log('Ready');
    });
    await Promise.race([stopped, mirrored]);
    log(`Stopping on ${await stopped}`);
  } finally {
    view?.close();
    await listener.stop();
    await store?.stop();
  }
}
