import type { Socket } from 'node:net';
import { type Duplex, duplexPair } from 'node:stream';

/** What the proxy is to take a client for. */
export interface Peer {
  readonly remoteAddress: string;
  readonly encrypted: boolean;
}

/**
 * Two connected ends within this process. Over TCP the proxy would see every browser at the loopback address, and
 * so admit an account such as `root@localhost` from anywhere.
 */
export function localSocket(peer: Peer): { client: Duplex; server: Socket } {
  const [client, server] = duplexPair();
  // What was written last, such as why a login is refused, is still read.
  server.once('close', () => setImmediate(() => client.destroy(new Error('The connection was closed'))));
  client.once('close', () => server.destroy()).on('error', () => undefined);
  client.once('finish', () => server.destroy());
  const asSocket = {
    setNoDelay: () => server,
    setKeepAlive: () => server,
    destroySoon: () => server.end(() => server.destroy()),
  };
  return { client, server: Object.assign(server, peer, asSocket) as unknown as Socket };
}
