import { type Column, columnsOf, identityOf } from '../../../sql/expression.js';
import { groupCount, rowsOf } from '../estimate/rows.js';
import { type Accumulation, type Aggregate, merging } from '../logical.js';
import type { GroupSpan } from '../physical.js';
import { type Cutter, type Demand, gathered, needing, type Stream, withStep } from './stream.js';

/** Up to this many groups, one task merges partial results sooner than several could be started. */
const FEW_GROUPS = 4096;
/** Fewer partition keys than this would not spread evenly over the tasks. */
const ENOUGH_TO_SPREAD = 256;

export function cutAggregate(plan: Aggregate, demand: Demand, cutter: Cutter): Stream {
  const { statement } = cutter;
  const { keys } = plan;
  const accumulations = plan.accumulations.filter(({ column }) => demand.columns.has(column.id));
  const reads = columnsOf(...keys, ...accumulations.flatMap(({ args }) => args));
  // Dropping rows by a value that is the same throughout a group drops whole groups.
  const constant = [...keys, ...accumulations.filter(isCarried).map(({ column }) => column)];
  const keyFilters = demand.keyFilters.filter(
    ({ column }) => keys.length > 0 && constant.some(({ id }) => id === column.id),
  );
  const input = cutter.streamOf(plan.input, { columns: needing([], reads), keyFilters, groupedBy: keys });

  const aggregate = (stream: Stream, what: readonly Accumulation[]): Stream => {
    const span = spanOf(stream, keys);
    const together = span && { keys: stream.together!.keys, span: 'task' as const };
    return { ...withStep(stream, { kind: 'aggregate', keys, accumulations: what, span: span ?? 'task' }), together };
  };
  if (!input.parallel || spanOf(input, keys)) return aggregate(input, accumulations);

  const partials = [...keys, ...accumulations.map(({ column }) => column)];
  const merges = accumulations.map((accumulation) => merging(accumulation));
  const [rows, groups] = [rowsOf(plan.input, statement), rowsOf(plan, statement)];
  if (groups <= FEW_GROUPS) return aggregate(gathered(aggregate(input, accumulations), partials, cutter), merges);

  const shared = demand.groupedBy?.filter((key) => keys.some((own) => identityOf(own) === identityOf(key))) ?? [];
  const partitionKeys = groupCount(shared, groups, statement) >= ENOUGH_TO_SPREAD ? shared : keys;
  const repartitioned = (stream: Stream, output: readonly Column[]): Stream => ({
    ...cutter.receive(cutter.close(stream, output, { kind: 'repartition', keys: partitionKeys }), output),
    together: { keys: partitionKeys.map((key) => [identityOf(key)]), span: 'split' },
  });
  // A first phase pays only where it leaves clearly fewer rows.
  if (groups > rows * 0.8) return aggregate(repartitioned(input, reads), accumulations);
  return aggregate(repartitioned(aggregate(input, accumulations), partials), merges);
}

function isCarried({ accumulator, column, args: [arg] }: Accumulation): boolean {
  return accumulator === 'any' && arg?.kind === 'column' && arg.id === column.id;
}

/** Where each group's rows are, if a single task is known to get all of them. */
function spanOf({ together }: Stream, keys: readonly Column[]): GroupSpan | undefined {
  const identities = new Set(keys.map(identityOf));
  if (!together?.keys.every((equal) => equal.some((identity) => identities.has(identity)))) return undefined;
  return together.span === 'run' && keys.length > 1 ? 'split' : together.span;
}
