/**
 * The source may move a condition on a derived table's columns into that table's query. There it sees each value as it
 * was before the table rounded or converted it: an average of 4.99996 passes `>= 5` outside, and fails it inside.
 */
import { decline } from '../../../sql/errors.js';
import { type Column, columnsOf, type Expr, isCall, someCall, usesSharedValue } from '../../../sql/expression.js';
import { commonValue } from '../../../sql/functions/agreement.js';
import { hasHiddenDigits } from '../../../sql/functions/decimals.js';
import { isTrue } from '../../../sql/functions/logic.js';
import { type DecimalType } from '../../../sql/types.js';
import { formOf, withOwnTypes } from '../../../sql/functions/union-columns.js';
import type { Subplan } from '../logical.js';
import type { Origin, Statement } from '../statement.js';
import type { Clause } from './clause.js';

const REASON = "whether a condition sees a derived table's value before it is stored depends on the source's plan";

/** Takes the values that the terms of a set operation, or a SELECT DISTINCT, put into one column. */
export function noteTerms(column: Expr, terms: readonly Expr[], statement: Statement): void {
  if (column.kind !== 'column' || statement.context.standalone) return;
  const { type } = column;
  const differs = (own: Expr): boolean => formOf(own.type) !== formOf(type);
  const typed = withOwnTypes(terms);
  // Beside a YEAR, 12 stands for 2012.
  const losesYear = !('isYear' in type) && typed.some((term) => 'isYear' in term.type);
  if (terms.some(hasHiddenDigits) || losesYear || (type.kind === 'string' && typed.some(differs)))
    statement.origins.set(column.id, 'unknown');
  else if (typed.some(differs)) statement.origins.set(column.id, 'spelled otherwise');
}

/** Adds a column for each of `values` that has lost digits on its way into `columns`. */
export function keepingUnrounded({ plan, columns }: Subplan, values: readonly Expr[], statement: Statement): Subplan {
  const isClosed = statement.context.standalone || (plan.kind === 'compute' ? plan.input : plan).kind === 'limit';
  const rounded = isClosed ? [] : columns.filter((_, i) => hasHiddenDigits(values[i]!));
  const kept = statement.name(
    plan,
    values.filter((_, i) => rounded.includes(columns[i]!)),
  );
  for (const [i, { id }] of rounded.entries()) {
    const { unsureHiddenDigits, ...type } = kept.columns[i]!.type as DecimalType;
    // An outer join may pad it later.
    statement.origins.set(id, { ...kept.columns[i]!, type, nullable: true });
  }
  return { plan: kept.plan, columns };
}

const isColumn = (origin: Origin | undefined): origin is Column => typeof origin === 'object';

/** What readers of these columns need besides them. */
export const unroundedOf = (exprs: readonly Expr[], statement: Statement): Column[] =>
  exprs.map((expr) => statement.originOf(expr)).filter(isColumn);

/** Both lists end in what `unroundedOf` gave. */
export function copyOrigins(from: readonly Expr[], to: readonly Column[], statement: Statement): void {
  for (const [i, expr] of from.entries()) {
    const origin = statement.originOf(expr);
    if (origin) statement.origins.set(to[i]!.id, isColumn(origin) ? to[from.indexOf(origin)]! : origin);
  }
}

/** Binds a condition so that it is served in the rows that pass it either way, or neither. */
export function whereverTested(bind: (resolve: Clause['resolve']) => Expr, clause: Clause): Expr {
  const condition = bind(clause.resolve);
  const originOf = (expr: Expr): Origin | undefined => clause.scope.statement.originOf(expr);
  const found = columnsOf(condition).map(originOf);
  if (!found.some(Boolean) || !isOfOneTable(condition, clause)) return condition;
  const test = isCall(condition, 'not') ? condition.args[0]! : condition;
  if (isCall(test, 'isNull')) return condition;
  const isSpelled = someCall(condition, ({ name, args }) => name.startsWith('spell') && args.some(originOf));
  if (found.includes('unknown') || (found.includes('spelled otherwise') && isSpelled)) decline(REASON);
  if (!found.some(isColumn)) return condition;
  const resolve: Clause['resolve'] = (reference) => {
    const value = clause.resolve(reference);
    return unroundedOf([value], clause.scope.statement)[0] ?? value;
  };
  return commonValue(condition, [bind(resolve)], isTrue, REASON);
}

/** No other condition can be moved. */
function isOfOneTable(condition: Expr, { scope }: Clause): boolean {
  const read = columnsOf(condition);
  return (
    !usesSharedValue(condition) &&
    (scope.from?.tables ?? []).some(({ columns }) => {
      const own = columnsOf(...columns.flatMap(({ value }) => (value instanceof Error ? [] : [value])));
      return read.every(({ id }) => own.some((column) => column.id === id));
    })
  );
}
