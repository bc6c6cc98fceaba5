import type { Table } from '../catalog/contents.js';

/** No row is ever deleted, so the store's bounds of the column say where to go on after a restart. */
export class AutoIncrement {
  next = 1n;

  take(): bigint {
    return this.next++;
  }

  skipPast(value: bigint): void {
    if (value >= this.next) this.next = value + 1n;
  }

  skipStored({ schema, segments }: Table): this {
    const position = schema.columns.findIndex(({ autoIncrement }) => autoIncrement);
    this.skipPast(BigInt(schema.firstAutoIncrement ?? 1) - 1n);
    for (const { columns } of segments) this.skipPast(BigInt(columns[position]?.max ?? 0));
    return this;
  }
}
