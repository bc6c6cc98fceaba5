import { decline, MyriadError } from '../../../sql/errors.js';
import { columnsOf, type Expr } from '../../../sql/expression.js';
import { negate } from '../../../sql/functions/arithmetic.js';
import { cast, collate, convertUsing } from '../../../sql/functions/casts.js';
import { between, equalsEach, inList } from '../../../sql/functions/comparisons.js';
import { caseWhen, NULL } from '../../../sql/functions/conditionals.js';
import { addInterval } from '../../../sql/functions/dates/intervals.js';
import { extract } from '../../../sql/functions/dates/parts.js';
import { asClock, isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { and, isNull, isTrue, not, or } from '../../../sql/functions/logic.js';
import { declineIfSource } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { handedOn, heldInteger } from '../../../sql/functions/results.js';
import { like } from '../../../sql/functions/strings/like.js';
import { partsOf } from '../../../sql/syntax/parts.js';
import type { Expression, FunctionCall, Is } from '../../../sql/syntax/tree.js';
import { type Clause, readsManyRows } from './clause.js';
import { bindJsonCall, buildsJson } from './json-calls.js';
import { withoutJson } from './json-comparisons.js';
import { bindLiteral } from './literal.js';
import { outerAggregate } from './outer-references.js';
import { bindRowComparison, bindRowInList, comparesRows } from './row-comparisons.js';
import { bindExists, bindScalarSubquery, isRow } from './subquery.js';
import { withLook } from './lookalikes.js';
import { noteComparison } from './propagated-constants.js';
import { bindQuantified } from './quantified.js';

/** BETWEEN, COALESCE and aliases repeat their operands, so that nesting can double a size at each level. */
const MOST_PARTS = 200_000;
const sizes = new WeakMap<Expr, number>();

function sizeOf(expr: Expr): number {
  if (expr.kind !== 'call') return 1;
  let size = sizes.get(expr);
  if (size === undefined) sizes.set(expr, (size = expr.args.reduce((sum, arg) => sum + sizeOf(arg), 1)));
  return size;
}

/** `isRequired` says that it is a condition which every row must pass. */
export function bindExpression(node: Expression, clause: Clause, isRequired = false): Expr {
  const bound = bindNode(node, clause, isRequired);
  const isFolded = bound.kind === 'constant' && node.kind !== 'number';
  const expr = isFolded ? heldInteger(bound, clause.scope.statement.context) : bound;
  clause.planChoices?.note(node, expr);
  return sizeOf(expr) > MOST_PARTS ? decline(`an expression has more than ${MOST_PARTS} parts`) : expr;
}

function bindNode(node: Expression, clause: Clause, isRequired: boolean): Expr {
  const { statement } = clause.scope;
  const { context, storedColumns } = statement;
  const bind = (child: Expression): Expr => bindExpression(child, clause);
  const operands = (operator: string, nodes: readonly Expression[]): readonly Expr[] => {
    const test = { operator, nodes, values: nodes.map(bind) };
    noteComparison(test, clause);
    return withoutJson(test, statement);
  };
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
      if (node.operator === '~') return callFunction('~', [bind(node.operand)], context);
      return node.operator === '-' ? negate(bind(node.operand), context) : not(bind(node.operand));
    case 'binary':
      if (comparesRows(node)) return bindRowComparison(node, clause, isRequired);
      return callFunction(node.operator, operands(node.operator, [node.left, node.right]), context);
    case 'logical':
      return (node.operator === 'and' ? and : or)(node.operands.map(bind));
    case 'is':
      return negatedIf(node.negated, bindIs(node, bind(node.operand), clause));
    case 'like': {
      const escape = node.escape ? bind(node.escape) : undefined;
      return negatedIf(node.negated, like(bind(node.operand), bind(node.pattern), escape, context));
    }
    case 'between': {
      const [value, low, high] = operands('between', [node.operand, node.low, node.high]);
      return negatedIf(node.negated, between(value!, low!, high!, context));
    }
    case 'inList': {
      if (isRow(node.operand)) return negatedIf(node.negated, bindRowInList(node, clause, isRequired));
      const [value, ...list] = operands('in', [node.operand, ...node.list]);
      return negatedIf(node.negated, inList(value!, list, context));
    }
    case 'inSubquery':
    case 'quantified':
      return bindQuantified(node, clause);
    case 'exists':
      return bindExists(node.query, clause);
    case 'subquery':
      return handedOn(bindScalarSubquery(node.query, clause), context);
    case 'row':
      return decline('a row is used where it cannot be compared item by item');
    case 'case': {
      const tests = node.branches.map(({ when }) => bind(when));
      const results = [
        ...node.branches.map(({ result }) => bind(result)),
        node.otherwise ? bind(node.otherwise) : NULL,
      ];
      return caseWhen(node.operand ? equalsEach(bind(node.operand), tests, context) : tests, results, context);
    }
    case 'cast': {
      const value = bind(node.operand);
      const result = cast(value, node.target, context);
      return node.target.kind === 'char' ? result : withLook(result, node.target.kind, [value], statement);
    }
    case 'convert': {
      const value = bind(node.operand);
      return withLook(convertUsing(value, node.charset, context), node.kind, [value], statement);
    }
    case 'collate':
      return collate(bind(node.operand), node.collation, context);
    case 'extract': {
      const value = bind(node.operand);
      const isStored = isColumnInAnyZone(value) && columnsOf(value).every(({ id }) => storedColumns.has(id));
      return extract(node.unit, value, node.operand.kind === 'column' && isStored, context);
    }
    case 'dateArithmetic':
      return addInterval(bind(node.date), bind(node.amount), node.unit, node.operator === '+' ? 1 : -1, context);
    case 'call':
      if (node.name === 'isnull' && node.args.length === 1) return bindIs({ value: null }, bind(node.args[0]!), clause);
      if (buildsJson(node)) return bindJsonCall(node, node.args.map(bind), clause);
      if (!readsManyRows(node)) return bindPlainCall(node, node.args.map(bind), clause);
      return outerAggregate(node, clause.scope) ?? clause.aggregate?.(node) ?? misplacedAggregate();
  }
}

