import { PayloadReader } from '../../mysql/payload.js';
import type { TableSchema } from '../../sql/schema.js';
import { hasValue } from '../../store/column-codec.js';
import type { Cell, Row } from '../../store/row.js';
import { EventType, Inexact, uncompress } from './events.js';
import { type LoggedColumn, TABLE_ID_BYTES, type TableMap } from './table-map.js';
import { type LoggedReader, loggedReader, readRaw } from './values.js';

export interface RowsLayout {
  readonly action: 'insert' | 'update' | 'delete';
  /** Whether a block of extra data follows the flags. */
  readonly hasExtra: boolean;
  readonly compressed: boolean;
}

/** Rows of one table that one statement changed in one way. */
export interface RowsEvent {
  readonly kind: 'rows';
  readonly type: number;
  readonly map: TableMap;
  readonly body: Buffer;
}

const ACTIONS = ['insert', 'update', 'delete'] as const;
const layoutsFrom = (first: number, hasExtra: boolean, compressed: boolean): [number, RowsLayout][] =>
  ACTIONS.map((action, i) => [first + i, { action, hasExtra, compressed }]);

/** By event type. */
export const ROWS_LAYOUTS: ReadonlyMap<number, RowsLayout> = new Map([
  ...layoutsFrom(23, false, false),
  ...layoutsFrom(30, true, false),
  ...layoutsFrom(166, false, true),
  ...layoutsFrom(169, true, true),
  [EventType.partialUpdate, { action: 'update', hasExtra: true, compressed: false }],
]);

const NO_FOREIGN_KEY_CHECKS = 0x2;

export function firesForeignKeys({ body }: RowsEvent): boolean {
  return (body[TABLE_ID_BYTES]! & NO_FOREIGN_KEY_CHECKS) === 0;
}

/** Reads the row events of one table map. */
export class RowDecoder {
  private readonly columns: readonly LoggedColumn[];
  private readonly readers: readonly (LoggedReader | undefined)[];
  private readonly allColumns: readonly number[];
  private at = 0;

  /**
   * Columns that are not held are skipped, but for those in `compared`, whose bytes are given as they were logged.
   * MariaDB may log hidden columns after the others.
   */
  constructor(map: TableMap, schema: TableSchema, compared: ReadonlySet<number>, mayHaveHidden: boolean) {
    const mismatch = new Inexact("its logged rows do not match the table's definition");
    this.columns = map.columns();
    this.allColumns = [...this.columns.keys()];
    const hidden = this.columns.length - schema.columns.length;
    if (hidden < 0 || (hidden > 0 && !mayHaveHidden)) throw mismatch;
    this.readers = schema.columns.map(({ type }, position) => {
      if (!type) return compared.has(position) ? readRaw : undefined;
      const reader = loggedReader(this.columns[position]!, type);
      if (!reader) throw mismatch;
      return reader;
    });
  }

  decode({ type, body }: RowsEvent, onChange: (before: Row | undefined, after: Row | undefined) => void): void {
    if (type === EventType.partialUpdate) throw new Inexact('a change was logged as a partial JSON update');
    const { action, hasExtra, compressed } = ROWS_LAYOUTS.get(type)!;
    const header = new PayloadReader(body, TABLE_ID_BYTES + 2);
    if (hasExtra) header.bytes(header.integer(2) - 2);
    const bitmapBytes = (header.lengthEncodedInteger() + 7) >> 3;
    const beforeColumns = action === 'insert' ? undefined : this.presentIn(header.bytes(bitmapBytes));
    const afterColumns = action === 'delete' ? undefined : this.presentIn(header.bytes(bitmapBytes));
    // Strings are views of these bytes, and must not keep the whole of what the socket read.
    const rows = compressed ? uncompress(body.subarray(header.at)) : Buffer.from(body.subarray(header.at));
    for (this.at = 0; this.at < rows.length;) {
      onChange(beforeColumns && this.readRow(rows, beforeColumns), afterColumns && this.readRow(rows, afterColumns));
    }
  }

  private presentIn(bitmap: Uint8Array): readonly number[] {
    if (this.allColumns.every((position) => hasValue(bitmap, position))) return this.allColumns;
    if (this.readers.some((reader, position) => reader && !hasValue(bitmap, position))) {
      throw new Inexact('a change was logged without all its columns (binlog_row_image is not FULL)');
    }
    return this.allColumns.filter((position) => hasValue(bitmap, position));
  }

  private readRow(bytes: Buffer, present: readonly number[]): Row {
    const row = this.readers.map((): Cell => null);
    const nullsAt = this.at;
    let at = nullsAt + ((present.length + 7) >> 3);
    for (let i = 0; i < present.length; i++) {
      if (bytes[nullsAt + (i >> 3)]! & (1 << (i & 7))) continue;
      const position = present[i]!;
      const { prefix, size } = this.columns[position]!;
      const start = at + prefix;
      at = start + (prefix > 0 ? bytes.readUIntLE(at, prefix) : size);
      const reader = this.readers[position];
      const value = at > bytes.length ? undefined : reader ? reader(bytes, start, at) : null;
      if (value === undefined) throw new Inexact("a logged value does not fit its column's type");
      if (reader) row[position] = value;
    }
    this.at = at;
    return row;
  }
}
