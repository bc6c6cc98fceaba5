import { type Expr, readsOnly } from '../../../sql/expression.js';
import { conjunctsOf, toCondition } from '../../../sql/functions/logic.js';
import type { Expression } from '../../../sql/syntax/tree.js';
import { filter, outputIdsOf, type Plan } from '../logical.js';
import { attachAll, type Clause } from './clause.js';
import { bindExpression } from './expression.js';
import { asLookedUp } from './lookups.js';
import { whereverTested } from './pushed-conditions.js';
import { bindAsSemiJoin } from './quantified.js';

export const conjunctNodes = (node: Expression): readonly Expression[] =>
  node.kind === 'logical' && node.operator === 'and' ? node.operands.flatMap(conjunctNodes) : [node];

function bindConjunct(node: Expression, clause: Clause, isRequired: boolean): Expr[] {
  const bind = (resolve: Clause['resolve']): Expr =>
    toCondition(bindExpression(node, { ...clause, resolve }, isRequired));
  return conjunctsOf(whereverTested(bind, clause)).flatMap((condition) =>
    conjunctsOf(asLookedUp(condition, clause.scope.statement)),
  );
}

/** Conditions that a row must all pass. A subquery that is one by itself only drops rows, and leaves none here. */
function bindConditions(node: Expression | null, clause: Clause): Expr[] {
  return (node ? conjunctNodes(node) : []).flatMap((part) => {
    const rest = bindAsSemiJoin(part, clause);
    return rest ? conjunctsOf(rest) : bindConjunct(part, clause, true);
  });
}

export const bindOuterJoinConditions = (node: Expression, clause: Clause): Expr[] =>
  conjunctNodes(node).flatMap((part) => bindConjunct(part, clause, false));

/** Plain conditions go first, so that subqueries are joined to fewer rows. */
export function bindWhere(input: Plan, node: Expression | null, clause: Clause): Plan {
  const conditions = bindConditions(node, clause);
  const plain = conditions.filter((condition) => readsOnly(condition, outputIdsOf(input)));
  const rest = conditions.filter((condition) => !plain.includes(condition));
  return filter(attachAll(filter(input, plain), clause.subqueries), rest);
}
