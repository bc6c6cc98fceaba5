import { columnsOf, type Expr } from '../../../sql/expression.js';
import { isTemporal } from '../../../sql/functions/conversions.js';
import type { ColumnSchema } from '../../../sql/schema.js';
import { operationNamed, signatureOf } from '../../../sql/functions/operation.js';
import type { Range } from '../../../sql/values/exact.js';
import type { TableVersion } from '../../../store/version.js';
import { factsOf } from '../../table-facts.js';
import type { Statement } from '../statement.js';

export interface ColumnStatistics {
  /** How many different values there could be before any filter. */
  readonly distinct: number;
  readonly range?: Range;
  readonly nullShare?: number;
  /** Whether it is a NOT NULL date or datetime column that may hold the zero date. This one is not an estimate. */
  readonly hasRequiredZeroDate?: boolean;
  /** For a table's column: shared by the columns of one scan, whose values can combine in only so many ways. */
  readonly origin?: { readonly rows: number };
}

const isRequiredDate = ({ type, nullable }: ColumnSchema): boolean => !nullable && type !== null && isTemporal(type);

export function statisticsOfTable(table: TableVersion): ColumnStatistics[] {
  const { rows, columns } = factsOf(table);
  const origin = { rows };
  return columns.map(({ range, nulls }, position) => ({
    distinct: Math.max(1, Math.min(rows, table.summaries[position]?.distinct ?? rows)),
    range,
    nullShare: Math.min(1, nulls / Math.max(rows, 1)),
    hasRequiredZeroDate: range?.min === 0 && isRequiredDate(table.schema.columns[position]!),
    origin,
  }));
}

export function statisticsOfExpression(expr: Expr, statement: Statement): ColumnStatistics {
  if (expr.kind === 'column') return statement.statisticsOf(expr.id);
  const distinct = columnsOf(expr).reduce((product, { id }) => product * statement.statisticsOf(id).distinct, 1);
  if (expr.kind !== 'call' || expr.args.length !== 1 || expr.name === 'not' || expr.name === 'isNull')
    return { distinct };
  const input = statisticsOfExpression(expr.args[0]!, statement).range;
  const range = input && operationNamed(expr.name).range?.([input], signatureOf(expr.name, expr.type, expr.args));
  return { distinct: range ? Math.min(distinct, range.max - range.min + 1) : distinct, range };
}
