/**
 * A source may hold dates such as 2020-03-00 or 2021-02-30. It checks them again when it puts them in a temporary table,
 * and makes those zero that the session's sql_mode forbids. Whether it uses such a table is up to its plan.
 */
import type { Accumulator } from '../../sql/functions/aggregates.js';
import { isMysql } from '../../sql/functions/operation.js';
import type { Query } from '../../sql/syntax/tree.js';
import { ODDNESS } from '../../sql/values/calendar.js';
import { nodesOf, type Plan } from './logical.js';
import type { Statement } from './statement.js';

export interface OddDateRule {
  /** The least `ODDNESS` of a date that the source might make zero. */
  readonly oddness: number;
  /** Whether the source tests every condition of a scan on the stored date. One from an outer query may see the zero. */
  readonly filtersFirst: boolean;
}

const DIRECT_STEPS: readonly Plan['kind'][] = ['scan', 'filter', 'compute', 'sort', 'limit'];
const RUNNING_TOTALS: readonly Accumulator[] = ['count', 'sum', 'min', 'max', 'bitAnd', 'bitOr', 'bitXor'];

const needsNoTable = (step: Plan): boolean =>
  step.kind === 'aggregate'
    ? step.keys.length === 0 && step.accumulations.every(({ accumulator }) => RUNNING_TOTALS.includes(accumulator))
    : DIRECT_STEPS.includes(step.kind);

/** Undefined when the source leaves all dates as they are for this query. */
export function oddDateRuleOf({ body }: Query, plan: Plan, statement: Statement): OddDateRule | undefined {
  const { context, queryBlocks } = statement;
  if (context.standalone) return undefined;
  const forbidsZeros = context.sqlMode.includes('NO_ZERO');
  const oddness = forbidsZeros ? ODDNESS.zeroPart : ODDNESS.missingDay;
  // Under those modes MariaDB checks them in some functions too.
  if (queryBlocks > 1 || body.kind !== 'select' || (forbidsZeros && !isMysql(context)))
    return { oddness, filtersFirst: false };
  const [steps, filtersFirst] = [nodesOf(plan), body.having === null];
  if (body.steersPlan || !steps.every(needsNoTable)) return { oddness, filtersFirst };
  // Even without a table, MIN and MAX may check that a month has the day.
  return steps.some(({ kind }) => kind === 'aggregate') ? { oddness: ODDNESS.missingDay, filtersFirst } : undefined;
}
