import { Slots } from '../../service/slots.js';
import type { SourceTls } from '../config-file.js';
import { OwnAccount } from './own-account.js';
import { sharedRun } from './shared-run.js';
import { type Address, SourceLink } from './source-link.js';

export const nameOf = ({ host, port }: Address): string => `${host}:${port}`;

/** The primary or a replica. */
export class Backend {
  readonly name: string;
  /** Those of this proxy's clients. */
  connections = 0;
  /** For heavy queries that fall back. The configuration says how many. */
  readonly fallbackSlots = new Slots(0);
  account: OwnAccount;
  protected tls: SourceTls | undefined;

  /** A login that succeeds clears the server's count of handshakes that went wrong from this address. */
  readonly clearHandshakeErrors = sharedRun(() => this.account.visit(async () => {}).catch(() => undefined));

  constructor(
    private readonly url: string,
    private readonly address: Address,
  ) {
    this.name = nameOf(address);
    this.account = new OwnAccount(url, address, undefined);
  }

  useTls(tls: SourceTls | undefined): void {
    if (JSON.stringify(tls) === JSON.stringify(this.tls)) return;
    const old = this.account;
    [this.tls, this.account] = [tls, new OwnAccount(this.url, this.address, tls)];
    old.close();
  }

  /** It counts from the start, so that clients who arrive together are spread out. */
  async open(): Promise<SourceLink> {
    this.connections++;
    try {
      const link = await SourceLink.open(this.address, this.tls);
      if (link.source.closed) this.connections--;
      else link.source.socket.once('close', () => this.connections--);
      return link;
    } catch (thrown) {
      this.connections--;
      throw thrown;
    }
  }
}
