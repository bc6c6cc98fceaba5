/**
 * An outer join makes a merged table's columns NULL in the rows that it pads. A column such as `1 AS flag` or
 * `COALESCE(x, 0)` would not be NULL of itself, and in some places the source forgets to make it so.
 */
import { decline, MyriadError } from '../../../sql/errors.js';
import { type Call, type Column, columnsOf, type Expr, someCall } from '../../../sql/expression.js';
import { isComparison } from '../../../sql/functions/comparisons.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { isDateOrTime } from '../../../sql/types.js';
import type { Accumulation } from '../logical.js';
import type { Statement } from '../statement.js';

const FORGOTTEN = 'the source may not pad a value that an outer-joined table fills in';

const isFilled = (value: Expr): boolean =>
  columnsOf(value).length === 0 || someCall(value, ({ name }) => ['case', 'isNull', '<=>'].includes(name));

/** What stands for `value` above the join, given the column that it has been computed into. */
export function paddedValue(value: Expr, column: Column, { context, filledColumns }: Statement): Column | MyriadError {
  const result = { ...column, nullable: true };
  if (context.standalone || !isFilled(value)) return result;
  filledColumns.set(column.id, value);
  if (!isMysql(context)) return result;
  if (isDateOrTime(value.type))
    return new MyriadError('declined', 'MySQL may not pad a date that an outer-joined table fills in');
  return result.type.kind === 'string' ? { ...result, type: { ...result.type, hidesDate: true } } : result;
}

interface Uses {
  readonly conditions: readonly Expr[];
  readonly calls: readonly Accumulation[];
  /** What windows read, the orders of GROUP_CONCAT, and a HAVING without groups. */
  readonly others: readonly Expr[];
}

const readsFilled = (expr: Expr, { filledColumns }: Statement): boolean =>
  columnsOf(expr).some(({ id }) => filledColumns.has(id));

const readsConstant = (expr: Expr, { filledColumns }: Statement): boolean =>
  columnsOf(expr).some(({ id }) => filledColumns.has(id) && columnsOf(filledColumns.get(id)!).length === 0);

export function requireSurePadding({ conditions, calls, others }: Uses, statement: Statement): void {
  if (statement.filledColumns.size === 0) return;
  const joinsOnConstant = (test: Call): boolean =>
    isComparison(test.name) && columnsOf(test).length > 1 && readsConstant(test, statement);
  const extremes = calls.flatMap(({ accumulator, args }) => (['min', 'max'].includes(accumulator) ? args : []));
  const isHandedOn =
    !isMysql(statement.context) && [...extremes, ...others].some((expr) => readsFilled(expr, statement));
  if (isHandedOn || conditions.some((condition) => someCall(condition, joinsOnConstant))) decline(FORGOTTEN);
}

/** For what is compared with a subquery's values. */
export function requirePaddedOperand(operand: Expr, statement: Statement): void {
  if ((isMysql(statement.context) ? readsConstant : readsFilled)(operand, statement)) decline(FORGOTTEN);
}
