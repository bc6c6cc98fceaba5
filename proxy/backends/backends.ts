import { MyriadError } from '../../sql/errors.js';
import type { LoadedConfig } from '../config-file.js';
import type { EndpointConfig, ReplicaConfig } from '../config.js';
import { Backend, nameOf } from './backend.js';
import { readPosition } from './position.js';
import { Replica } from './replica.js';
import { sharedRun } from './shared-run.js';
import type { SourceLink } from './source-link.js';

const MYSQL_PORT = 3306;
const CHECK_INTERVAL_MS = 1000;

/** The primary, its replicas and their health, and the choice among them. */
export class Backends {
  readonly primary: Backend;
  /** One that has left the configuration stays for as long as it has clients. */
  readonly replicas = new Map<string, Replica>();
  readonly primaryPosition = sharedRun(() => readPosition(this.primary.account));

  private configured: readonly ReplicaConfig[] = [];
  private readonly timer = setInterval(() => void this.checkAll(), CHECK_INTERVAL_MS).unref();

  /** `mysql://user:password@host:port` of the primary. The replicas have the same account. */
  constructor(private readonly url: string) {
    const { hostname, port } = new URL(url);
    // A URL holds an IPv6 address in brackets.
    this.primary = new Backend(url, { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || MYSQL_PORT) });
  }

  get all(): Backend[] {
    return [this.primary, ...this.replicas.values()];
  }

  /** Resolves once the health of any new replica is known. */
  async configure({ replicas, sourceTls, maxFallbacks }: LoadedConfig): Promise<void> {
    this.configured = replicas;
    for (const { host, port } of replicas) {
      const name = nameOf({ host, port });
      if (!this.replicas.has(name)) this.replicas.set(name, new Replica(this.url, { host, port }));
    }
    // A URL that asks for TLS must not leave clients' connections in the clear.
    const ofUrl = new URL(this.url).searchParams.has('ssl') ? { ca: undefined, serverName: undefined } : undefined;
    for (const backend of this.all) {
      backend.useTls(sourceTls ?? ofUrl);
      backend.fallbackSlots.resize(maxFallbacks);
    }
    await this.checkAll();
  }

  /** For a new client of this endpoint. */
  async connect(endpoint: EndpointConfig): Promise<{ backend: Backend; link: SourceLink }> {
    for (const replica of endpoint.mode === 'read-only' ? this.ranked(endpoint) : []) {
      const link = await replica.open().catch(() => replica.fail('it cannot be reached'));
      if (link && !link.refused) return { backend: replica, link };
      link?.source.close();
    }
    if (endpoint.mode === 'read-only' && !endpoint.usePrimary) {
      throw new MyriadError('unavailable', `Endpoint ${endpoint.name} has no healthy replica within its lag limit`);
    }
    return { backend: this.primary, link: await this.primary.open() };
  }

  close(): void {
    clearInterval(this.timer);
    for (const { account } of this.all) account.close();
  }

  /** The fit ones, those with the fewest connections for their weight first. */
  private ranked({ replicas: wanted, maxLagSeconds }: EndpointConfig): Replica[] {
    return this.configured
      .filter(({ name, weight }) => weight > 0 && (!wanted || wanted.includes(name ?? '')))
      .map((each) => ({ replica: this.replicas.get(nameOf(each))!, weight: each.weight }))
      .filter(({ replica }) => replica.lagSeconds <= maxLagSeconds)
      .sort((a, b) => (a.replica.connections + 1) / a.weight - (b.replica.connections + 1) / b.weight)
      .map(({ replica }) => replica);
  }

  private async checkAll(): Promise<void> {
    for (const [name, { connections, account }] of this.replicas) {
      if (connections > 0 || this.configured.some((each) => nameOf(each) === name)) continue;
      account.close();
      this.replicas.delete(name);
    }
    await Promise.all([...this.replicas.values()].map((replica) => replica.check()));
  }
}
