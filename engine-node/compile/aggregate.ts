import type { AggregateStep } from '../plan/physical.js';
import { accumulatorFor } from './accumulators.js';
import { elementsOf } from './elements.js';
import { Groups } from './groups.js';
import type { Loop, Stage } from './loop.js';
import { load } from './values.js';

/** `tasks` is how many may each produce a row for the same group. */
export function compileAggregate(loop: Loop, step: AggregateStep, tasks: number): Stage {
  const grouped = step.keys.length > 0;
  const groups = new Groups(loop, step.keys);
  const accumulators = step.accumulations.map((accumulation) => {
    const accumulator = accumulatorFor(loop, accumulation, grouped);
    return { accumulator, offset: groups.addCells(accumulator.initial), id: accumulation.column.id };
  });
  const { table, cells, group, mostGroups } = groups.find(
    step.span,
    step.inputRows / tasks,
    (shape) => `new GroupTable(memory, ${shape})`,
  );
  for (const { accumulator, offset } of accumulators)
    accumulator.update?.({ table, cells, index: `${group} + ${offset}` });

  return {
    rows: table,
    endsWithSplit: step.span !== 'task',
    mostRows: grouped ? Math.min(loop.mostRows, mostGroups * tasks) : tasks,
    bind(drained) {
      const reader = drained.code;
      const first = reader.constant('group', `Math.imul(at, ${groups.width})`);
      const held = elementsOf(reader, 'cells', 'Float64Array', `${table}.cells`);
      for (const [i, { format }] of groups.keys.entries()) {
        drained.bind(step.keys[i]!.id, () => load(reader, held(`${first} + ${i}`), format));
      }
      for (const { accumulator, offset, id } of accumulators) {
        drained.bind(id, () => accumulator.read(reader, { table, cells: held, index: `${first} + ${offset}` }));
      }
    },
  };
}
