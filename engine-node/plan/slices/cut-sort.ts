import { type Column, columnsOf } from '../../../sql/expression.js';
import { type Limit, outputsOf, type Sort, type SortKey } from '../logical.js';
import type { SortStep } from '../physical.js';
import { type Cutter, type Demand, gathered, needing, type Stream, withStep } from './stream.js';

/** SQL leaves ties open. Breaking them by the other columns gives one answer at any degree, so pages never overlap. */
export function tieBreakers(columns: readonly Column[], sorted: readonly Column[]): SortKey[] {
  const others = columns.filter(({ id }) => !sorted.some((key) => key.id === id));
  return others.toSorted((a, b) => a.id - b.id).map((column) => ({ column, descending: false }));
}

/** Beyond this share of the rows, finding a page takes one task less time than several take to sort those before it. */
const DEEP_SHARE = 1 / 16;

/** Each task sorts its own rows, and one merges the runs. */
export function cutSort(plan: Sort, demand: Demand, cutter: Cutter, keep?: number, skip = 0): Stream {
  const sorted = plan.keys.map(({ column }) => column);
  const columns = columnsOf(...sorted, ...outputsOf(plan).filter(({ id }) => demand.columns.has(id)));
  const step: SortStep = { kind: 'sort', keys: plan.keys, ties: tieBreakers(columns, sorted), columns, keep };
  const wanted = { columns: needing([], columns), keyFilters: demand.keyFilters };
  const rows = plan.serial ? cutter.streamOf(plan.input, wanted) : cutter.busyStreamOf(plan.input, wanted);
  const input = keep === undefined ? rows : bestFirst(rows, plan.keys[0]);
  const isDeep = !cutter.spilling && skip > input.rows * DEEP_SHARE && skip > keep! / 2;
  const runs =
    input.parallel && !plan.serial && !isDeep
      ? { ...withStep(input, step), rows: Math.min(input.rows, keep ?? Infinity) }
      : input;
  return {
    ...withStep(runs.parallel ? gathered(runs, columns, cutter) : runs, cutter.spilling ? step : { ...step, skip }),
    together: undefined,
    maySpread: false,
  };
}

function bestFirst(stream: Stream, key: SortKey | undefined): Stream {
  const { source, steps } = stream;
  if (source.kind !== 'table-scan' || !source.columns.some(({ column }) => column === key?.column.id)) return stream;
  const takesAnyOrder = steps.every(({ kind }) => kind === 'filter' || kind === 'compute' || kind === 'probe');
  return takesAnyOrder ? { ...stream, source: { ...source, bestFirst: key } } : stream;
}

export function cutLimit({ input, offset, count }: Limit, { columns }: Demand, cutter: Cutter): Stream {
  const demand = { columns, keyFilters: [] };
  const stream =
    input.kind === 'sort' ? cutSort(input, demand, cutter, offset + count, offset) : cutter.streamOf(input, demand);
  // Without an order any rows would do, but one task takes the same ones each time, and stops early.
  return { ...withStep(stream, { kind: 'limit', offset, count }), parallel: false };
}
