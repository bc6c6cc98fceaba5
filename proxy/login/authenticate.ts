import { MOST_LOGIN_BYTES, scrambleOfAuthSwitch } from '../../mysql/handshake.js';
import { Marker } from '../../mysql/protocol.js';
import { statusOfOk } from '../../mysql/reply-tracker.js';
import { ReplyWriter } from '../../mysql/reply-writer.js';
import { log } from '../../service/log.js';
import { MyriadError } from '../../sql/errors.js';
import { answerWithNothing } from '../backends/source-link.js';
import type { ProxyConnection } from '../connection.js';
import { admit } from './admission.js';
import { plainAddress } from './host-pattern.js';
import { bridgePassword } from './password-bridge.js';

/** `caching_sha2_password` says one of these. The first comes just before its OK, and expects no answer. */
const FAST_AUTH_SUCCESS = Buffer.of(Marker.moreAuthData, 3);
const FULL_AUTH_NEEDED = Buffer.of(Marker.moreAuthData, 4);
const ACCESS_DENIED = 1045;

/** Who a client says it is. */
export interface Claim {
  readonly user: string;
  hasPassword: boolean;
}

/**
 * Takes a login or a change of user, which the source has been sent, to its end. The client proves itself to the source,
 * so we keep no password. False if the source refuses. If we refuse, it throws, and the connection must end.
 */
export async function authenticate(connection: ProxyConnection, claim: Claim): Promise<boolean> {
  const { client, source, backend } = connection;
  const held = await relayChallenges(connection, claim).catch(async (thrown: unknown) => {
    source.send(Buffer.alloc(0));
    await answerWithNothing(source);
    void backend.clearHandshakeErrors();
    throw thrown;
  });
  const verdict = held.at(-1)!;
  const address = plainAddress(client.socket.remoteAddress);
  // The same words for a wrong password as for a wrong address, so that passwords cannot be tried from one.
  const who = `'${claim.user}'@'${address}' (using password: ${claim.hasPassword ? 'YES' : 'NO'})`;
  const denial = new MyriadError('accessDenied', `Access denied for user ${who}`);
  if (verdict[0] === Marker.error) {
    if (verdict.readUInt16LE(1) === ACCESS_DENIED) new ReplyWriter(client, client.nextSequence).error(denial);
    else {
      for (const payload of held) client.send(payload);
      void backend.clearHandshakeErrors();
    }
    return false;
  }
  connection.reset(statusOfOk(verdict));
  const refusal = await admit(connection);
  if (refusal !== undefined) {
    log(`Refused ${JSON.stringify(claim.user)} from ${address}: ${refusal}`);
    throw denial;
  }
  for (const payload of held) client.send(payload);
  return true;
}

/** Returns the source's last payloads, which the client has not seen. */
async function relayChallenges({ client, source, login }: ProxyConnection, claim: Claim): Promise<Buffer[]> {
  for (;;) {
    const { payload } = await source.read();
    if (payload[0] === Marker.ok || payload[0] === Marker.error) return [payload];
    if (payload.equals(FAST_AUTH_SUCCESS)) return [payload, (await source.read()).payload];
    if (payload[0] === Marker.eof) login.scramble = scrambleOfAuthSwitch(payload);
    client.send(payload);
    if (payload.equals(FULL_AUTH_NEEDED)) {
      await bridgePassword(client, source, login.scramble);
    } else {
      const answer = (await client.read(MOST_LOGIN_BYTES)).payload;
      claim.hasPassword = answer.length > 0;
      source.send(answer);
    }
  }
}
