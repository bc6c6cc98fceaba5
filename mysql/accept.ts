import { log } from '../service/log.js';
import { MyriadError } from '../sql/errors.js';
import type { PacketSocket } from './packet-socket.js';
import { ReplyWriter } from './reply-writer.js';
import { ConnectionClosed } from './socket-buffer.js';

const BAD_HANDSHAKE = { code: 1043, sqlState: '08S01', message: 'Bad handshake' };

/** Runs a client's conversation and then hangs up, saying why if it failed. It never rejects. */
export async function accept(client: PacketSocket, converse: (client: PacketSocket) => Promise<void>): Promise<void> {
  try {
    await converse(client);
  } catch (thrown) {
    const reply = new ReplyWriter(client, client.nextSequence);
    if (thrown instanceof MyriadError) reply.error(thrown);
    // Reading past the end of a packet, and only a login's are taken apart.
    else if ((thrown as Error).name === 'RangeError') reply.error(BAD_HANDSHAKE);
    else if (!(thrown instanceof ConnectionClosed)) log(`A connection failed: ${MyriadError.from(thrown).stack}`);
  }
  client.close();
}
