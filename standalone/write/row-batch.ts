import type { TableSchema } from '../../sql/schema.js';
import { ObjectDirectory } from '../../store/object-directory.js';
import type { Row } from '../../store/row.js';
import { type RowWriter, TableWriter } from '../../store/write/table-writer.js';
import type { Catalog } from '../catalog/catalog.js';

const MOST_HELD_BYTES = 32 << 20;
const CELL_BYTES = 16;
const STRING_BYTES = 128;

/** The rows of one statement, which reach the table together or not at all. */
export class RowBatch {
  count = 0;
  private held: Row[] = [];
  private heldBytes = 0;
  private staging: { path: string; table: TableWriter; run: RowWriter } | undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly schema: TableSchema,
  ) {}

  add(row: Row): void {
    this.count++;
    if (this.staging) return this.staging.run.addRow(row);
    this.held.push(row);
    for (const cell of row) this.heldBytes += cell instanceof Uint8Array ? STRING_BYTES + cell.length : CELL_BYTES;
  }

  /** To be called now and then while rows stream in. Once they are many, they wait on disk. */
  async relieveMemory(): Promise<void> {
    if (this.staging || this.heldBytes < MOST_HELD_BYTES) return;
    const path = await this.catalog.writer.newStaging();
    const table = new TableWriter(this.schema, new ObjectDirectory(path));
    this.staging = { path, table, run: table.startRun() };
    for (const row of this.held.splice(0)) this.staging.run.addRow(row);
  }

  /** Commits what `fill` adds. */
  async commit(fill: () => Promise<void>): Promise<void> {
    const { catalog, schema } = this;
    try {
      await fill();
      const { staging } = this;
      if (staging)
        await catalog.addRows(
          schema,
          { kind: 'append', staged: staging.table.finish(staging.run.finish()) },
          staging.path,
        );
      else if (this.count > 0) await catalog.addRows(schema, { kind: 'insert', table: schema, rows: this.held });
    } catch (thrown) {
      // What is left goes at the next start, and the first error is the one to tell.
      if (this.staging) await catalog.writer.apply([], this.staging.path).catch(() => undefined);
      throw thrown;
    }
  }
}
