import { LOGIN_TIMEOUT_MS } from '../mysql/handshake.js';
import type { PacketSocket } from '../mysql/packet-socket.js';
import { Command } from '../mysql/protocol.js';
import { RunningQueries } from '../mysql/running-queries.js';
import { decline, MyriadError } from '../sql/errors.js';
import type { ParallelSettings } from '../sql/settings.js';
import { existingDatabase } from './catalog.js';
import { type Endpoint, StandaloneConnection } from './connection.js';
import { authenticate } from './login.js';
import { serveQuery } from './query.js';
import { MOST_STATEMENT_BYTES, variablesAtLogin } from './variables.js';

/** Answers clients itself, from the store's own tables, where there is no source. */
export class StandaloneServer {
  private readonly shared: Omit<Endpoint, 'name' | 'defaults'>;
  private lastId = 0;

  constructor(
    parts: Pick<Endpoint, 'engine' | 'store' | 'metrics'>,
    /** Root's. Empty is none. */
    private readonly password: string,
  ) {
    this.shared = { ...parts, running: new RunningQueries(), clients: new Map() };
  }

  /** Serves one client until it leaves. */
  async serve(client: PacketSocket, name: string, defaults: ParallelSettings): Promise<void> {
    const { clients, running, store } = this.shared;
    const id = ++this.lastId;
    const loginTimer = setTimeout(() => client.socket.destroy(), LOGIN_TIMEOUT_MS);
    const login = await authenticate(client, id, this.password).finally(() => clearTimeout(loginTimer));
    const endpoint = { ...this.shared, name, defaults };
    const connection = new StandaloneConnection(endpoint, client, id, variablesAtLogin(login.collationId));
    connection.database = login.database && (await existingDatabase(store, login.database));
    connection.reply().ok();

    clients.set(id, client);
    client.socket.once('close', () => running.interrupt(id));
    try {
      await serveCommands(connection);
    } finally {
      clients.delete(id);
    }
  }
}

async function serveCommands(connection: StandaloneConnection): Promise<void> {
  for (;;) {
    const { payload } = await connection.client.read(MOST_STATEMENT_BYTES);
    if (payload[0] === Command.quit || connection.client.closed) return;
    await serveCommand(connection, payload[0] ?? 0, payload.subarray(1)).catch((thrown: unknown) =>
      connection.reply().error(MyriadError.from(thrown)),
    );
  }
}

async function serveCommand(connection: StandaloneConnection, command: number, argument: Buffer): Promise<void> {
  switch (command) {
    case Command.query:
      return serveQuery(connection, connection.decode(argument));
    case Command.initDatabase:
      connection.database = await existingDatabase(connection.endpoint.store, connection.decode(argument));
      return connection.reply().ok();
    case Command.resetConnection:
      connection.reset();
      return connection.reply().ok();
    case Command.ping:
      return connection.reply().ok();
    case Command.fieldList:
      // The command-line client asks, to complete column names, and does without.
      return connection.reply().endOfRows();
    case Command.closeStatement:
    case Command.sendLongData:
      return;
    case Command.prepare:
      return decline('A standalone server does not support prepared statements');
    default:
      return decline(`A standalone server does not support command number ${command}`);
  }
}
