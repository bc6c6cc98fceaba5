import type { Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { aggregateBeforeJoin } from './aggregate-before-join.js';
import { inlineSubplans } from './inline-subplans.js';
import { orderJoins } from './order-joins.js';
import { pushDownFilters } from './push-down-filters.js';

type Rewrite = (plan: Plan, statement: Statement) => Plan;

/** Rewrites the statement's subplans in place, and returns its rewritten root. */
export function rewriteAll(root: Plan, statement: Statement, step: Rewrite): Plan {
  const { subplans } = statement;
  for (const [i, { plan, columns }] of subplans.entries()) subplans[i] = { plan: step(plan, statement), columns };
  return step(root, statement);
}

export function rewrite(root: Plan, statement: Statement): Plan {
  const steps: Rewrite[] = [inlineSubplans(root, statement), pushDownFilters, orderJoins, aggregateBeforeJoin];
  return steps.reduce((plan, step) => rewriteAll(plan, statement, step), root);
}
