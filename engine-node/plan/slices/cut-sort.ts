import { columnsOf } from '../../../sql/expression.js';
import { type Limit, outputsOf, type Sort } from '../logical.js';
import type { SortStep } from '../physical.js';
import { type Cutter, type Demand, gathered, needing, type Stream, withStep } from './stream.js';

/** Each task sorts its own rows, and one merges the runs. */
export function cutSort(plan: Sort, demand: Demand, cutter: Cutter, keep?: number): Stream {
  const sorted = plan.keys.map(({ column }) => column);
  const carried = outputsOf(plan).filter(({ id }) => demand.columns.has(id));
  const columns = columnsOf(...sorted, ...carried);
  // SQL leaves ties open. Breaking them by the other columns keeps the pages of a LIMIT apart at any degree.
  const tieBreakers = carried.filter(({ id }) => !sorted.some((key) => key.id === id)).toSorted((a, b) => a.id - b.id);
  const keys = [...plan.keys, ...tieBreakers.map((column) => ({ column, descending: false }))];
  const step: SortStep = { kind: 'sort', keys, columns, keep };
  const input = cutter.streamOf(plan.input, { columns: needing([], columns), keyFilters: demand.keyFilters });
  const runs = { ...withStep(input, step), together: undefined };
  return runs.parallel ? withStep(gathered(runs, columns, cutter), step) : runs;
}

export function cutLimit({ input, offset, count }: Limit, { columns }: Demand, cutter: Cutter): Stream {
  const demand = { columns, keyFilters: [] };
  const stream =
    input.kind === 'sort' ? cutSort(input, demand, cutter, offset + count) : cutter.streamOf(input, demand);
  // Without an order any rows would do, but one task takes the same ones each time, and stops early.
  return { ...withStep(stream, { kind: 'limit', offset, count }), parallel: false };
}
