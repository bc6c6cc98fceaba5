/** The start of a connection to a backend, up to the point where a login can be sent. */
import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { editLogin, loginPayload, parseGreeting, tlsRequestOf } from '../../mysql/handshake.js';
import { leanSocket } from '../../mysql/lean-socket.js';
import { PacketSocket } from '../../mysql/packet-socket.js';
import { Capability, Marker } from '../../mysql/protocol.js';
import { MyriadError } from '../../sql/errors.js';
import type { SourceTls } from '../config-file.js';

export const CONNECT_TIMEOUT_MS = 5000;
/** Shows in the source's log beside "Access denied". */
const NOBODY = 'myriad_abandoned_login';
const NOBODYS_CAPABILITIES = Capability.protocol41 | Capability.secureConnection | Capability.pluginAuth;

export interface Address {
  readonly host: string;
  readonly port: number;
}

export class SourceLink {
  private constructor(
    readonly source: PacketSocket,
    /** A greeting, or the error of a server that takes no more connections. */
    readonly hello: Buffer,
    private readonly host: string,
    private readonly tls: SourceTls | undefined,
  ) {}

  static async open(address: Address, tls: SourceTls | undefined): Promise<SourceLink> {
    const source = new PacketSocket(leanSocket().connect(address));
    const timer = setTimeout(() => source.socket.destroy(), CONNECT_TIMEOUT_MS);
    try {
      return new SourceLink(source, (await source.read(2 ** 16)).payload, address.host, tls);
    } catch {
      source.socket.destroy();
      throw new MyriadError('unavailable', 'Myriad cannot reach its source');
    } finally {
      clearTimeout(timer);
    }
  }

  get refused(): boolean {
    return this.hello[0] === Marker.error;
  }

  /** Sends the answer to the greeting, over TLS if that is configured. Nothing of it reaches an unverified server. */
  async logIn(login: Buffer, capabilities: number): Promise<void> {
    const { source, tls } = this;
    editLogin(login, tls ? capabilities | Capability.tls : capabilities & ~Capability.tls);
    const distrust = tls && (await this.startTls(tls, login));
    if (!distrust) return source.send(login);
    await this.abandon();
    throw new MyriadError('unavailable', `Myriad cannot use TLS to its source: ${distrust}`);
  }

  /** Throws if a login could not be sent, at no risk of being blocked. */
  async probe(): Promise<void> {
    if (this.refused) throw new MyriadError('unavailable', this.hello.toString('utf8', 3));
    await this.logIn(loginPayload(NOBODY, NOBODYS_CAPABILITIES), NOBODYS_CAPABILITIES);
    await answerWithNothing(this.source);
  }

  /**
   * Ends the handshake with a login that is bound to fail. A server blocks an address that breaks off too many
   * handshakes, as every TCP health check of this proxy would, but does not count refused logins.
   */
  async abandon(): Promise<void> {
    const { source } = this;
    source.send(loginPayload(NOBODY, NOBODYS_CAPABILITIES | (source.secure ? Capability.tls : 0)));
    await answerWithNothing(source);
  }

  /** Returns why the server cannot be trusted, if it cannot. */
  private async startTls({ ca, serverName }: SourceTls, login: Buffer): Promise<string | undefined> {
    if (!(parseGreeting(this.hello).capabilities & Capability.tls)) return 'it does not offer TLS';
    this.source.send(tlsRequestOf(login));
    const host = serverName ?? this.host;
    const options = { ca, host, ...(!isIP(host) && { servername: host }) };
    // The verdict is read below, so that a bad certificate too can end in `abandon`.
    const secured = this.source.wrap((socket) => connectTls({ ...options, socket, rejectUnauthorized: false }));
    const failure = await Promise.race([once(secured, 'secureConnect'), once(secured, 'close')]).then(
      () => secured.authorizationError ?? 'it hung up',
      (thrown: Error) => thrown.message,
    );
    return secured.authorized ? undefined : String(failure);
  }
}

/** Answers each challenge with an empty packet, until the server gives its verdict or hangs up. */
export async function answerWithNothing(source: PacketSocket): Promise<void> {
  for (let challenges = 0; challenges < 4; challenges++) {
    const marker = (await source.read().catch(() => undefined))?.payload[0];
    if (marker === undefined || marker === Marker.ok || marker === Marker.error) return;
    source.send(Buffer.alloc(0));
  }
}
