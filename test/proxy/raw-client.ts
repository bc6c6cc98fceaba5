/** A client that sends whatever bytes a test gives it. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { loginPayload } from '../../mysql/handshake.js';
import { PacketSocket } from '../../mysql/packet-socket.js';
import { frameCommand } from '../../mysql/payload.js';
import { Capability, Command } from '../../mysql/protocol.js';
import { answerWithNothing } from '../../proxy/backends/source-link.js';

export function command(code: number, argument: string | Iterable<number> = ''): Buffer {
  return frameCommand(code, typeof argument === 'string' ? Buffer.from(argument) : Uint8Array.from(argument));
}

export async function greeted(port: number): Promise<PacketSocket> {
  const server = new PacketSocket(connect(port, '127.0.0.1'));
  await server.read();
  return server;
}

export async function loggedIn(port: number, framing = 0): Promise<PacketSocket> {
  const server = await greeted(port);
  server.send(
    loginPayload(
      'root',
      Capability.protocol41 | Capability.secureConnection | Capability.multiResults | Capability.pluginAuth | framing,
    ),
  );
  await answerWithNothing(server);
  return server;
}

/** Everything that the server sends from now until it hangs up. */
export async function remainder(server: PacketSocket): Promise<Buffer> {
  server.socket.on('pause', () => server.socket.resume());
  if (!server.closed) await once(server.socket, 'close').catch(() => undefined);
  return server.take(server.unread);
}

/** Logs in, sends all the commands at once and then QUIT, and returns every byte of the replies. */
export async function pipeline(port: number, framing: number, commands: Buffer[]): Promise<Buffer> {
  const server = await loggedIn(port, framing);
  server.write(Buffer.concat([...commands, command(Command.quit)]));
  return remainder(server);
}
