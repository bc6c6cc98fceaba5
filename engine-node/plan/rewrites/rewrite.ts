import type { Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { aggregateBeforeCompute } from './aggregate-before-compute.js';
import { aggregateBeforeJoin } from './aggregate-before-join.js';
import { checkPrefixLookups } from './check-prefix-lookups.js';
import { inlineSubplans } from './inline-subplans.js';
import { joinPartitionTotals } from './join-partition-totals.js';
import { orderJoins } from './order-joins.js';
import { pushDownFilters } from './push-down-filters.js';
import { testBeforeJoin } from './test-before-join.js';

type Rewrite = (plan: Plan, statement: Statement) => Plan;

/** Rewrites the statement's subplans in place, and returns its rewritten root. */
export function rewrite(root: Plan, statement: Statement): Plan {
  const { subplans } = statement;
  const steps: Rewrite[] = [
    inlineSubplans(root, statement),
    checkPrefixLookups,
    pushDownFilters,
    orderJoins,
    aggregateBeforeJoin,
    aggregateBeforeCompute,
    testBeforeJoin,
  ];
  let rewritten = root;
  for (const step of steps) {
    for (const [i, { plan, columns }] of subplans.entries()) subplans[i] = { plan: step(plan, statement), columns };
    rewritten = step(rewritten, statement);
  }
  return joinPartitionTotals(rewritten, statement);
}
