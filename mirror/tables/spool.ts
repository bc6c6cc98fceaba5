import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { cannotWrite } from '../../store/durable-file.js';
import { bytesOfRow } from '../../store/live/fresh-rows.js';
import type { LogPoint } from '../position.js';
import type { RowChange } from './row-change.js';

/** A change, and where its transaction begins. */
export type Spooled = readonly [LogPoint, RowChange];

const BATCH_BYTES = 2 << 20;

/** A queue of changes that keeps only its newest batch in memory. */
export class Spool {
  private batch: Spooled[] = [];
  private bytes = 0;
  private written = 0;
  private taken = 0;

  constructor(private readonly directory: string) {}

  get isShort(): boolean {
    return this.taken === this.written;
  }

  add(at: LogPoint, change: RowChange): void {
    this.batch.push([at, change]);
    const rows = change.kind === 'row' ? [change.before, change.after] : [change.probe];
    for (const row of rows) this.bytes += row ? bytesOfRow(row) : 0;
    if (this.bytes < BATCH_BYTES) return;
    try {
      writeFileSync(this.pathOf(this.written++), serialize(this.takeNewest()), { mode: 0o600 });
    } catch (thrown) {
      throw cannotWrite(this.directory, thrown);
    }
  }

  /** The oldest batch. */
  take(): Spooled[] {
    if (this.isShort) return this.takeNewest();
    const path = this.pathOf(this.taken++);
    const batch = deserialize(readFileSync(path)) as Spooled[];
    rmSync(path);
    return batch;
  }

  private takeNewest(): Spooled[] {
    this.bytes = 0;
    return this.batch.splice(0);
  }

  private pathOf(batch: number): string {
    return join(this.directory, `changes-${batch}`);
  }
}
