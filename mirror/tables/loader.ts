import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MyriadError } from '../../sql/errors.js';
import { BackOff } from '../back-off.js';
import type { Context, JobRunner } from '../context.js';
import { define } from './definer.js';
import type { Entry } from './entry.js';
import { loadTable } from './load-table.js';

/** A table that has failed this often no longer holds up the start. */
const FIRST_ATTEMPTS = 3;
const LONGEST_CATALOG_PAUSE_MS = 2000;
const MOST_FRACTION = 0.99;

/** Reads the definitions that are missing, and loads the tables that are out of service, one at a time. */
export class Loader {
  private readonly runner: JobRunner;
  private readonly catalogBackOff = new BackOff(LONGEST_CATALOG_PAUSE_MS);
  private current: Entry | undefined;
  /** Rows of the tables loaded since there was last nothing to load. */
  private copiedRows: number | undefined;

  constructor(private readonly context: Context) {
    this.runner = context.newRunner((rows) => this.report(rows));
  }

  async run(): Promise<void> {
    await Promise.all([this.keepDefining(), this.keepLoading()]);
  }

  /** Resolves once every table is in service, is not meant to be, or keeps failing to load. */
  async settled(): Promise<void> {
    const { registry, signal } = this.context;
    const isBusy = (): boolean =>
      (registry.hasUnread && this.catalogBackOff.attempts < FIRST_ATTEMPTS) ||
      registry.all().some(({ needsLoad, backOff }) => needsLoad && backOff.attempts < FIRST_ATTEMPTS);
    while (isBusy()) await once(registry, 'change', { signal });
  }

  private async keepDefining(): Promise<void> {
    const { context, catalogBackOff } = this;
    const { registry, signal } = context;
    while (!signal.aborted) {
      if (!registry.hasUnread) await this.changeOr(Infinity);
      else if (catalogBackOff.waitMs > 0) await this.changeOr(catalogBackOff.waitMs);
      else {
        await catalogBackOff
          .attempt(() => define(context))
          .catch((thrown: unknown) => this.warn('cannot read the catalog', thrown));
        registry.changed();
      }
    }
  }

  private async keepLoading(): Promise<void> {
    const { context } = this;
    const { registry, signal } = context;
    while (!signal.aborted) {
      const waiting = registry.all().filter(({ needsLoad }) => needsLoad);
      const [entry] = waiting.filter(({ backOff }) => backOff.waitMs === 0).sort(byUrgency);
      if (!entry) {
        await this.changeOr(waiting.reduce((least, { backOff }) => Math.min(least, backOff.waitMs), Infinity));
        continue;
      }
      this.current = entry;
      await entry.backOff
        .attempt(() => loadTable(context, this.runner, entry))
        .catch((thrown: unknown) => {
          entry.reason = MyriadError.from(thrown).message;
          this.warn(`cannot load ${entry.label}`, thrown);
        });
      if (entry.table) this.copiedRows = (this.copiedRows ?? 0) + entry.table.rows;
      if (this.copiedRows !== undefined && !registry.all().some(({ needsLoad }) => needsLoad)) {
        context.onProgress({ table: entry.name.name, rows: this.copiedRows, fraction: 1 });
        this.copiedRows = undefined;
      }
      registry.changed();
    }
  }

  private report(currentRows: number): void {
    const { registry } = this.context;
    const copied = this.copiedRows ?? 0;
    const left = registry
      .all()
      .reduce((sum, entry) => sum + (entry.needsLoad ? entry.definition!.estimatedRows : 0), 1);
    const rows = copied + currentRows;
    this.context.onProgress({
      table: this.current!.name.name,
      rows,
      fraction: Math.min(MOST_FRACTION, rows / (copied + left)),
    });
  }

  private warn(what: string, thrown: unknown): void {
    if (!this.context.signal.aborted) this.context.onWarning(`${what}: ${MyriadError.from(thrown).message}`);
  }

  private async changeOr(ms: number): Promise<void> {
    const { registry, signal } = this.context;
    const done = new AbortController();
    const timeout = ms === Infinity ? [] : [sleep(ms, undefined, { signal: done.signal })];
    const stop = (): void => done.abort();
    signal.addEventListener('abort', stop);
    await Promise.race([once(registry, 'change', { signal: done.signal }), ...timeout]).catch(() => undefined);
    signal.removeEventListener('abort', stop);
    stop();
  }
}

/** Parents come first, since their absence can spoil a child. Small tables come early, so that most are soon usable. */
function byUrgency(a: Entry, b: Entry): number {
  return a.depth - b.depth || a.definition!.estimatedRows - b.definition!.estimatedRows;
}
