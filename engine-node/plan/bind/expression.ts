import { decline, MyriadError } from '../../../sql/errors.js';
import type { Expr } from '../../../sql/expression.js';
import { negate } from '../../../sql/functions/arithmetic.js';
import { cast, collate } from '../../../sql/functions/casts.js';
import { between, equalsEach, inList } from '../../../sql/functions/comparisons.js';
import { caseWhen, NULL } from '../../../sql/functions/conditionals.js';
import { addInterval, extract } from '../../../sql/functions/dates.js';
import { and, isNull, isTrue, not, or } from '../../../sql/functions/logic.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { like } from '../../../sql/functions/strings.js';
import type { Expression, Is } from '../../../sql/syntax/tree.js';
import { type Clause, readsManyRows } from './clause.js';
import { bindLiteral } from './literal.js';
import { bindExists, bindQuantified, bindScalarSubquery } from './subquery.js';

/** BETWEEN, COALESCE and aliases repeat their operands, so that nesting can double a size at each level. */
const MOST_PARTS = 200_000;
const sizes = new WeakMap<Expr, number>();

function sizeOf(expr: Expr): number {
  if (expr.kind !== 'call') return 1;
  let size = sizes.get(expr);
  if (size === undefined) sizes.set(expr, (size = expr.args.reduce((sum, arg) => sum + sizeOf(arg), 1)));
  return size;
}

export function bindExpression(node: Expression, clause: Clause): Expr {
  const expr = bindNode(node, clause);
  return sizeOf(expr) > MOST_PARTS ? decline(`an expression has more than ${MOST_PARTS} parts`) : expr;
}

function bindNode(node: Expression, clause: Clause): Expr {
  const { context } = clause.scope.statement;
  const bind = (child: Expression): Expr => bindExpression(child, clause);
  const negatedIf = (negated: boolean, condition: Expr): Expr => (negated ? not(condition) : condition);
  switch (node.kind) {
    case 'column':
      return clause.resolve(node);
    case 'number':
    case 'string':
    case 'bytes':
    case 'temporal':
    case 'boolean':
    case 'null':
      return bindLiteral(node, context);
    case 'unary':
      if (node.operator === '~') decline('~ is not supported');
      return (node.operator === '-' ? negate : not)(bind(node.operand));
    case 'binary':
      return callFunction(node.operator, [bind(node.left), bind(node.right)], context);
    case 'logical':
      return (node.operator === 'and' ? and : or)(node.operands.map(bind));
    case 'is':
      return negatedIf(node.negated, bindIs(node, bind(node.operand), clause));
    case 'like': {
      const escape = node.escape ? bind(node.escape) : undefined;
      return negatedIf(node.negated, like(bind(node.operand), bind(node.pattern), escape, context));
    }
    case 'between':
      return negatedIf(node.negated, between(bind(node.operand), bind(node.low), bind(node.high)));
    case 'inList':
      return negatedIf(node.negated, inList(bind(node.operand), node.list.map(bind), context));
    case 'inSubquery':
    case 'quantified':
      return bindQuantified(node, clause);
    case 'exists':
      return bindExists(node.query, clause);
    case 'subquery':
      return bindScalarSubquery(node.query, clause);
    case 'row':
      return decline('row values are supported only before IN (SELECT ...)');
    case 'case': {
      const tests = node.branches.map(({ when }) => bind(when));
      const results = [
        ...node.branches.map(({ result }) => bind(result)),
        node.otherwise ? bind(node.otherwise) : NULL,
      ];
      return caseWhen(node.operand ? equalsEach(bind(node.operand), tests) : tests, results, context);
    }
    case 'cast':
      return cast(bind(node.operand), node.target, context);
    case 'convert':
      return cast(bind(node.operand), { kind: 'char', length: null, charset: node.charset }, context);
    case 'collate':
      return collate(bind(node.operand), node.collation, context);
    case 'extract':
      return extract(node.unit, bind(node.operand));
    case 'dateArithmetic':
      return addInterval(bind(node.date), bind(node.amount), node.unit, node.operator === '+' ? 1 : -1, context);
    case 'call':
      if (!readsManyRows(node)) return callFunction(node.name, node.args.map(bind), context);
      if (!clause.aggregate) throw new MyriadError('misplacedAggregate', 'Invalid use of group function');
      return clause.aggregate(node);
  }
}

function bindIs({ value }: Is, operand: Expr, { scope: { statement } }: Clause): Expr {
  if (value !== null) return isTrue(value ? operand : not(operand));
  // In some clauses the servers take the zero date of a NOT NULL column for NULL.
  if (operand.kind === 'column' && statement.statisticsOf(operand.id).hasRequiredZeroDate) {
    decline('IS NULL on a NOT NULL column that holds zero dates');
  }
  return isNull(operand);
}
