/**
 * MariaDB shows DATE('never') as NULL, but takes it for the zero date where it compares the value or keeps it, as for
 * MIN or a subquery. In those places, text that is no date or time declines the query.
 */
import { columnsOf, type Expr, someCall } from '../../sql/expression.js';
import { hasReader, readingStrictly } from '../../sql/functions/dates/text-readers.js';
import { isComparison } from '../../sql/functions/comparisons.js';
import { isMysql } from '../../sql/functions/operation.js';
import { isDateOrTime } from '../../sql/types.js';
import { expressionsOf, nodesOf, type Plan } from './logical.js';
import { mapExpressions, type PhysicalPlan } from './physical.js';
import type { Statement } from './statement.js';

const compares = (name: string): boolean => isComparison(name) || ['<=>', 'in', 'greatest', 'least'].includes(name);

/** Whether a date or time may be compared or kept away from where it is computed. */
function usesComputedDates(nodes: readonly Plan[], { queryBlocks, storedColumns }: Statement): boolean {
  const isPassedOn = (expr: Expr): boolean =>
    isDateOrTime(expr.type) && columnsOf(expr).some(({ id, type }) => isDateOrTime(type) && !storedColumns.has(id));
  const isComputed = (expr: Expr): boolean => isPassedOn(expr) || (isDateOrTime(expr.type) && hasReader(expr));
  const keeps = (node: Plan): boolean =>
    (node.kind === 'aggregate' ? node.accumulations : node.kind === 'window' ? node.calls : []).some(({ args }) =>
      args.some(isComputed),
    );
  // The sides of a join's equality are computed apart.
  const comparesApart = (node: Plan): boolean =>
    expressionsOf(node).some((expr) =>
      someCall(expr, ({ name, args }) => compares(name) && args.some(node.kind === 'join' ? isComputed : isPassedOn)),
    );
  return queryBlocks > 1 || nodes.some((node) => keeps(node) || comparesApart(node));
}

const strictIfDate = (expr: Expr): Expr => (isDateOrTime(expr.type) ? readingStrictly(expr) : expr);

function strictWhereCompared(expr: Expr): Expr {
  if (expr.kind !== 'call' || !hasReader(expr)) return expr;
  return { ...expr, args: expr.args.map((arg) => strictWhereCompared(compares(expr.name) ? strictIfDate(arg) : arg)) };
}

/** `plan` was cut from `root` and the statement's subplans. */
export function decliningUnreadableDates(plan: PhysicalPlan, root: Plan, statement: Statement): PhysicalPlan {
  const { context, subplans } = statement;
  if (isMysql(context)) return plan;
  const nodes = [root, ...subplans.map((subplan) => subplan.plan)].flatMap(nodesOf);
  if (!nodes.flatMap(expressionsOf).some(hasReader)) return plan;
  const isIndirect = usesComputedDates(nodes, statement);
  const strict = (expr: Expr): Expr => strictWhereCompared(isIndirect ? strictIfDate(expr) : expr);
  return { ...plan, slices: plan.slices.map((slice) => mapExpressions(slice, strict)) };
}
