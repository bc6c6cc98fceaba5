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
const SHORTEST_RSA_BYTES = 128;

let ownKeys: Promise<KeyPairKeyObjectResult> | undefined;

function salted(password: Buffer, scramble: Buffer): Uint8Array {
  return password.map((byte, i) => byte ^ scramble[i % scramble.length]!);
}

/** Passes on the client's answer to a request for its password. The source's reply is left to be read. */
export async function bridgePassword(client: PacketSocket, source: PacketSocket, scramble: Buffer): Promise<void> {
  const { payload } = await client.read(MOST_LOGIN_BYTES);
  // MariaDB's client library also sends it bare when it had asked for TLS and done without.
  const isBare = client.secure || (payload.length < SHORTEST_RSA_BYTES && !payload.equals(KEY_REQUEST));
  if (isBare === source.secure) source.send(payload);
  else source.send(await (isBare ? wrapped(payload, source, scramble) : unwrapped(payload, client, scramble)));
}

async function wrapped(password: Buffer, source: PacketSocket, scramble: Buffer): Promise<Buffer> {
  source.send(KEY_REQUEST);
  const key = (await source.read()).payload.subarray(1);
  return rsa('the source gave no RSA key that fits it', () => publicEncrypt(key, salted(password, scramble)));
}

async function unwrapped(answer: Buffer, client: PacketSocket, scramble: Buffer): Promise<Uint8Array> {
  const { publicKey, privateKey } = await (ownKeys ??= promisify(generateKeyPair)('rsa', { modulusLength: 2048 }));
  let encrypted = answer;
  if (answer.equals(KEY_REQUEST)) {
    const pem = publicKey.export({ type: 'spki', format: 'pem' });
    client.send(Buffer.concat([Buffer.of(Marker.moreAuthData), Buffer.from(pem)]));
    encrypted = (await client.read(MOST_LOGIN_BYTES)).payload;
  }
  const decrypted = rsa('use TLS, or let the client ask for the public key', () =>
    privateDecrypt(privateKey, encrypted),
  );
  return salted(decrypted, scramble);
}

function rsa(trouble: string, convert: () => Buffer): Buffer {
  try {
    return convert();
  } catch {
    throw new MyriadError('accessDenied', `Myriad cannot pass the password on: ${trouble}`);
  }
}
