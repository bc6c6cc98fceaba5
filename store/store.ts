import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MyriadError } from '../sql/errors.js';
import { type Lease, LEASE_MS, type StoreClient } from './client.js';
import { lockDirectory } from './directory-lock.js';
import { cannotWrite, syncDirectory } from './durable-file.js';
import { Leases } from './leases.js';
import { type Contents, FORMAT, type Manifest, objectsOf, readManifest, writeManifest } from './manifest.js';
import { ObjectDirectory } from './object-directory.js';
import type { ObjectName, TableVersion, Version } from './version.js';

export interface StoreOptions {
  /** False when a mirror fills the store. */
  readonly standalone?: boolean;
  readonly now?: () => number;
}

const EMPTY: Contents = { caseSensitiveNames: true, tables: [], unavailable: [] };

/** The versions in one data directory. It knows nothing of a source: its newest version is always current. */
export class Store implements StoreClient {
  private readonly epoch = randomBytes(6).toString('hex');
  private readonly objects: ObjectDirectory;
  private readonly leases: Leases;
  private readonly collector = setInterval(() => this.collect(), LEASE_MS).unref();
  private newest: Version;
  private commits = 0;
  /** Replaced versions that a lease may still hold. */
  private retired: Version[] = [];
  private writers = 0;
  private mayHaveGarbage = true;

  static async open(directory: string, { standalone = true, now = Date.now }: StoreOptions = {}): Promise<Store> {
    let unlock: (() => Promise<void>) | undefined;
    try {
      mkdirSync(join(directory, 'objects'), { recursive: true, mode: 0o700 });
      unlock = await lockDirectory(directory);
      const manifest = startingManifest(directory, standalone);
      writeManifest(directory, manifest);
      return new Store(directory, manifest, unlock, now);
    } catch (thrown) {
      await unlock?.();
      throw thrown instanceof MyriadError ? thrown : cannotWrite(`the data directory ${directory}`, thrown);
    }
  }

  private constructor(
    private readonly directory: string,
    private manifest: Manifest,
    private readonly unlock: () => Promise<void>,
    now: () => number,
  ) {
    this.objects = new ObjectDirectory(join(directory, 'objects'));
    this.leases = new Leases(now);
    this.newest = this.nextVersion();
    this.collect();
  }

  get contents(): Contents {
    return this.manifest;
  }

  /** `write` adds objects, and returns what changes. That becomes the newest version, durably and at once. */
  async commit(write: (objects: ObjectDirectory) => Promise<(before: Contents) => Contents>): Promise<void> {
    this.writers++;
    try {
      const change = await write(this.objects);
      const manifest = { format: FORMAT, standalone: this.manifest.standalone, ...change(this.contents) };
      syncDirectory(this.objects.path);
      writeManifest(this.directory, manifest);
      this.manifest = manifest;
      this.retired.push(this.newest);
      this.newest = this.nextVersion();
    } finally {
      this.writers--;
      this.mayHaveGarbage = true;
      this.collect();
    }
  }

  /** Adds the table that `write` returns, in place of any that has its name. */
  replaceTable(write: (objects: ObjectDirectory) => Promise<TableVersion>): Promise<void> {
    return this.commit(async (objects) => {
      const table = await write(objects);
      const isOther = ({ schema }: TableVersion): boolean =>
        schema.database !== table.schema.database || schema.name !== table.schema.name;
      return (before) => ({ ...before, tables: [...before.tables.filter(isOther), table] });
    });
  }

  latest(): Promise<Version> {
    return Promise.resolve(this.newest);
  }

  acquire(): Promise<Lease> {
    return Promise.resolve(this.leases.grant(this.newest));
  }

  async version(versionId: string): Promise<Version> {
    const version = [this.newest, ...this.retired].find(({ id }) => id === versionId);
    if (!version) throw new MyriadError('unavailable', `the store no longer has version ${versionId}`);
    return version;
  }

  async renew(leaseId: number): Promise<void> {
    this.leases.renew(leaseId);
  }

  async release(leaseId: number): Promise<void> {
    this.leases.release(leaseId);
    this.collect();
  }

  read(object: ObjectName): Promise<Uint8Array> {
    return this.objects.read(object);
  }

  async close(): Promise<void> {
    clearInterval(this.collector);
    await this.unlock();
  }

  private nextVersion(): Version {
    const { standalone, caseSensitiveNames, tables, unavailable } = this.manifest;
    return { id: `${this.epoch}-${this.commits++}`, standalone, caseSensitiveNames, tables, unavailable };
  }

  private collect(): void {
    const leased = new Set(this.leases.versions());
    const stillRead = this.retired.filter((version) => leased.has(version));
    this.mayHaveGarbage ||= stillRead.length < this.retired.length;
    this.retired = stillRead;
    // A writer's objects belong to no version yet.
    if (!this.mayHaveGarbage || this.writers > 0) return;
    this.objects.removeAllBut(new Set([this.newest, ...this.retired].flatMap(objectsOf)));
    this.mayHaveGarbage = false;
  }
}

/** A mirror must not overwrite tables that exist nowhere else, and an old mirror must not pass for such tables. */
function startingManifest(directory: string, standalone: boolean): Manifest {
  const found = readManifest(directory);
  if (found?.standalone === standalone) return found;
  if (!found?.tables.length) return { format: FORMAT, standalone, ...EMPTY };
  const holds = found.standalone ? 'standalone tables, so it cannot hold a mirror' : 'a mirror, so it needs its source';
  throw new MyriadError('unavailable', `the data directory ${directory} holds ${holds}`);
}
