import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { MyriadError } from '../sql/errors.js';
import { log } from './log.js';

const REASONS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is already in use',
  EACCES: 'permission denied',
  EADDRNOTAVAIL: 'this machine has no such address',
};

export interface Listener {
  /** The real one, where 0 was asked for. */
  readonly port: number;
  /** Also closes the connections that it accepted. */
  stop(): Promise<void>;
}

export async function listen(server: Server, host: string, port: number): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (thrown) {
    const { code = '', message } = thrown as NodeJS.ErrnoException;
    throw new MyriadError('unavailable', `cannot listen on ${host}:${port}: ${REASONS[code] ?? message}`);
  }
  server.on('error', (error) => log(`Could not accept a connection: ${error.message}`));
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
