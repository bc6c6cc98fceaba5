import type { SortKey } from '../plan/logical.js';
import type { SortStep } from '../plan/physical.js';
import { cellFormat } from '../runtime/formats.js';
import { order } from './compare.js';
import type { Loop, Stage } from './loop.js';
import type { FunctionBuilder } from './program-builder.js';
import { element, load, storedForm, type Value } from './values.js';

export function compileSort(loop: Loop, { keys, columns, keep }: SortStep, tasks: number): Stage {
  const { code, row } = loop;
  const { program } = code;
  const width = columns.length;
  const leading = row.value(keys[0]!.column);
  const draft = code.draft(() => columns.map((column) => row.value(column)));
  const formats = draft.result.map((value, i) =>
    cellFormat(storedForm(value, columns[i]!.type), value.isNull !== undefined),
  );
  const read = (reader: FunctionBuilder, cells: string, first: string, id: number): Value => {
    const position = columns.findIndex((column) => column.id === id);
    return load(reader, `${cells}[${first} + ${position}]`, formats[position]!);
  };
  const directed = (writer: FunctionBuilder, a: Value, b: Value, { column, descending }: SortKey): string =>
    descending ? order(writer, b, a, column.type) : order(writer, a, b, column.type);

  const compare = program.define('compare', 'cells, a, b', (writer) => {
    for (const key of keys) {
      const [a, b] = ['a', 'b'].map((first) => read(writer, 'cells', first, key.column.id));
      const sign = writer.constant('sign', directed(writer, a!, b!, key));
      writer.line(`if (${sign} !== 0) return ${sign};`);
    }
    writer.line('return 0;');
  });
  const sorter = program.member(
    'sorter',
    `new Sorter(memory, ${width}, ${program.parameter(keep ?? Infinity)}, ${compare})`,
  );
  const { count, locals } = loop.roomIn(sorter, ['cells', 'cutoff']);
  const [cells, cutoff] = locals as [string, string];

  let wanted: string | undefined;
  if (keep !== undefined) {
    wanted = code.variable('wanted', 'true');
    code.when(`${cutoff} >= 0`, () => {
      code.line(
        `${wanted} = ${directed(code, leading, read(code, cells, cutoff, keys[0]!.column.id), keys[0]!)} <= 0;`,
      );
    });
  }
  code.when(wanted, () => {
    const first = code.constant('first', `Math.imul(${count}++, ${width})`);
    for (const [i, value] of code.place(draft).entries()) {
      code.line(`${cells}[${first} + ${i}] = ${element(code, value, columns[i]!.type, formats[i]!)};`);
    }
  });

  return {
    rows: sorter,
    endsWithSplit: false,
    mostRows: Math.min(loop.mostRows, (keep ?? Infinity) * tasks),
    bind(drained) {
      const reader = drained.code;
      const first = reader.constant('first', `${reader.local('order', `${sorter}.order`)}[at]`);
      for (const { id } of columns)
        drained.bind(id, () => read(reader, reader.local('cells', `${sorter}.cells`), first, id));
    },
  };
}
