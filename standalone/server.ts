import type { EngineClient } from '../engine-node/client.js';
import { LOGIN_TIMEOUT_MS } from '../mysql/handshake.js';
import type { PacketSocket } from '../mysql/packet-socket.js';
import { Capability } from '../mysql/protocol.js';
import { RunningQueries } from '../mysql/running-queries.js';
import { Activity, type QueryFacts } from '../service/activity.js';
import type { Metrics } from '../service/metrics.js';
import type { LastQuery } from '../sql/variables/parallel-variables.js';
import type { StoreWriter } from '../store/changes.js';
import type { StoreClient } from '../store/client.js';
import { Catalog } from './catalog/catalog.js';
import { useDatabase } from './control.js';
import { type PortSettings, StandaloneSession } from './session.js';
import { ROOT_ACCOUNT, variablesAtLogin } from './variables.js';
import { StandaloneConnection } from './wire/connection.js';
import { authenticate } from './wire/login.js';

/** Answers clients itself, from the store's own tables, where there is no source. */
export class StandaloneServer {
  readonly activity = new Activity();
  readonly running = new RunningQueries();
  private readonly catalog: Catalog;
  private readonly hangUps = new Map<number, () => void>();
  private lastId = 0;

  constructor(
    private readonly parts: { engine: EngineClient; store: StoreClient; writer: StoreWriter; metrics: Metrics },
    /** Root's. Empty is none. */
    private readonly password: string,
  ) {
    this.catalog = new Catalog(parts.store, parts.writer);
  }

  /** Serves one client until it leaves. */
  async serve(client: PacketSocket, name: string, port: PortSettings): Promise<void> {
    const { catalog, running, hangUps } = this;
    const { engine } = this.parts;
    const id = ++this.lastId;
    const hangUp = (): void => void client.socket.destroy();
    const loginTimer = setTimeout(hangUp, LOGIN_TIMEOUT_MS);
    const login = await authenticate(client, id, this.password).finally(() => clearTimeout(loginTimer));
    const onSelect = (sql: string, finished: Promise<LastQuery>): void =>
      this.watch({ account: ROOT_ACCOUNT, endpoint: name, connectionId: id, sql }, finished);
    const endpoint = { ...port, engine, catalog, running, hangUps, onSelect };
    const session = new StandaloneSession(
      endpoint,
      id,
      client.socket.remoteAddress ?? '',
      variablesAtLogin(login.collationId),
    );
    if (login.database) await useDatabase(session, login.database);

    hangUps.set(id, hangUp);
    client.socket.once('close', () => running.interrupt(id));
    try {
      await new StandaloneConnection(client, session, (login.capabilities & Capability.localFiles) !== 0).serve();
    } finally {
      hangUps.delete(id);
    }
  }

  private watch(facts: QueryFacts, finished: Promise<LastQuery>): void {
    const { activity, parts } = this;
    parts.metrics.selects.inc({ endpoint: facts.endpoint, engine: 'parallel' });
    const run = activity.begin({ facts: () => facts, shape: () => facts.sql }, 'parallel');
    finished.then(
      (ran) => activity.end(run, { ran }),
      ({ message }: Error) => activity.end(run, { error: message }),
    );
  }
}
