/** IN, ANY and ALL over a subquery. */
import { isDeepStrictEqual } from 'node:util';
import { decline } from '../../../sql/errors.js';
import { type Expr, TRUE, UNKNOWN } from '../../../sql/expression.js';
import { compare, withinSignedRange } from '../../../sql/functions/comparisons.js';
import { and, conjunctsOf, isNull, not, or, toCondition } from '../../../sql/functions/logic.js';
import { declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { comparedWithExtreme, isComparedOtherwise, noNullMet } from '../../../sql/functions/subqueries.js';
import type { Expression, InSubquery, Quantified } from '../../../sql/syntax/tree.js';
import { INT, type SqlType } from '../../../sql/types.js';
import { filter, nodesOf, outerColumnsOf, type Plan } from '../logical.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';
import { requirePaddedOperand } from './padded-values.js';
import { type Site, bindRows, isRow, requireShownDigits, exists, bindExists } from './subquery.js';

/** `x op ANY (...)`, or its negation. IN and ALL are spelled with it. */
interface AnyTest {
  readonly negated: boolean;
  /** The rows for which the comparison is true. */
  readonly matches: Plan;
  readonly site: Site;
  /** Whether some row leaves it unknown. */
  someUnknown(): Expr;
}

function fitsIn({ type }: Expr, other: SqlType): boolean {
  if (type.kind !== 'integer' || other.kind !== 'integer')
    return type.kind === 'null' || isDeepStrictEqual(type, other);
  return type.unsigned === other.unsigned && type.bits <= other.bits;
}

function bindAnyTest(node: InSubquery | Quantified, clause: Clause): AnyTest {
  const { context } = clause.scope.statement;
  if (node.operand.kind === 'subquery' && isRow(node.operand))
    decline("a subquery's row is sought in another subquery");
  const operands = (node.operand.kind === 'row' ? node.operand.items : [node.operand]).map((item) =>
    bindExpression(item, clause),
  );
  const { plan, values, site } = bindRows(node.query, clause, 'value', operands.length);
  requireShownDigits([...operands, ...values], context);
  for (const operand of operands) requirePaddedOperand(operand, clause.scope.statement);
  if (values.some((value) => clause.scope.statement.originOf(value) === 'unknown'))
    decline("the source may compare with each term of a subquery's UNION in that term's own type");
  if ((plan.kind === 'limit' ? plan.input : plan).kind === 'window' && outerColumnsOf(plan).length > 0)
    declineIfSource(context, "the source may move IN's test below a correlated subquery's window");
  if (operands.some(({ type }, i) => !('isYear' in type) && 'isYear' in values[i]!.type))
    declineIfSource(context, "the source may make a YEAR of what it seeks among a subquery's years");
  const isGrouped = nodesOf(plan).some((step) => step.kind === 'aggregate' && step.keys.length > 0);
  if (isGrouped && operands.some((operand, i) => isComparedOtherwise(operand, values[i]!, context)))
    decline("the source may keep a subquery's repeats, which are compared in another collation");
  const isAll = node.kind === 'quantified' && node.quantifier === 'all';
  if (node.kind === 'quantified' && operands.length > 1) decline('ANY or ALL of a row is not supported');
  const operator = node.kind === 'quantified' ? node.operator : '=';
  const isOrdering = operator !== '=' && operator !== '<>';
  const compared = and(
    operands.map((operand, i) => {
      if (!isOrdering) return compare(operator, operand, values[i]!, context);
      // MariaDB may forget that the subquery's extreme is unsigned.
      const value = isMysql(context) ? values[i]! : withinSignedRange([operand, values[i]!])[1]!;
      return compare(operator, comparedWithExtreme(operand, value, context), value, context);
    }),
  );
  const condition = isAll ? not(compared) : compared;
  const where = (test: Expr): Plan => filter(plan, conjunctsOf(test));
  return {
    negated: node.kind === 'quantified' ? isAll : node.negated,
    matches: where(condition),
    site,
    someUnknown() {
      if (operands.length > 1) return condition.nullable ? exists(where(isNull(condition)), clause) : not(TRUE);
      // Two tests that do not compare the sides need no nested loop.
      const [operand, value] = [operands[0]!, values[0]!];
      const someNull = (): Expr => {
        const found = exists(where(isNull(value)), clause);
        return isMysql(context) || fitsIn(operand, value.type) ? found : toCondition(noNullMet(INT, found));
      };
      return or([
        ...(operand.nullable ? [and([isNull(operand), exists(plan, clause)])] : []),
        ...(value.nullable ? [someNull()] : []),
      ]);
    },
  };
}

export function bindQuantified(node: InSubquery | Quantified, clause: Clause): Expr {
  const test = bindAnyTest(node, clause);
  const result = or([exists(test.matches, test.site), and([test.someUnknown(), UNKNOWN])]);
  return test.negated ? not(result) : result;
}

/** If the whole condition is a test on a subquery, joins that so as to drop the rows that fail, and gives what is left. */
export function bindAsSemiJoin(node: Expression, clause: Clause, negated = false): Expr | undefined {
  if (node.kind === 'unary' && node.operator === 'not') return bindAsSemiJoin(node.operand, clause, !negated);
  if (node.kind === 'exists') return bindExists(node.query, clause, negated ? 'anti' : 'semi');
  if (node.kind !== 'inSubquery' && node.kind !== 'quantified') return undefined;
  const test = bindAnyTest(node, clause);
  if (test.negated === negated) return exists(test.matches, test.site, 'semi');
  return and([exists(test.matches, test.site, 'anti'), not(test.someUnknown())]);
}
