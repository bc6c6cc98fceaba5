import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import {
  authSwitchPayload,
  greetingPayload,
  type Login,
  MOST_LOGIN_BYTES,
  parseLogin,
  readLogin,
  tlsCapability,
} from '../../mysql/handshake.js';
import type { PacketSocket } from '../../mysql/packet-socket.js';
import { Capability } from '../../mysql/protocol.js';
import { ReplyWriter } from '../../mysql/reply-writer.js';
import { MyriadError } from '../../sql/errors.js';
import { SERVER_VERSION } from '../variables.js';

const PLUGIN = 'mysql_native_password';
const SCRAMBLE_BYTES = 20;
const OFFERED =
  Capability.longPassword |
  Capability.foundRows |
  Capability.longFlag |
  Capability.connectWithDatabase |
  Capability.localFiles |
  Capability.protocol41 |
  Capability.transactions |
  Capability.secureConnection |
  Capability.multiResults |
  Capability.pluginAuth |
  Capability.longAuthData;

function sha1(...parts: (string | Buffer)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest();
}

function proves(response: Buffer, password: string, scramble: Buffer): boolean {
  if (password === '') return response.length === 0;
  const hash = sha1(password);
  const expected = sha1(scramble, sha1(hash)).map((byte, i) => byte ^ hash[i]!);
  return response.length === expected.length && timingSafeEqual(response, expected);
}

/** Throws unless the client is root. The caller sends the verdict, whichever it is. */
export async function authenticate(client: PacketSocket, connectionId: number, password: string): Promise<Login> {
  // Some clients take the scramble for text.
  const scramble = Buffer.from(randomBytes(SCRAMBLE_BYTES).toString('base64').slice(0, SCRAMBLE_BYTES));
  const greeting = { serverVersion: SERVER_VERSION, connectionId, capabilities: OFFERED | tlsCapability(client) };
  new ReplyWriter(client, 0).send(greetingPayload(greeting, PLUGIN, scramble));

  const login = parseLogin(await readLogin(client), OFFERED);
  let response = login.authResponse;
  if (login.plugin !== '' && login.plugin !== PLUGIN) {
    new ReplyWriter(client, client.nextSequence).send(authSwitchPayload(PLUGIN, scramble));
    response = (await client.read(MOST_LOGIN_BYTES)).payload;
  }
  if (proves(response, password, scramble) && login.user === 'root') return login;
  const usingPassword = response.length > 0 ? 'YES' : 'NO';
  throw new MyriadError('accessDenied', `Access denied for user '${login.user}' (using password: ${usingPassword})`);
}
