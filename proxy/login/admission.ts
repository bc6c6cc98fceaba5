/** The source has judged the proxy's address and the proxy's TLS. This judges the client's. */
import { LARGEST_MESSAGE } from '../../mysql/packet-socket.js';
import type { ProxyConnection } from '../connection.js';
import { ask, valuesOf, valuesQuery } from '../source-replies.js';
import { admitsAddress, plainAddress } from './host-pattern.js';

export interface Account {
  /** The name that it logged in under. Undefined if the source would not say. */
  readonly user: string | undefined;
  /** `user@host`, as the grants name it. */
  readonly name?: string;
  /** Its `max_allowed_packet`. */
  readonly mostBytes: number;
}

export const UNKNOWN_ACCOUNT: Account = { user: undefined, mostBytes: LARGEST_MESSAGE };

/** With PROXY, the account that was matched against the address is not the current one. */
const FACTS = valuesQuery([
  'USER()',
  'COALESCE(@@proxy_user, CURRENT_USER())',
  '@@max_allowed_packet',
  '@@require_secure_transport + 0',
]);

/** Readies a connection that the source has just accepted. Returns why it must be refused instead, if it must. */
export async function admit(connection: ProxyConnection): Promise<string | undefined> {
  const { client, source } = connection;
  const address = plainAddress(client.socket.remoteAddress);
  const addressDiffers = address !== plainAddress(source.socket.localAddress);
  const tlsDiffers = source.secure && !client.secure;

  const [user, account, mostBytes, tlsForAll] = valuesOf(await ask(connection, FACTS)) ?? [];
  if (user === undefined || account === undefined) {
    connection.account = UNKNOWN_ACCOUNT;
    if (addressDiffers || tlsDiffers) return 'the source would not name its account, as when a password has expired';
    return applyEndpoint(connection);
  }
  connection.account = { user: user.slice(0, user.lastIndexOf('@')), name: account, mostBytes: Number(mostBytes) };
  const pattern = account.slice(account.lastIndexOf('@') + 1).replace(/^'(.*)'$/, '$1');
  if (addressDiffers && !(await admitsAddress(pattern, address)))
    return `its account is for ${JSON.stringify(pattern)}`;
  if (tlsDiffers && (tlsForAll !== '0' || (await requiresTls(connection, account)))) return 'its account requires TLS';
  return applyEndpoint(connection);
}

/** True in any doubt, such as when the login account is not the current one and so cannot be shown. */
async function requiresTls(connection: ProxyConnection, account: string): Promise<boolean> {
  if (account.endsWith("'")) return true;
  const shown = await ask(connection, 'SHOW CREATE USER CURRENT_USER()');
  const definition = shown.kind === 'table' ? shown.rows[0]?.[0]?.toString('latin1') : undefined;
  return !definition?.startsWith('CREATE USER') || /\bREQUIRE (?:SSL|X509|CIPHER|ISSUER|SUBJECT)\b/.test(definition);
}

/** Gives a fresh session the endpoint's mode and isolation. Returns the trouble, if the source refuses them. */
export async function applyEndpoint(connection: ProxyConnection): Promise<string | undefined> {
  const { mode, isolation } = connection.endpoint.config;
  const traits = [
    ...(mode === 'read-only' ? ['READ ONLY'] : []),
    ...(isolation === 'READ-COMMITTED' ? ['ISOLATION LEVEL READ COMMITTED'] : []),
  ].join(', ');
  if (traits === '') return undefined;
  const verdict = await ask(connection, `SET SESSION TRANSACTION ${traits}`);
  return verdict.kind === 'error' ? `the source refused ${traits} with error ${verdict.code}` : undefined;
}
