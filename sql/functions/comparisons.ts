import { type Comparison, constant, type Expr, isNullConstant, UNKNOWN } from '../expression.js';
import { addExact, divideExact, type Exact, remainderExact } from '../values/exact.js';
import { unifyForComparison } from './common-type.js';
import { hasHiddenDigits, isExactNumber, requireSureDigits, stored } from './decimals.js';
import { and, or, predicate } from './logic.js';
import { binary, type Context, type SqlFunction } from './operation.js';

function operands(exprs: readonly Expr[]): Expr[] {
  exprs.forEach(requireSureDigits);
  return unifyForComparison(exprs);
}

export const MIRRORED: Record<Comparison, Comparison> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export const isComparison = (name: string): name is Comparison => Object.hasOwn(MIRRORED, name);

const exactValue = (expr: Expr | undefined): Exact | undefined =>
  expr?.kind === 'constant' && !(expr.value instanceof Uint8Array) ? (expr.value ?? undefined) : undefined;

/**
 * Compares operands that have one type. Where that took a multiplication, as in `cents * 100 < 12345`, the constant is
 * divided instead: a plain column can be filtered by its bounds, and no product outgrows a double.
 */
export function ordered(operator: Comparison, left: Expr, right: Expr): Expr {
  if (isNullConstant(left) || isNullConstant(right)) return UNKNOWN;
  if (left.kind === 'constant' && right.kind === 'call') return ordered(MIRRORED[operator], right, left);
  const [value, factor] = left.kind === 'call' && left.name === 'multiply' ? left.args : [];
  const [unit, bound] = [exactValue(factor), exactValue(right)];
  if (!value || unit === undefined || unit <= 0 || bound === undefined) return predicate(operator, [left, right]);
  const rest = remainderExact(bound, unit);
  if (rest === 0) return ordered(operator, value, constant(divideExact(bound, unit), value.type));
  if (operator === '=' || operator === '<>') return predicate(operator, [left, right]);
  const below = constant(addExact(divideExact(bound, unit), rest < 0 ? -1 : 0), value.type);
  return ordered(operator.startsWith('<') ? '<=' : '>', value, below);
}

export function compare(operator: Comparison | '<=>', left: Expr, right: Expr, context: Context): Expr {
  // MariaDB compares what two decimals show; MySQL compares all that they hold.
  const rounds = context.dialect.flavor === 'mariadb' && isExactNumber(left.type) && isExactNumber(right.type);
  const args = operands([left, right].map((side) => (rounds && hasHiddenDigits(side) ? stored(side) : side)));
  if (operator === '<=>') return predicate(operator, args, false);
  return ordered(operator, args[0]!, args[1]!);
}

export function between(value: Expr, low: Expr, high: Expr): Expr {
  const [operand, ...bounds] = operands([value, low, high]) as [Expr, Expr, Expr];
  return and([ordered('>=', operand, bounds[0]), ordered('<=', operand, bounds[1])]);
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
