import {
  dialectOfGreeting,
  editGreeting,
  type Login,
  LOGIN_TIMEOUT_MS,
  parseGreeting,
  parseLogin,
  readLogin,
  tlsCapability,
} from '../../mysql/handshake.js';
import type { Message, PacketSocket } from '../../mysql/packet-socket.js';
import { PayloadReader } from '../../mysql/payload.js';
import { Capability } from '../../mysql/protocol.js';
import { ReplyWriter } from '../../mysql/reply-writer.js';
import { MyriadError } from '../../sql/errors.js';
import type { Backend } from '../backends/backend.js';
import { aliasOf } from '../backends/connection-ids.js';
import { CONNECT_TIMEOUT_MS, type SourceLink } from '../backends/source-link.js';
import { awaitAccounts } from '../catch-up.js';
import { ProxyConnection } from '../connection.js';
import type { Endpoint } from '../endpoint.js';
import type { SourceProxy } from '../proxy.js';
import { applyEndpoint } from './admission.js';
import { authenticate } from './authenticate.js';

/** Each changes the framing or the login in a way that we do not follow. TLS is settled on each leg apart. */
const MASKED =
  Capability.tls |
  Capability.compress |
  Capability.zstd |
  Capability.optionalMetadata |
  Capability.queryAttributes |
  Capability.multiFactor |
  Capability.extension;

/** Undefined if the source refused the client. */
export async function logIn(
  proxy: SourceProxy,
  endpoint: Endpoint,
  client: PacketSocket,
  backend: Backend,
  link: SourceLink,
): Promise<ProxyConnection | undefined> {
  const { source, hello } = link;
  if (link.refused) return void client.send(hello);
  const greeting = parseGreeting(hello);
  const { connectionId, scramble } = greeting;
  const mayLandElsewhere = endpoint.config.mode === 'read-only' && proxy.backends.replicas.size > 0;
  const shownId = mayLandElsewhere ? aliasOf(backend, connectionId) : connectionId;
  const offered = greeting.capabilities & ~MASKED;
  const shown = Buffer.from(hello);
  editGreeting(shown, shownId, offered | tlsCapability(client));
  client.send(shown);

  return inTime(client, source, async () => {
    let answer: Buffer;
    let claimed: Login;
    try {
      answer = await readLogin(client);
      claimed = parseLogin(answer, offered);
    } catch (thrown) {
      await link.abandon();
      throw thrown;
    }
    // A client may claim what was never offered.
    const capabilities = answer.readInt32LE(0) & ~MASKED;
    const deprecateEof = (capabilities & offered & Capability.deprecateEof) !== 0;
    const login = { connectionId, shownId, dialect: dialectOfGreeting(greeting), deprecateEof, scramble };
    const connection = new ProxyConnection(proxy, endpoint, backend, client, source, login);
    if (!(await awaitAccounts(connection))) return void (await link.abandon());
    await link.logIn(answer, capabilities);
    const claim = { user: claimed.user, hasPassword: claimed.authResponse.length > 0 };
    return (await authenticate(connection, claim)) ? connection : undefined;
  });
}

export async function changeUser(connection: ProxyConnection, { payload }: Message): Promise<void> {
  const { client, source } = connection;
  const reader = new PayloadReader(payload, 1);
  const claim = { user: reader.terminatedBytes().toString(), hasPassword: reader.integer(1) > 0 };
  if (!(await awaitAccounts(connection))) return;
  source.nextSequence = 0;
  source.send(payload);
  if (await inTime(client, source, () => authenticate(connection, claim))) return;
  // MariaDB clears the session even when it refuses the new user, and carries on with the old one.
  connection.reset(connection.state.status);
  if ((await applyEndpoint(connection)) !== undefined) client.close();
}

/** The source gets longer, so that a login which the client has left can still be ended properly. */
async function inTime<T>(client: PacketSocket, source: PacketSocket, work: () => Promise<T>): Promise<T> {
  const giveUp = (): void => {
    const late = new MyriadError('unavailable', `The login took more than ${LOGIN_TIMEOUT_MS / 1000} seconds`);
    new ReplyWriter(client, client.nextSequence).error(late);
    client.socket.destroy();
  };
  const timers = [
    setTimeout(giveUp, LOGIN_TIMEOUT_MS),
    setTimeout(() => source.socket.destroy(), LOGIN_TIMEOUT_MS + CONNECT_TIMEOUT_MS),
  ];
  return work().finally(() => timers.forEach(clearTimeout));
}
