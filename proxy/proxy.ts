import { connect } from 'node:net';
import { LOGIN_TIMEOUT_MS } from '../mysql/handshake.js';
import { PacketSocket } from '../mysql/packet-socket.js';
import { RunningQueries } from '../mysql/running-queries.js';
import { Slots } from '../service/slots.js';
import type { ParallelSettings } from '../sql/settings.js';
import { serveCommands } from './commands.js';
import { ProxyConnection } from './connection.js';
import type { Endpoint } from './endpoint.js';
import { LightShapes } from './light-shapes.js';
import { relayLogin } from './login.js';

const MOST_HEAVY_FALLBACKS = 8;

/** Stands before one source, on any number of ports. */
export class SourceProxy {
  private readonly shared: Omit<Endpoint, 'name' | 'defaults'>;

  constructor(parts: Pick<Endpoint, 'source' | 'engine' | 'metrics'>) {
    this.shared = {
      ...parts,
      running: new RunningQueries(),
      lightShapes: new LightShapes(),
      fallbackSlots: new Slots(MOST_HEAVY_FALLBACKS),
    };
  }

  /** Serves one client over a source connection of its own, until either side leaves. */
  async serve(client: PacketSocket, name: string, defaults: ParallelSettings): Promise<void> {
    const endpoint = { ...this.shared, name, defaults };
    const source = new PacketSocket(connect(endpoint.source));
    const loginTimer = setTimeout(() => source.socket.destroy(), LOGIN_TIMEOUT_MS);
    try {
      const login = await relayLogin(client, source);
      clearTimeout(loginTimer);
      if (login) await serveCommands(new ProxyConnection(endpoint, client, source, login));
    } finally {
      clearTimeout(loginTimer);
      source.close();
    }
  }
}
