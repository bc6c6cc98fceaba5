import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { accept } from '../mysql/accept.js';
import { leanSocket } from '../mysql/lean-socket.js';
import { PacketSocket } from '../mysql/packet-socket.js';
import { listen } from '../service/listener.js';
import type { Metrics } from '../service/metrics.js';
import { MyriadError } from '../sql/errors.js';
import type { LoadedConfig } from './config-file.js';
import type { EndpointConfig } from './config.js';
import { Endpoint } from './endpoint.js';

const DRAIN_POLL_MS = 20;

interface Port {
  readonly server: Server;
  readonly number: number;
  endpoint?: Endpoint;
}

/** A listener stays open for as long as some endpoint wants its port. */
const keyOf = ({ name, port }: EndpointConfig): string | number => port || name;

/** The listening ports and their clients, whatever it is that answers them. */
export class Endpoints {
  private ports = new Map<string | number, Port>();
  private readonly byName = new Map<string, Endpoint>();
  private readonly clients = new Set<PacketSocket>();
  private closed = false;

  constructor(
    private readonly host: string,
    private readonly metrics: Metrics,
    private readonly serve: (client: PacketSocket, endpoint: Endpoint) => Promise<void>,
  ) {}

  /** Those that have gone from the configuration too. */
  get all(): Endpoint[] {
    return [...this.byName.values()];
  }

  /** Each endpoint's real port. */
  get listening(): { readonly config: EndpointConfig; readonly port: number }[] {
    return [...this.ports.values()].map(({ endpoint, number }) => ({ config: endpoint!.config, port: number }));
  }

  /** Undefined if it has gone from the configuration. */
  named(name: string): Endpoint | undefined {
    return [...this.ports.values()].find(({ endpoint }) => endpoint!.name === name)?.endpoint;
  }

  /** Changes nothing if a new port cannot be opened. The clients of an endpoint that has gone stay connected. */
  async apply(config: LoadedConfig): Promise<void> {
    const wanted = new Map<string | number, Port>();
    try {
      for (const each of config.endpoints) {
        wanted.set(keyOf(each), this.ports.get(keyOf(each)) ?? (await this.open(each.port)));
      }
      if (this.closed) throw new Error('the proxy is stopping');
    } catch (thrown) {
      for (const port of wanted.values()) if (!port.endpoint) port.server.close();
      throw thrown;
    }
    for (const [key, { server }] of this.ports) if (!wanted.has(key)) server.close();
    this.ports = wanted;
    for (const each of config.endpoints) {
      const endpoint = this.byName.get(each.name) ?? new Endpoint(each, config);
      [endpoint.config, endpoint.shared] = [each, config];
      this.byName.set(each.name, endpoint);
      wanted.get(keyOf(each))!.endpoint = endpoint;
    }
  }

  /** Takes no more clients, and closes each connection once it is between statements and outside a transaction. */
  async drain(longestMs: number): Promise<void> {
    this.closed = true;
    for (const { server } of this.ports.values()) server.close();
    for (const deadline = Date.now() + longestMs; this.clients.size > 0 && Date.now() < deadline;) {
      for (const { starved, holdsWork, socket } of this.clients) {
        // A gentler close could still read a statement, whose outcome the client would never learn.
        if (starved && !holdsWork && socket.writableLength === 0) socket.destroy();
      }
      await sleep(DRAIN_POLL_MS);
    }
    for (const client of this.clients) client.socket.destroy();
  }

  private async open(wanted: number): Promise<Port> {
    let port: Port | undefined;
    const server = createServer({ pauseOnConnect: true }, (socket) =>
      port?.endpoint ? this.admit(leanSocket(socket), port.endpoint) : socket.destroy(),
    );
    return (port = { server, number: (await listen(server, this.host, wanted)).port });
  }

  /** Also takes the console's clients, which come by no port. */
  admit(socket: Socket, endpoint: Endpoint): void {
    if (this.closed) return void socket.destroy();
    const client = new PacketSocket(socket, endpoint.tls);
    const { name, maxConnections } = endpoint.config;
    if (endpoint.connections >= maxConnections) {
      const message = `Too many connections: endpoint ${name} takes ${maxConnections}`;
      return void accept(client, () => Promise.reject(new MyriadError('tooManyConnections', message)));
    }
    this.clients.add(client);
    this.metrics.connections.set({ endpoint: name }, ++endpoint.connections);
    socket.once('close', () => {
      this.clients.delete(client);
      this.metrics.connections.set({ endpoint: name }, --endpoint.connections);
    });
    void accept(client, () => this.serve(client, endpoint));
  }
}
