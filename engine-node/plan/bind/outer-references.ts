/** What a subquery may read of its enclosing query besides columns: an alias, or an aggregate. */
import { decline } from '../../../sql/errors.js';
import type { Expr } from '../../../sql/expression.js';
import { requireReal } from '../../../sql/functions/dates/conversions.js';
import { hasHiddenDigits } from '../../../sql/functions/decimals.js';
import { withOneZero } from '../../../sql/functions/results.js';
import { partsOf } from '../../../sql/syntax/parts.js';
import type { ColumnReference, Expression, FunctionCall } from '../../../sql/syntax/tree.js';
import { isTemporal } from '../../../sql/types.js';
import { computing, readsManyRows } from './clause.js';
import { findInFrom, sameColumnName, type Scope } from './scope.js';

const PLAIN_AGGREGATES = ['count', 'sum', 'min', 'max'];

const readsOneRow = (node: Expression): boolean =>
  !partsOf(node).some((part) => part.kind === 'query' || (part.kind === 'call' && readsManyRows(part)));

/** A temporary table would round such a value, and the source's plan decides whether it passes through one. */
const mayBeRounded = (expr: Expr): boolean => hasHiddenDigits(expr) || 'decimals' in expr.type;

/** Undefined unless the name is an alias that the subquery's place can see, and no table's column. */
export function aliasInSubquery(outer: Scope, reference: ColumnReference): Expr | undefined {
  const { site, select, statement } = outer;
  if (!site?.aggregate || !select || reference.table !== null) return undefined;
  const [item, ...namesakes] = select.items
    .filter((each) => each.kind === 'expression')
    .filter(({ name }) => sameColumnName(name, reference.name));
  if (!item?.aliased || findInFrom(outer, reference)) return undefined;
  const refuse = (): never => decline(`a subquery may mean the alias ${reference.name} of an enclosing query`);
  if (namesakes.length > 0 || select.rollup || !readsOneRow(item.expression)) refuse();
  const expr = site.earlier ? (site.earlier.get(item) ?? refuse()) : site.resolve(reference);
  if (mayBeRounded(expr)) refuse();
  if (expr.kind !== 'call') return expr;
  const column = statement.newColumn(expr.type, expr.nullable);
  site.subqueries.push(computing(column, withOneZero(expr, statement.context)));
  return column;
}

/** An aggregate of nothing but the enclosing query's columns is that query's, where it may have aggregates. */
export function outerAggregate(call: FunctionCall, scope: Scope): Expr | undefined {
  const { outer } = scope;
  if (!outer?.site?.aggregate || call.over) return undefined;
  const columns = partsOf(call).filter((part) => part.kind === 'column');
  if (columns.length === 0 || columns.some((column) => findInFrom(scope, column))) return undefined;
  const refuse = (): never => decline('an aggregate belongs to an enclosing query');
  const isAlias = ({ table, name }: ColumnReference): boolean =>
    table === null && (scope.aliases ?? []).some((alias) => sameColumnName(alias, name));
  if (columns.some(isAlias)) return undefined;
  // MySQL gives NULL for such a subquery in the one group of no rows.
  const hasPlainGroups = outer.select && outer.select.groupBy.length > 0 && !outer.select.rollup;
  const isPlain = hasPlainGroups && PLAIN_AGGREGATES.includes(call.name) && call.args.every(readsOneRow);
  if (!isPlain || !columns.every((column) => findInFrom(outer, column))) refuse();
  const result = outer.site.aggregate(call);
  // MariaDB compares some text wrongly there.
  if (mayBeRounded(result) || result.type.kind === 'string') refuse();
  // MySQL takes a zero date for NULL there.
  return isTemporal(result.type) ? requireReal(result) : result;
}
