import type { Column } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { groupCount, rowsOf } from '../estimate/rows.js';
import { type Accumulation, join, mapInputs, outputsOf, type Plan, type Window } from '../logical.js';
import type { Statement } from '../statement.js';
import type { WindowCall } from '../window-calls.js';

const LEAST_ROWS = 2 ** 15;
const LEAST_ROWS_IN_PARTITION = 4;

/**
 * Turns a window that only has totals of whole partitions into an aggregate that is joined to the rows. That sorts
 * nothing, and tasks share even a single partition. It adds subplans, so it is only for the root.
 */
export function joinPartitionTotals(original: Plan, statement: Statement): Plan {
  const plan = mapInputs(original, (input) => joinPartitionTotals(input, statement));
  if (plan.kind !== 'window' || plan.serial || !plan.calls.every((call) => isTotal(call, plan))) return plan;
  const { input, partition, calls } = plan;
  const rows = rowsOf(input, statement);
  if (rows < LEAST_ROWS || groupCount(partition, rows, statement) * LEAST_ROWS_IN_PARTITION > rows) return plan;

  const columns = outputsOf(input);
  const share = statement.share({ plan: input, columns });
  const [left, right] = [share(), share()];
  const renamed = (column: Column): Column => ({
    ...column,
    id: right.columns[columns.findIndex(({ id }) => id === column.id)]!.id,
  });
  const accumulations = calls.map(({ column, args, function: computed }): Accumulation =>
    computed.kind === 'accumulate'
      ? { column, accumulator: computed.accumulator, args: [renamed(args[0]!)] }
      : { column, accumulator: 'count', args: [] },
  );
  const totals: Plan = { kind: 'aggregate', input: right, keys: partition.map(renamed), accumulations };
  const sameKeys = partition.map((key) => predicate(key.nullable ? '<=>' : '=', [key, renamed(key)], false));
  return join('inner', left, totals, sameKeys);
}

function isTotal({ function: computed }: WindowCall, { order }: Window): boolean {
  if (computed.kind !== 'accumulate' && computed.kind !== 'span') return false;
  const { start, end } = computed.frame;
  return [start, end].every(({ kind }) => kind === 'partition' || (kind === 'peers' && order.length === 0));
}
