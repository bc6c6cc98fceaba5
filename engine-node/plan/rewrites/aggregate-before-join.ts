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

const LEAST_SHRINKAGE = 4;

/**
 * Where a join's build side only feeds aggregates and has many rows for each key, sums those rows up first. A left
 * row then meets one partial result in place of the rows behind it, and merging partial results gives the same totals.
 */
export function aggregateBeforeJoin(original: Plan, statement: Statement): Plan {
  const plan = mapInputs(original, (input) => aggregateBeforeJoin(input, statement));
  if (plan.kind !== 'aggregate' || plan.keys.length === 0 || plan.input.kind !== 'join' || plan.input.straight)
    return plan;
  return (
    (plan.input.type === 'inner' || plan.input.type === 'left' ? rewrite(plan, plan.input, statement) : undefined) ??
    plan
  );
}

function rewrite(plan: Aggregate, join: Join, statement: Statement): Plan | undefined {
  const rightColumns = outputIdsOf(join.right);
  const carried = plan.accumulations.filter(({ accumulator }) => accumulator === 'any');
  const summed = plan.accumulations.filter((accumulation) => !carried.includes(accumulation));
  const keys = columnsOf(...join.conditions, ...plan.keys, ...carried.flatMap(({ args }) => args)).filter(({ id }) =>
    rightColumns.has(id),
  );
  // A padded row must add nothing, as its missing partial result adds nothing. COUNT(*) is put right below.
  const fitsRight = (arg: Expr): boolean => readsOnly(arg, rightColumns) && isNullWith(arg, rightColumns);
  if (keys.length === 0 || !keys.every(isExact) || !summed.every(({ args }) => args.every(fitsRight))) return undefined;
  const rows = rowsOf(join.right, statement);
  if (groupCount(keys, rows, statement) * LEAST_SHRINKAGE > rows) return undefined;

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
  const right: Plan = { kind: 'aggregate', input: join.right, keys, accumulations: partials };
  return { ...plan, input: { ...join, right }, accumulations: [...carried, ...totals] };
}
