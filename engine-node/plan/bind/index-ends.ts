/**
 * If a block asks only for MIN and MAX, the source may read them from the ends of an index's ranges. It then makes each
 * bound fit the column, never tests the condition itself, and takes an ENUM in the order of its labels' places.
 */
import { decline } from '../../../sql/errors.js';
import { type Call, type Column, columnsOf, type Expr, someCall } from '../../../sql/expression.js';
import { isComparison } from '../../../sql/functions/comparisons.js';
import { isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { isExactNumber, isTemporal } from '../../../sql/types.js';
import { yearOf } from '../../../sql/values/calendar.js';
import type { Exact } from '../../../sql/values/exact.js';
import { Moments } from '../../../sql/values/moments.js';
import type { Accumulation } from '../logical.js';
import type { Statement } from '../statement.js';

const TIMESTAMP_YEARS = { first: 1971, last: 2037 };

function fits(bound: Expr, { id, type }: Column, statement: Statement): boolean {
  if (bound.kind !== 'constant' || bound.value === null) return true;
  const value = bound.value as Exact;
  if ('isTimestamp' in type) {
    const year = yearOf(new Moments(type).dateOf(value));
    return year >= TIMESTAMP_YEARS.first && year <= TIMESTAMP_YEARS.last;
  }
  const { range } = statement.statisticsOf(id);
  // Every column of numbers can hold 0, and all between that and its values.
  return isTemporal(type) || (range !== undefined && value >= Math.min(range.min, 0) && value <= range.max);
}

/** Conversions that a comparison adds, so that the source still sees a bare column. */
const CONVERSIONS = ['multiply', 'exactToDouble', 'textToDouble', 'shortDouble', 'relabel', 'inZone'];
const isBare = (side: Expr, column: Column): boolean =>
  side.kind === 'call'
    ? CONVERSIONS.includes(side.name) && isBare(side.args[0]!, column)
    : side.kind === 'column' && side.id === column.id;

function isInDoubt(test: Call, column: Column, statement: Statement): boolean {
  const side =
    isComparison(test.name) || ['<=>', 'in'].includes(test.name)
      ? test.args.find((arg) => isBare(arg, column))
      : undefined;
  const bound = test.args.find((arg) => arg !== side);
  if (!side || !bound || columnsOf(bound).length > 0) return false;
  const isPlain = isColumnInAnyZone(side) && (isExactNumber(column.type) || isTemporal(column.type));
  return !isPlain || 'hasRoundedBound' in test.type || !fits(bound, column, statement);
}

export function requireSureExtremes(
  conditions: readonly Expr[],
  calls: readonly Accumulation[],
  statement: Statement,
): void {
  const extremes = calls.filter(({ accumulator, args }) => accumulator !== 'count' || args.length > 0);
  if (extremes.some(({ accumulator }) => !['min', 'max'].includes(accumulator))) return;
  const indexed = columnsOf(...extremes.flatMap(({ args }) => args)).filter(({ id }) =>
    statement.indexedColumns.has(id),
  );
  const isLabel = (arg: Expr): boolean =>
    arg.kind === 'call' && arg.name === 'label' && indexed.some((column) => isBare(arg.args[0]!, column));
  if (extremes.some(({ args }) => isLabel(args[0]!)))
    decline('MIN or MAX of an indexed ENUM or SET may go by the order of the index');
  if (
    extremes.length === calls.length &&
    conditions.some((condition) =>
      someCall(condition, (test) => indexed.some((column) => isInDoubt(test, column, statement))),
    )
  )
    decline('the source may change a bound of MIN or MAX when it looks it up');
}
