/** The start of a slice: filters that each run over a whole block without branching, and the columns of what passes. */
import type { ColumnId, Expr } from '../../sql/expression.js';
import { type ColumnRange, extractRanges } from '../plan/conditions.js';
import { type Format, integerRange, isInt32, isWide } from '../runtime/formats.js';
import type { KeySet } from '../runtime/join-index.js';
import type { FilterTraits } from '../runtime/selector.js';
import type { FunctionBuilder, ProgramBuilder } from './program-builder.js';
import { Row } from './row.js';
import { load } from './values.js';

export interface ScanShape {
  /** In the order of a batch's columns. */
  readonly columns: readonly { readonly id: ColumnId; readonly format: Format }[];
  readonly rows: number;
  readonly conditions: readonly Expr[];
  readonly keyFilters: readonly { readonly column: ColumnId; readonly keys: KeySet }[];
}

const elementOf = (code: FunctionBuilder, column: number): string =>
  `${code.local('column', `task.columns[${column}]`)}[row]`;

/** Binds the columns of the batch's row `row`. */
export function bindScanned(row: Row, { columns }: ScanShape): void {
  for (const [i, { id, format }] of columns.entries())
    row.bind(id, () => load(row.code, elementOf(row.code, i), format));
}

type Test = (code: FunctionBuilder) => string;

function defineFilter(program: ProgramBuilder, test: Test, traits: Partial<FilterTraits> = {}): string {
  let cost = 0;
  const define = (hint: string, parameters: string, head: string, rowAt?: string): string =>
    program.define(hint, parameters, (code) => {
      code.line('const selected = selection;');
      code.line('let passed = 0;');
      code.block(head, () => {
        if (rowAt) code.line(`const row = ${rowAt};`);
        code.line('selected[passed] = row;');
        code.line(`passed = (passed + (${test(code)})) | 0;`);
      });
      code.line('return passed;');
      cost = 1 + code.cost;
    });
  const dense = define('dense', 'from, to', 'for (let row = from | 0, end = to | 0; row < end; row++)');
  const sparse = define('sparse', 'count', 'for (let at = 0, end = count | 0; at < end; at++)', 'selected[at]');
  return `{ dense: ${dense}, sparse: ${sparse}, traits: ${program.parameter({ cost, ...traits })} }`;
}

/** What stands for NULL is outside the column's range, so it fails once the bounds are brought within that. */
function rangeFilter(
  program: ProgramBuilder,
  wanted: ColumnRange,
  column: number,
  { form, array, nullAs }: Format,
): string[] {
  const held = integerRange(form)!;
  const [min, max] = [Math.max(wanted.min, held.min), Math.min(wanted.max, held.max)];
  if (min === held.min && max === held.max && nullAs === undefined) return [];
  const test: Test = (code) => {
    if (min > max) return '0';
    const value = code.constant('value', elementOf(code, column));
    if (array === 'Float64Array')
      return `+(${value} >= ${code.number('min', min)}) & +(${value} <= ${code.number('max', max)})`;
    return `+((${value} - ${code.number('min', min)}) >>> 0 <= ${code.number('width', (max - min) | 0)} >>> 0)`;
  };
  return [defineFilter(program, test, { bounds: { column, min, max } })];
}

/** For an int32: its place in the set if it is in the set's range, and 1 or 0 for whether it is there. */
export function testKey(code: FunctionBuilder, value: string, keys: KeySet): { slot: string; found: string } {
  const bits = code.array('keys', 'Int32Array', keys.bits, keys.words);
  const slot = code.constant('slot', `(${value} - ${code.number('min', keys.min)}) | 0`);
  const inRange = code.constant('inRange', `+(${slot} >>> 0 < ${code.number('span', keys.max - keys.min + 1)} >>> 0)`);
  return { slot, found: `(${bits}[(${slot} & -${inRange}) >> 5] >> ${slot}) & ${inRange}` };
}

export function defineFilters(program: ProgramBuilder, shape: ScanShape): string[] {
  const positionOf = (id: ColumnId): number => shape.columns.findIndex((column) => column.id === id);
  const formatOf = (id: ColumnId): Format => shape.columns[positionOf(id)]!.format;
  const { ranges, others } = extractRanges(shape.conditions, ({ id }) => !isWide(formatOf(id).form));
  const condition = (expr: Expr): string =>
    defineFilter(program, (code) => {
      const row = new Row(code);
      bindScanned(row, shape);
      return row.test(expr);
    });
  const keyFilter = ({ column: id, keys }: ScanShape['keyFilters'][number]): string[] => {
    if (!isInt32(formatOf(id).form)) return [];
    const column = positionOf(id);
    const traits = { cost: 1.5, optional: true, bounds: { column, min: keys.min, max: keys.max, keys } };
    return [defineFilter(program, (code) => testKey(code, elementOf(code, column), keys).found, traits)];
  };
  return [
    ...ranges.flatMap((range) => rangeFilter(program, range, positionOf(range.column.id), formatOf(range.column.id))),
    ...shape.keyFilters.flatMap(keyFilter),
    ...others.map(condition),
  ];
}
