import type { Message } from '../mysql/packet-socket.js';
import { Command } from '../mysql/protocol.js';
import type { ProxyConnection } from './connection.js';
import { relayAuthentication } from './login.js';
import { serveQuery } from './query.js';

/** Takes commands one at a time, so those that a client sends ahead wait their turn. */
export async function serveCommands(connection: ProxyConnection): Promise<void> {
  const { client, source, endpoint, login } = connection;
  source.socket.once('close', () => endpoint.running.interrupt(login.connectionId));
  client.socket.once('close', () => {
    endpoint.running.interrupt(login.connectionId);
    // Commands that were sent just before leaving still run, as they would on the source.
    if (client.unread === 0) source.close();
  });
  for (;;) {
    const message = await client.read();
    const command = message.payload[0] ?? 0;
    if (command === Command.query) await serveQuery(connection, message);
    else if (command === Command.changeUser) await changeUser(connection, message);
    else {
      const { status } = await connection.relay(command, message.packets);
      if (command === Command.quit) return;
      if (command === Command.initDatabase) connection.state.sessionIsStale = true;
      if (command === Command.resetConnection && status !== undefined) connection.reset(status);
    }
  }
}

async function changeUser(connection: ProxyConnection, { packets }: Message): Promise<void> {
  connection.source.write(packets);
  const status = await relayAuthentication(connection.client, connection.source);
  // MariaDB clears the session even when it refuses the new user.
  connection.reset(status ?? connection.login.status);
}
