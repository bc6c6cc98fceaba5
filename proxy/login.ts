import { dialectOfGreeting, maskGreeting, maskLogin, MOST_LOGIN_BYTES } from '../mysql/handshake.js';
import type { PacketSocket } from '../mysql/packet-socket.js';
import { Capability, Marker } from '../mysql/protocol.js';
import { statusOfOk } from '../mysql/reply-tracker.js';
import { ReplyWriter } from '../mysql/reply-writer.js';
import { decline, MyriadError } from '../sql/errors.js';
import type { Dialect } from '../sql/session.js';

/** Each changes the framing or the login in a way that we do not follow. */
const MASKED =
  Capability.tls |
  Capability.compress |
  Capability.zstd |
  Capability.optionalMetadata |
  Capability.queryAttributes |
  Capability.multiFactor |
  Capability.extension;

/** `caching_sha2_password` says this just before its OK, and expects no answer. */
const FAST_AUTH_SUCCESS = Buffer.from([Marker.moreAuthData, 3]);

export interface SourceLogin {
  /** The source's, which is also the one that the client knows. */
  readonly connectionId: number;
  readonly dialect: Dialect;
  readonly deprecateEof: boolean;
  readonly status: number;
}

/** The client logs in to the source itself, so we hold no password. Undefined if it was refused. */
export async function relayLogin(client: PacketSocket, source: PacketSocket): Promise<SourceLogin | undefined> {
  const hello = await source.read().catch(() => undefined);
  if (!hello) {
    new ReplyWriter(client, 0).error(new MyriadError('unavailable', 'Myriad cannot reach its source'));
    return undefined;
  }
  const greeting = hello.payload[0] === Marker.error ? undefined : maskGreeting(hello.payload, MASKED);
  client.write(hello.packets);
  if (!greeting) return undefined;
  source.socket.once('close', () => {
    // A server may say why it hangs up on an idle connection.
    client.write(source.take(source.unread));
    client.close();
  });

  const answer = await client.read(MOST_LOGIN_BYTES);
  const claimed = maskLogin(answer.payload, MASKED);
  if (claimed & Capability.tls) decline('Myriad does not offer TLS');
  if (!(claimed & Capability.protocol41)) decline('Myriad needs a client of protocol 4.1 or later');
  source.write(answer.packets);
  const status = await relayAuthentication(client, source);
  if (status === undefined) return undefined;
  return {
    connectionId: greeting.connectionId,
    dialect: dialectOfGreeting(greeting),
    deprecateEof: (claimed & greeting.capabilities & Capability.deprecateEof) !== 0,
    status,
  };
}

/** Passes challenges and answers until the source decides. Returns the status flags if it accepts. */
export async function relayAuthentication(client: PacketSocket, source: PacketSocket): Promise<number | undefined> {
  for (;;) {
    const { payload, packets } = await source.read();
    client.write(packets);
    if (payload[0] === Marker.ok) return statusOfOk(payload);
    if (payload[0] === Marker.error) return undefined;
    if (!payload.equals(FAST_AUTH_SUCCESS)) source.write((await client.read(MOST_LOGIN_BYTES)).packets);
  }
}
