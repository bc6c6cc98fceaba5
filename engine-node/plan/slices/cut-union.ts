import type { Iteration, Union } from '../logical.js';
import { type Cutter, type Demand, needing, type Stream } from './stream.js';

/** Each input is a slice of its own. A recursion keeps all its columns, since its steps may read any. */
export function cutUnion({ inputs, columns, recursion }: Union, demand: Demand, cutter: Cutter): Stream {
  const positions = columns.flatMap(({ id }, i) => (recursion !== undefined || demand.columns.has(id) ? [i] : []));
  const slices = inputs.map((input) => {
    const output = positions.map((i) => input.columns[i]!);
    const keyFilters = (recursion === undefined ? demand.keyFilters : []).map((keyFilter) => ({
      ...keyFilter,
      column: input.columns[columns.findIndex(({ id }) => id === keyFilter.column.id)]!,
    }));
    const stream = cutter.streamOf(input.plan, { columns: needing([], output), keyFilters });
    return cutter.close(stream, output, { kind: 'append' });
  });
  return cutter.start({
    kind: 'append',
    slices,
    recursion,
    columns: positions.map((i) => columns[i]!.id),
    conditions: [],
    keyFilters: [],
  });
}

export function cutIteration({ recursion, rows, columns }: Iteration, cutter: Cutter): Stream {
  return cutter.start({
    kind: 'iteration',
    recursion,
    rows,
    columns: columns.map(({ id }) => id),
    conditions: [],
    keyFilters: [],
  });
}
