import { mapInputs, nodesOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';

/** A subplan with one reader is put in its place, where filters can reach it. That reader has the subplan's own ids. */
export function inlineSubplans(root: Plan, statement: Statement): (plan: Plan) => Plan {
  const reads = [root, ...statement.subplans.map(({ plan }) => plan)]
    .flatMap(nodesOf)
    .filter((node) => node.kind === 'reuse');
  const inline = (plan: Plan): Plan => {
    if (plan.kind !== 'reuse') return mapInputs(plan, inline);
    const subplan = statement.subplans[plan.subplan]!;
    const alone = reads.filter((read) => read.subplan === plan.subplan).length === 1;
    const recursive = subplan.plan.kind === 'union' && subplan.plan.recursion !== undefined;
    return alone && !recursive && plan.columns === subplan.columns ? inline(subplan.plan) : plan;
  };
  return inline;
}
