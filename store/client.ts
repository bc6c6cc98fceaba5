import type { ObjectName, Version } from './version.js';

export interface Lease {
  readonly id: number;
  readonly versionId: string;
}

/** What an engine node needs from the store, whether it is a thread or a network away. */
export interface StoreClient {
  /** The newest version, without asking the source. Good for planning, not for answering. */
  latest(): Promise<Version>;
  /**
   * Holds a version, so that its objects stay. With `GLOBAL` it has every commit that the source acknowledged before
   * this call; if there is no such version within `waitMs`, the call is declined with the reason.
   */
  acquire(consistency: 'GLOBAL' | 'EVENTUAL', waitMs: number): Promise<Lease>;
  /** The version behind a lease. It is large and never changes, so callers keep it by id. */
  version(versionId: string): Promise<Version>;
  /** A lease expires unless it is renewed within `LEASE_MS`. */
  renew(leaseId: number): Promise<void>;
  release(leaseId: number): Promise<void>;
  read(object: ObjectName): Promise<Uint8Array>;
}

export const LEASE_MS = 60_000;
