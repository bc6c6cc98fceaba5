import type { AggregateStep } from '../plan/physical.js';
import { cellFormat } from '../runtime/formats.js';
import type { GroupTableShape } from '../runtime/group-table.js';
import { accumulatorFor } from './accumulators.js';
import { baseOf, type Elements, elementsFrom, elementsOf } from './elements.js';
import { CACHED_GROUPS, type GroupKey, groupLookup, lookAheadForGroups } from './group-lookup.js';
import type { Loop, Stage } from './loop.js';
import { element, load, storedForm } from './values.js';

/** `tasks` is how many may each produce a row for the same group. */
export function compileAggregate(loop: Loop, step: AggregateStep, tasks: number): Stage {
  const { code, row } = loop;
  const { program } = code;
  const grouped = step.keys.length > 0;
  const keys = step.keys.map((key): GroupKey => {
    const { value, type } = row.typed(key);
    return { value, type, format: cellFormat(storedForm(value, type), value.isNull !== undefined) };
  });
  const initial = keys.map(
    ({ value, type, format }): number | (() => string) =>
      () =>
        element(code, value, type, format),
  );
  const accumulators = step.accumulations.map((accumulation) => {
    const accumulator = accumulatorFor(loop, accumulation, grouped);
    const offset = initial.length;
    initial.push(...accumulator.initial);
    return { accumulator, offset, id: accumulation.column.id };
  });

  const width = initial.length;
  const { lookup, directSlots, mostGroups, find } = groupLookup(loop, keys, step.span);
  const shape: GroupTableShape = { width, lookup, directSlots, onlyGroup: grouped ? undefined : (initial as number[]) };
  const table = program.member('groups', `new GroupTable(memory, ${program.parameter(shape)})`);
  let cells: Elements;
  let group = '0';
  if (grouped) {
    const { count, locals } = loop.roomIn(table, [
      ['cells', baseOf('Float64Array', `${table}.cells`)],
      ['slots', baseOf('Int32Array', `${table}.slots`)],
      ['mask', `(${table}.slots.length - 2) | 0`],
    ]);
    if (lookup !== 'none' && mostGroups > CACHED_GROUPS.referring)
      lookAheadForGroups(loop, step.keys, keys, table, shape);
    cells = elementsFrom('Float64Array', locals[0]!);
    group = code.variable('group', '0');
    const create = (): void => {
      code.line(`${group} = Math.imul(${count}++, ${width});`);
      for (const [i, first] of initial.entries()) {
        code.line(`${cells(`${group} + ${i}`)} = ${typeof first === 'number' ? first : first()};`);
      }
    };
    find({ cells, slots: elementsFrom('Int32Array', locals[1]!), mask: locals[2]!, count, width, group, create });
  } else cells = elementsOf(code, 'cells', 'Float64Array', `${table}.cells`);
  for (const { accumulator, offset } of accumulators)
    accumulator.update?.({ table, cells, index: `${group} + ${offset}` });

  const partial = mostGroups * tasks;
  return {
    rows: table,
    endsWithSplit: step.span !== 'task',
    mostRows: grouped ? Math.min(loop.mostRows, partial) : tasks,
    bind(drained) {
      const reader = drained.code;
      const first = reader.constant('group', `Math.imul(at, ${width})`);
      const held = elementsOf(reader, 'cells', 'Float64Array', `${table}.cells`);
      for (const [i, { format }] of keys.entries()) {
        drained.bind(step.keys[i]!.id, () => load(reader, held(`${first} + ${i}`), format));
      }
      for (const { accumulator, offset, id } of accumulators) {
        drained.bind(id, () => accumulator.read(reader, { table, cells: held, index: `${first} + ${offset}` }));
      }
    },
  };
}
