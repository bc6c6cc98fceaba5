import { columnsOf, type Expr, readsOnly } from '../../../sql/expression.js';
import { firstNotNull } from '../../../sql/functions/conditionals.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { isExact, isNullWith } from '../conditions.js';
import { groupCount, rowsOf } from '../estimate/rows.js';
import {
  type Accumulation,
  type Aggregate,
  type Join,
  mapInputs,
  merging,
  outputIdsOf,
  type Plan,
} from '../logical.js';
import type { Statement } from '../statement.js';

type Side = 'left' | 'right';

/** A build side's rows are dearer than a probe side's, whose groups must also stay in the processor's cache. */
const LEAST_SHRINKAGE = { right: 4, left: 16 };
const MOST_GROUPS = { right: Infinity, left: 2 ** 18 };

/**
 * Where one side of a join alone feeds the aggregates and has many rows for each key, sums those rows up first. A row of
 * the other then meets partial results in place of the rows behind them, and merging those gives the same totals.
 */
export function aggregateBeforeJoin(original: Plan, statement: Statement): Plan {
  const plan = mapInputs(original, (input) => aggregateBeforeJoin(input, statement));
  if (plan.kind !== 'aggregate' || plan.keys.length === 0 || plan.input.kind !== 'join' || plan.input.straight)
    return plan;
  const join = plan.input;
  if (join.type !== 'inner' && join.type !== 'left') return plan;
  const isHinted = plan.strategy !== undefined || join.strategy !== undefined;
  return (
    rewrite(plan, join, 'right', statement) ?? (isHinted ? undefined : rewrite(plan, join, 'left', statement)) ?? plan
  );
}

function rewrite(plan: Aggregate, join: Join, side: Side, statement: Statement): Plan | undefined {
  const own = outputIdsOf(join[side]);
  const carried = plan.accumulations.filter(({ accumulator }) => accumulator === 'any');
  const summed = plan.accumulations.filter((accumulation) => !carried.includes(accumulation));
  const keys = columnsOf(...join.conditions, ...plan.keys, ...carried.flatMap(({ args }) => args)).filter(({ id }) =>
    own.has(id),
  );
  // A padded row must add nothing, as its missing partial result adds nothing. COUNT(*) is put right below.
  const fitsRight = (arg: Expr): boolean => readsOnly(arg, own) && isNullWith(arg, own);
  // A left row that the join would have dropped must not get to fail in a computation.
  const fitsLeft = (arg: Expr): boolean => arg.kind === 'column' && own.has(arg.id) && arg.type.kind !== 'double';
  const fits = side === 'right' ? fitsRight : fitsLeft;
  if (keys.length === 0 || !keys.every(isExact) || !summed.every(({ args }) => args.every(fits))) return undefined;
  const rows = Math.min(rowsOf(join[side], statement), side === 'left' ? rowsOf(join, statement) : Infinity);
  const groups = groupCount(keys, rows, statement);
  if (groups * LEAST_SHRINKAGE[side] > rows || groups > MOST_GROUPS[side]) return undefined;

  const partials = summed.map((each): Accumulation => ({
    ...each,
    column: statement.newColumn(each.column.type, true),
  }));
  const totals = summed.map((each, i) => {
    const partial = partials[i]!.column;
    return merging(
      each,
      each.accumulator === 'count' ? firstNotNull([partial, integer(each.args.length > 0 ? 0 : 1)]) : partial,
    );
  });
  const summedUp: Plan = {
    kind: 'aggregate',
    input: join[side],
    keys,
    accumulations: partials,
    isPartial: side === 'left',
  };
  return { ...plan, input: { ...join, [side]: summedUp }, accumulations: [...carried, ...totals] };
}
