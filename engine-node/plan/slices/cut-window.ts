import { columnsOf, identityOf } from '../../../sql/expression.js';
import { outputsOf, type Window } from '../logical.js';
import { seesTies } from '../window-calls.js';
import { tieBreakers } from './cut-sort.js';
import { type Cutter, type Demand, gathered, needing, repartitioned, spanOf, type Stream, withStep } from './stream.js';

/** Each partition must come to one task. Without partitions one task gets all rows, and others may take over after it. */
export function cutWindow(plan: Window, demand: Demand, cutter: Cutter): Stream {
  const { partition, order } = plan;
  const calls = plan.calls.filter(({ column }) => demand.columns.has(column.id));
  if (calls.length === 0) return cutter.streamOf(plan.input, { ...demand, keyFilters: [] });
  const carried = outputsOf(plan.input).filter(({ id }) => demand.columns.has(id));
  const sorted = [...partition, ...order.map(({ column }) => column)];
  const columns = columnsOf(...sorted, ...carried, ...calls.flatMap(({ args }) => args));
  const keyFilters = demand.keyFilters.filter(({ column }) => partition.some(({ id }) => id === column.id));
  const wanted = { columns: needing([], columns), keyFilters, groupedBy: partition };

  let input: Stream;
  if (plan.serial || partition.length === 0) {
    input = cutter.streamOf(plan.input, wanted);
    input = { ...(input.parallel ? gathered(input, columns, cutter) : input), together: undefined, maySpread: true };
  } else {
    input = cutter.busyStreamOf(plan.input, wanted);
    if (input.parallel && !spanOf(input, partition)) input = repartitioned(input, columns, partition, cutter);
  }
  const span = (spanOf(input, partition) ?? 'task') === 'task' ? 'task' : 'split';
  const ties = calls.some(seesTies) ? tieBreakers(columns, sorted) : [];
  const stream = withStep(input, { kind: 'window', partition, order, ties, columns, calls, span });
  const keys = spanOf(input, partition) ? input.together!.keys : partition.map((key) => [identityOf(key)]);
  return { ...stream, together: stream.parallel ? { keys, span } : undefined };
}
