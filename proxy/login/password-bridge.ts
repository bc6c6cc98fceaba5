/**
 * With a cold cache, `caching_sha2_password` sends the password itself: as it is over TLS, and otherwise under the
 * server's RSA key. When only one leg has TLS the two ends disagree on which, so the password is rewrapped on its way.
 */
import { generateKeyPair, type KeyPairKeyObjectResult, privateDecrypt, publicEncrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { MOST_LOGIN_BYTES } from '../../mysql/handshake.js';
import type { PacketSocket } from '../../mysql/packet-socket.js';
import { Marker } from '../../mysql/protocol.js';
import { MyriadError } from '../../sql/errors.js';

const KEY_REQUEST = Buffer.of(2);

let ownKeys: Promise<KeyPairKeyObjectResult> | undefined;

function salted(password: Buffer, scramble: Buffer): Uint8Array {
  return password.map((byte, i) => byte ^ scramble[i % scramble.length]!);
}

/** Leaves the source's verdict to be read next. */
export async function bridgePassword(client: PacketSocket, source: PacketSocket, scramble: Buffer): Promise<void> {
  let { payload } = await client.read(MOST_LOGIN_BYTES);
  if (client.secure) {
    source.send(KEY_REQUEST);
    const key = (await source.read()).payload.subarray(1);
    return source.send(
      rsa('the source gave no RSA key that fits it', () => publicEncrypt(key, salted(payload, scramble))),
    );
  }
  const { publicKey, privateKey } = await (ownKeys ??= promisify(generateKeyPair)('rsa', { modulusLength: 2048 }));
  if (payload.equals(KEY_REQUEST)) {
    const pem = publicKey.export({ type: 'spki', format: 'pem' });
    client.send(Buffer.concat([Buffer.of(Marker.moreAuthData), Buffer.from(pem)]));
    ({ payload } = await client.read(MOST_LOGIN_BYTES));
  }
  const trouble = 'use TLS, or let the client ask for the public key';
  source.send(
    salted(
      rsa(trouble, () => privateDecrypt(privateKey, payload)),
      scramble,
    ),
  );
}

function rsa(trouble: string, convert: () => Buffer): Buffer {
  try {
    return convert();
  } catch {
    throw new MyriadError('accessDenied', `Myriad cannot pass the password on: ${trouble}`);
  }
}
