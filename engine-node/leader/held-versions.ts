import { type Lease, LEASE_MS, type StoreClient } from '../../store/client.js';

/** Giving leases back together wakes the store once for many short queries. */
const RETURN_DELAY_MS = 50;

/** The leases of a node's queries. If one is lost, so are its objects, and reading them fails. */
export class HeldVersions {
  private readonly held = new Set<Lease>();
  private readonly spent: Lease[] = [];

  constructor(private readonly store: StoreClient) {
    const renew = (): void => this.held.forEach(({ id }) => void store.renew(id).catch(() => undefined));
    setInterval(renew, LEASE_MS / 3).unref();
  }

  /** Keeps it alive until the function that is returned is called. */
  keep(lease: Lease): () => void {
    this.held.add(lease);
    return () => {
      this.held.delete(lease);
      if (this.spent.push(lease) === 1) setTimeout(() => this.giveBack(), RETURN_DELAY_MS).unref();
    };
  }

  private giveBack(): void {
    // A lease that cannot be released expires.
    for (const { id } of this.spent.splice(0)) this.store.release(id).catch(() => undefined);
  }
}
