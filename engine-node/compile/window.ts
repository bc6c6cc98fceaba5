import type { SortKey } from '../plan/logical.js';
import type { WindowStep } from '../plan/physical.js';
import type { Edge, WindowCall } from '../plan/window-calls.js';
import { cellFormat, exactForm, type Form, isWide } from '../runtime/formats.js';
import { BIT_OPERATORS, sumForm } from './accumulators.js';
import { compared } from './compare.js';
import type { Loop, Stage } from './loop.js';
import { SortedRows } from './sorted-rows.js';
import { load, textOf } from './values.js';

export function compileWindow(loop: Loop, step: WindowStep): Stage {
  const { program } = loop.code;
  const partition = step.partition.map((column): SortKey => ({ column, descending: false }));
  const peers = [...partition, ...step.order];
  const rows = new SortedRows(loop, [...peers, ...step.ties], step.columns, partition.length);
  const routines = step.calls.map((call) => routineFor(call, step, rows, loop));
  const comparators = `ordering: ${rows.ordering()}, comparePartitions: ${rows.comparator(partition)}, comparePeers: ${rows.comparator(peers)}`;
  const held = program.member(
    'window',
    `new WindowRows(memory, strings, ${rows.width}, { ${comparators}, routines: [${routines.join(', ')}] })`,
  );
  rows.append(held);
  return {
    rows: held,
    endsWithSplit: step.span === 'split',
    mostRows: loop.mostRows,
    bind: (drained) => rows.bind(held, drained),
  };
}

function routineFor(
  { column, args, function: computed }: WindowCall,
  step: WindowStep,
  rows: SortedRows,
  loop: Loop,
): string {
  const { program } = loop.code;
  const argument = args[0] && rows.find(args[0].id);
  const present = argument && { ...argument.format, nullAs: undefined };
  const edgeRule = (edge: Edge): string => {
    if (edge.kind !== 'value') return program.parameter(edge);
    const key = { column: args[edge.key]!, descending: step.order[0]!.descending };
    return `{ kind: 'value', compare: ${rows.comparator([key], [args[edge.bound]!])} }`;
  };
  const fields = [`function: ${program.parameter(computed)}`, `argument: ${argument?.position ?? 0}`];
  if ('frame' in computed)
    fields.push(`start: ${edgeRule(computed.frame.start)}`, `end: ${edgeRule(computed.frame.end)}`);

  let form: Form =
    argument && computed.kind !== 'span' ? argument.format.form : exactForm(0, Math.min(loop.mostRows, 2 ** 30));
  if (computed.kind === 'concat') {
    form = { kind: 'ref' };
    fields.push(
      `textOf: ${program.define('textOf', 'cell', (code) => code.line(`return ${textOf(code, load(code, 'cell', present!))};`))}`,
    );
  } else if (computed.kind === 'accumulate') {
    const { accumulator } = computed;
    if (accumulator === 'sum') form = sumForm(form, loop.mostRows);
    else if (accumulator !== 'min' && accumulator !== 'max') form = exactForm(0, 2 ** 32 - 1);
    const combine = program.define('combine', 'a, b', (code) => {
      if (accumulator === 'min' || accumulator === 'max') {
        const better = compared(
          code,
          load(code, 'b', present!),
          accumulator === 'min' ? '<' : '>',
          load(code, 'a', present!),
          column.type,
        );
        code.line(`return ${better} ? b : a;`);
      } else if (accumulator !== 'sum') code.line(`return (a ${BIT_OPERATORS[accumulator]} b) >>> 0;`);
      else if (isWide(form)) code.line('return wides.toCell(addExact(wides.toExact(a), wides.toExact(b)));');
      else code.line(`return ${form.kind === 'double' ? 'finiteSum(a + b)' : 'a + b'};`);
    });
    fields.push(`combine: ${combine}`);
  }
  return `{ ${fields.join(', ')}, result: ${rows.addCell(column.id, cellFormat(form, column.nullable))} }`;
}
