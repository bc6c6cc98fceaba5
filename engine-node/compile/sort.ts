import type { SortKey } from '../plan/logical.js';
import type { SortStep } from '../plan/physical.js';
import { cellFormat } from '../runtime/formats.js';
import { order } from './compare.js';
import { baseOf, type Elements, elementsFrom, elementsOf } from './elements.js';
import type { Loop, Stage } from './loop.js';
import type { FunctionBuilder } from './program-builder.js';
import { sortPrefix } from './sort-prefix.js';
import { element, load, storedForm, type Value } from './values.js';

export function compileSort(loop: Loop, { keys, columns, keep }: SortStep, tasks: number): Stage {
  const { code, row } = loop;
  const { program } = code;
  const width = 1 + columns.length;
  const prefix = sortPrefix(row, keys);
  const draft = code.draft(() => columns.map((column) => row.value(column)));
  const formats = draft.result.map((value, i) =>
    cellFormat(storedForm(value, columns[i]!.type), value.isNull !== undefined),
  );
  const read = (reader: FunctionBuilder, cells: Elements, first: string, id: number): Value => {
    const position = columns.findIndex((column) => column.id === id);
    return load(reader, cells(`${first} + ${1 + position}`), formats[position]!);
  };
  const directed = (writer: FunctionBuilder, a: Value, b: Value, { column, descending }: SortKey): string =>
    descending ? order(writer, b, a, column.type) : order(writer, a, b, column.type);

  const compare = program.define('compare', 'base, a, b', (writer) => {
    for (const key of keys.slice(prefix.keys)) {
      const [a, b] = ['a', 'b'].map((first) =>
        read(writer, elementsFrom('Float64Array', 'base'), first, key.column.id),
      );
      const sign = writer.constant('sign', directed(writer, a!, b!, key));
      writer.line(`if (${sign} !== 0) return ${sign};`);
    }
    writer.line('return 0;');
  });
  const sorter = program.member(
    'sorter',
    `new Sorter(memory, ${width}, ${program.parameter(keep ?? Infinity)}, ${compare})`,
  );
  const { count, locals } = loop.roomIn(sorter, [
    ['cells', baseOf('Float64Array', `${sorter}.cells`)],
    ['cutoff', `${sorter}.cutoff`],
  ]);
  const [cells, cutoff] = [elementsFrom('Float64Array', locals[0]!), locals[1]!];

  let wanted: string | undefined;
  if (keep !== undefined) {
    wanted = code.variable('wanted', `${cutoff} < 0 || ${prefix.code} <= ${cells(cutoff)}`);
    if (prefix.keys === 0) {
      const [leading] = keys as [SortKey];
      code.when(`${wanted} && ${cutoff} >= 0`, () => {
        code.line(
          `${wanted} = ${directed(code, row.value(leading.column), read(code, cells, cutoff, leading.column.id), leading)} <= 0;`,
        );
      });
    }
  }
  code.when(wanted, () => {
    const first = code.constant('first', `Math.imul(${count}++, ${width})`);
    code.line(`${cells(first)} = ${prefix.code};`);
    for (const [i, value] of code.place(draft).entries()) {
      code.line(`${cells(`${first} + ${1 + i}`)} = ${element(code, value, columns[i]!.type, formats[i]!)};`);
    }
  });

  return {
    rows: sorter,
    endsWithSplit: false,
    mostRows: Math.min(loop.mostRows, (keep ?? Infinity) * tasks),
    bind(drained) {
      const reader = drained.code;
      const first = reader.constant('first', elementsOf(reader, 'order', 'Int32Array', `${sorter}.order`)('at'));
      const held = elementsOf(reader, 'cells', 'Float64Array', `${sorter}.cells`);
      for (const { id } of columns) drained.bind(id, () => read(reader, held, first, id));
    },
  };
}
