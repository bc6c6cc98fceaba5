import type { Column, ColumnId } from '../../sql/expression.js';
import type { SortKey } from '../plan/logical.js';
import { cellFormat, type Format } from '../runtime/formats.js';
import { order } from './compare.js';
import { baseOf, type Elements, elementsFrom, elementsOf } from './elements.js';
import type { Loop } from './loop.js';
import type { Draft, FunctionBuilder } from './program-builder.js';
import type { Row } from './row.js';
import { type SortPrefix, sortPrefix } from './sort-prefix.js';
import { collationMember, element, load, storedForm, type Value } from './values.js';

export const directed = (code: FunctionBuilder, a: Value, b: Value, { column, descending }: SortKey): string =>
  descending ? order(code, b, a, column.type) : order(code, a, b, column.type);

/** The layout of rows that a `Sorter` holds: the prefix of their keys, their columns, and cells that are filled in later. */
export class SortedRows {
  readonly prefix: SortPrefix;
  private readonly values: Draft<Value[]>;
  private readonly cells: { readonly id: ColumnId; readonly format: Format }[];

  constructor(
    private readonly loop: Loop,
    private readonly keys: readonly SortKey[],
    private readonly columns: readonly Column[],
    unorderedKeys = 0,
  ) {
    this.prefix = sortPrefix(loop.row, keys, unorderedKeys);
    this.values = loop.code.draft(() => columns.map((column) => loop.row.value(column)));
    this.cells = this.values.result.map((value, i) => ({
      id: columns[i]!.id,
      format: cellFormat(storedForm(value, columns[i]!.type), value.isNull !== undefined),
    }));
  }

  get width(): number {
    return 1 + this.cells.length;
  }

  /** Returns the new cell's position. */
  addCell(id: ColumnId, format: Format): number {
    return this.cells.push({ id, format });
  }

  find(id: ColumnId): { position: number; format: Format } {
    const index = this.cells.findIndex((cell) => cell.id === id);
    return { position: 1 + index, format: this.cells[index]!.format };
  }

  read(code: FunctionBuilder, cells: Elements, first: string, id: ColumnId): Value {
    const { position, format } = this.find(id);
    return load(code, cells(`${first} + ${position}`), format);
  }

  /** By default it settles what the prefix leaves open. With `others`, those columns of the second row are the keys' counterparts. */
  comparator(keys = this.keys.slice(this.prefix.keys), others = keys.map(({ column }) => column)): string {
    const cells = elementsFrom('Float64Array', 'base');
    return this.loop.code.program.define('compare', 'base, a, b', (code) => {
      for (const [i, key] of keys.entries()) {
        const sign = code.constant(
          'sign',
          directed(code, this.read(code, cells, 'a', key.column.id), this.read(code, cells, 'b', others[i]!.id), key),
        );
        code.line(`if (${sign} !== 0) return ${sign};`);
      }
      code.line('return 0;');
    });
  }

  /** The code for an `Ordering`. */
  ordering(): string {
    const next = this.keys[this.prefix.keys];
    const cell = next && this.find(next.column.id);
    if (cell?.format.form.kind !== 'ref') return `{ compare: ${this.comparator()}, isWhole: ${!next} }`;
    const collation = collationMember(this.loop.code, next!.column.type);
    const text = `new TextPrefixes(strings, ${collation}, ${cell.position}, ${next!.descending ? -1 : 1})`;
    return `{ compare: ${this.comparator()}, text: ${text} }`;
  }

  write(cells: Elements, first: string): void {
    const { code } = this.loop;
    code.line(`${cells(first)} = ${this.prefix.code};`);
    for (const [i, value] of code.place(this.values).entries()) {
      code.line(
        `${cells(`${first} + ${1 + i}`)} = ${element(code, value, this.columns[i]!.type, this.cells[i]!.format)};`,
      );
    }
  }

  /** `isWanted` may turn a row away, given the first cell of the sorter's cutoff. */
  append(sorter: string, isWanted?: (cells: Elements, cutoff: string) => string): void {
    const { code } = this.loop;
    const { count, locals } = this.loop.roomIn(sorter, [
      ['cells', baseOf('Float64Array', `${sorter}.cells`)],
      ['cutoff', `${sorter}.cutoff`],
    ]);
    const cells = elementsFrom('Float64Array', locals[0]!);
    code.when(isWanted?.(cells, locals[1]!), () =>
      this.write(cells, code.constant('first', `Math.imul(${count}++, ${this.width})`)),
    );
  }

  /** Binds the cells of the row that is `at` in the sorter's order. */
  bind(sorter: string, row: Row): void {
    const { code } = row;
    const first = code.constant('first', elementsOf(code, 'order', 'Int32Array', `${sorter}.order`)('at'));
    const cells = elementsOf(code, 'cells', 'Float64Array', `${sorter}.cells`);
    for (const { id } of this.cells) row.bind(id, () => this.read(code, cells, first, id));
  }
}
