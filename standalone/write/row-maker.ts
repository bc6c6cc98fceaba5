import { MyriadError } from '../../sql/errors.js';
import type { Session } from '../../sql/session.js';
import { type Cell, type Row, valueReader } from '../../store/row.js';
import type { OwnedColumn } from '../define/owned-table.js';
import { fieldLoader, type FieldLoader, loadText } from '../rows/field-loader.js';
import { quoteValue, textOf } from '../rows/fields.js';
import type { AutoIncrement } from './auto-increment.js';
import { storedValue, textIn } from './stored-value.js';
import type { Constant } from './value.js';

/** Builds rows value by value, and refuses what a strict server would. */
export class RowMaker {
  /** The first that AUTO_INCREMENT gave. */
  insertId = 0n;
  private number = 1;
  private cells: (Cell | undefined)[];
  private readonly loaders: readonly FieldLoader[];
  /** By position, whether text that the column takes as it is means the same as it does in SQL. */
  private readonly takesPrinted: readonly boolean[];

  constructor(
    private readonly columns: readonly OwnedColumn[],
    private readonly session: Session,
    private readonly counter: AutoIncrement,
    private readonly defaults: readonly (Constant | undefined)[],
  ) {
    this.cells = columns.map(() => undefined);
    this.loaders = columns.map((column, position) => {
      const read = valueReader(column.type!);
      const addText: FieldLoader = (bytes, start, end) =>
        (this.cells[position] = read(bytes, start, end)) !== undefined;
      return fieldLoader(column, { addText });
    });
    this.takesPrinted = columns.map(({ type }) =>
      type?.kind === 'integer'
        ? !type.isYear
        : type?.kind === 'decimal' || type?.kind === 'string' || type?.kind === 'bit',
    );
  }

  set(position: number, value: Constant): void {
    if (value.kind === 'null') return void (this.cells[position] = null);
    const stored = storedValue(value, this.columns[position]!.type!, this.session);
    if (!stored || !this.loaders[position]!(stored, 0, stored.length)) this.refuse(position, textIn(value));
  }

  /** A field of a file, in UTF-8 unless the column is binary. */
  setField(position: number, bytes: Uint8Array, start: number, end: number): void {
    if (this.takesPrinted[position] && this.loaders[position]!(bytes, start, end)) return;
    const text = textOf(bytes, start, end);
    if (this.columns[position]!.type!.kind === 'string') this.refuse(position, text);
    this.set(position, { kind: 'text', text });
  }

  /** Fills in what has not been set. */
  finish(): Row {
    const { cells, columns } = this;
    for (let position = 0; position < columns.length; position++) {
      const { name, nullable, autoIncrement } = columns[position]!;
      if (autoIncrement) this.count(position);
      const fallback = cells[position] === undefined ? this.defaults[position] : undefined;
      if (fallback) this.set(position, fallback);
      if (nullable) cells[position] ??= null;
      else if (cells[position] === null)
        throw new MyriadError('nullValue', `Column '${name}' cannot be null at row ${this.number}`);
      else if (cells[position] === undefined)
        throw new MyriadError('noDefault', `Field '${name}' doesn't have a default value`);
    }
    this.cells = columns.map(() => undefined);
    this.number++;
    return cells as Row;
  }

  private count(position: number): void {
    const given = (this.cells[position] ?? null) as number | bigint | null;
    if (given !== null && (given !== 0 || this.session.sqlMode.includes('NO_AUTO_VALUE_ON_ZERO'))) {
      return this.counter.skipPast(BigInt(given));
    }
    const value = this.counter.take();
    this.insertId ||= value;
    if (!loadText(this.loaders[position]!, String(value))) this.refuse(position, String(value));
  }

  private refuse(position: number, text: string): never {
    const { name, declaredType } = this.columns[position]!;
    throw new MyriadError(
      'badValue',
      `Incorrect ${declaredType} value: ${quoteValue(text)} for column '${name}' at row ${this.number}`,
    );
  }
}
