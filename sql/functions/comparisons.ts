import { type Comparison, type Expr, isNullConstant, UNKNOWN } from '../expression.js';
import { unifyForComparison } from './common-type.js';
import { hasHiddenDigits, isExactNumber, requireSureDigits, stored } from './decimals.js';
import { and, or, predicate } from './logic.js';
import { binary, type Context, type SqlFunction } from './operation.js';

function operands(exprs: readonly Expr[]): Expr[] {
  exprs.forEach(requireSureDigits);
  return unifyForComparison(exprs);
}

export function compare(operator: Comparison | '<=>', left: Expr, right: Expr, context: Context): Expr {
  // MariaDB compares what two decimals show; MySQL compares all that they hold.
  const rounds = context.dialect.flavor === 'mariadb' && isExactNumber(left.type) && isExactNumber(right.type);
  const args = operands([left, right].map((side) => (rounds && hasHiddenDigits(side) ? stored(side) : side)));
  if (operator === '<=>') return predicate(operator, args, false);
  return args.some(isNullConstant) ? UNKNOWN : predicate(operator, args);
}

export function between(value: Expr, low: Expr, high: Expr): Expr {
  const [operand, ...bounds] = operands([value, low, high]) as [Expr, Expr, Expr];
  return and([predicate('>=', [operand, bounds[0]]), predicate('<=', [operand, bounds[1]])]);
}

export function inList(value: Expr, list: readonly Expr[], context: Context): Expr {
  if (list.length === 1) return compare('=', value, list[0]!, context);
  const [operand, ...items] = operands([value, ...list]) as [Expr, ...Expr[]];
  const isKnown = (item: Expr): boolean => item.kind === 'constant' && item.value !== null;
  const known = items.filter(isKnown);
  const tests = items.filter((item) => !isKnown(item)).map((item) => predicate('=', [operand, item]));
  return or(known.length > 0 ? [predicate('in', [operand, ...known]), ...tests] : tests);
}

/** The tests of `CASE value WHEN ...`, which compares as IN does. */
export function equalsEach(value: Expr, list: readonly Expr[]): Expr[] {
  const [operand, ...items] = operands([value, ...list]) as [Expr, ...Expr[]];
  return items.map((item) => predicate('=', [operand, item]));
}

export const comparisonFunctions: Record<string, SqlFunction> = Object.fromEntries(
  (['=', '<>', '<', '<=', '>', '>=', '<=>'] as const).map((operator) => [
    operator,
    binary((left, right, context) => compare(operator, left, right, context)),
  ]),
);