function misplacedAggregate(): never {
  throw new MyriadError('misplacedAggregate', 'Invalid use of group function');
}

function bindIs({ value }: Pick<Is, 'value'>, operand: Expr, { scope: { statement } }: Clause): Expr {
  if (value !== null) return isTrue(value ? operand : not(operand));
  // In some clauses the servers take the zero date of a NOT NULL column for NULL.
  if (operand.kind === 'column' && statement.statisticsOf(operand.id).hasRequiredZeroDate) {
    decline('IS NULL on a NOT NULL column that holds zero dates');
  }
  return isNull(asClock(operand));
}

/** The source takes these to be NULL for a NULL, and so makes an inner join of an outer one. */
const TAKEN_FOR_STRICT = new Set(['char', 'char using', 'elt', 'field', 'interval', 'make_set', 'quote']);

/** The source types a rounding by whether its places are written as a constant, not by whether they come to one. */
function hasFoldedPlaces({ name, args: [, written] }: FunctionCall, [, places]: readonly Expr[]): boolean {
  if (!['round', 'truncate'].includes(name) || !written || written.kind === 'column') return false;
  return columnsOf(places!).length === 0 && partsOf(written).some(({ kind }) => kind === 'column');
}

function bindPlainCall(call: FunctionCall, args: readonly Expr[], { scope: { statement }, filters }: Clause): Expr {
  const { name } = call;
  if (hasFoldedPlaces(call, args)) decline('the places of a rounding name a column that they do not depend on');
  if (filters && TAKEN_FOR_STRICT.has(name) && columnsOf(...args).some(({ id }) => statement.paddedColumns.has(id)))
    declineIfSource(statement.context, `a condition gives ${name.toUpperCase()} a column of an outer join`);
  const result = callFunction(name, args, statement.context);
  return name === 'timestampdiff' ? withLook(result, name, args.slice(1), statement) : result;
}
