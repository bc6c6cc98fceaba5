import { decline, MyriadError } from '../errors.js';
import {
  columnsOf,
  type Comparison,
  constant,
  type Expr,
  FALSE,
  identityOf,
  isNullConstant,
  literalText,
  TRUE,
  UNKNOWN,
} from '../expression.js';
import {
  DOUBLE,
  type EnumType,
  heldScale,
  INT,
  type IntegerType,
  isExactNumber,
  isTemporal,
  isTextual,
  isUnsigned,
} from '../types.js';
import { addExact, divideExact, type Exact, rangeOf, remainderExact } from '../values/exact.js';
import { labelOf } from '../values/labels.js';
import { commonValue } from './agreement.js';
import { collationOf } from './collations.js';
import { doubleTypeOf } from './common-type.js';
import { comparesQuotedExactly, unifyForComparison } from './compared-types.js';
import { asRangeOperands } from './dates/compared-constants.js';
import { beforeZone } from './dates/timestamps.js';
import { comingOutEven, hasHiddenDigits, requireSureDigits, stored } from './decimals.js';
import { atBothBounds } from './last-digits.js';
import { and, isNull, isTrue, not, or, predicate } from './logic.js';
import { binary, type Context, declineIfSource, defineOperation, isMysql, type SqlFunction } from './operation.js';
import { declineOutside, integerBounds } from './scaled-integers.js';
import { toText } from './to-text.js';

const notVanished = defineOperation('notVanished', {
  create: () => (quotient: Exact, dividend: Exact) =>
    quotient === 0 && dividend !== 0 ? decline('MariaDB may take a tiny quotient for less than 0') : quotient,
  range: ([quotient]) => quotient!,
  passes: ({ min }) => min >= 0,
});

/** MariaDB keeps the sign of a quotient whose digits are all 0. */
export const withSureSign = (expr: Expr, context: Context): Expr =>
  expr.kind === 'call' && expr.name === 'quotient' && expr.type.kind === 'decimal' && !isMysql(context)
    ? notVanished(expr.type, expr, expr.args[0]!)
    : expr;

function operands(exprs: readonly Expr[], context: Context): Expr[] {
  exprs.forEach(requireSureDigits);
  return unifyForComparison(
    exprs.map((expr) => withSureSign(expr, context)),
    context,
  );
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

/** Tests an ENUM for constant labels by its numbers. */
function amongLabels(operand: Expr, items: readonly Expr[]): Expr | undefined {
  const value = operand.kind === 'call' && operand.name === 'label' ? operand.args[0]! : undefined;
  const wanted = items.map((item) => (item.kind === 'constant' ? (item.value as Uint8Array) : undefined));
  if (!value || (value.type as EnumType).isSet || wanted.includes(undefined)) return undefined;
  const type = value.type as EnumType;
  const collation = collationOf(operand.type);
  const numbers = Array.from({ length: type.labels.length + 1 }, (_, number) => number).filter((number) => {
    const label = Buffer.from(labelOf(number, type));
    return wanted.some((text) => collation.compare(label, 0, label.length, text!, 0, text!.length) === 0);
  });
  const constants = (numbers.length > 0 ? numbers : [-1]).map((number) => constant(number, INT));
  return predicate(constants.length > 1 ? 'in' : '=', [value, ...constants]);
}

/** Doubles with a fixed number of decimals are equal when they are within half of the last. */
const roughOrder = defineOperation('roughOrder', {
  create: () => (a: number, b: number, margin: number) => (Math.abs(a - b) < margin ? 0 : Math.sign(a - b)),
  range: () => rangeOf(-1, 1),
});

/**
 * Compares operands that have one type. Where that took a multiplication, as in `cents * 100 < 12345`, the constant is
 * divided instead: a plain column can be filtered by its bounds, and no product outgrows a double.
 */
export function ordered(operator: Comparison, left: Expr, right: Expr): Expr {
  if (isNullConstant(left) || isNullConstant(right)) return UNKNOWN;
  const [a, b] = [exactValue(left), exactValue(right)];
  if (a !== undefined && b !== undefined) return operator.includes(a === b ? '=' : a < b ? '<' : '>') ? TRUE : FALSE;
  if (left.kind === 'constant' && right.kind === 'call') return ordered(MIRRORED[operator], right, left);
  const utc = left.kind === 'call' && b !== undefined ? beforeZone(left, b) : undefined;
  if (utc && left.kind === 'call') return ordered(operator, left.args[0]!, utc);
  const labelled = operator === '=' || operator === '<>' ? amongLabels(left, [right]) : undefined;
  if (labelled) return operator === '=' ? labelled : not(labelled);
  const [value, factor] = left.kind === 'call' && left.name === 'multiply' ? left.args : [];
  const unit = exactValue(factor);
  if (!value || unit === undefined || unit <= 0 || b === undefined) return predicate(operator, [left, right]);
  const rest = remainderExact(b, unit);
  if (rest === 0) return ordered(operator, value, constant(divideExact(b, unit), value.type));
  if (operator === '=' || operator === '<>') return predicate(operator, [left, right]);
  const below = constant(addExact(divideExact(b, unit), rest < 0 ? -1 : 0), value.type);
  const rounded = ordered(operator.startsWith('<') ? '<=' : '>', value, below);
  return rounded.kind === 'call' ? { ...rounded, type: { ...INT, hasRoundedBound: true } } : rounded;
}

/** MariaDB compares what a decimal shows, with a number and in later versions with a quoted one. MySQL takes all it holds. */
function asCompared(side: Expr, other: Expr, context: Context): Expr {
  if (isMysql(context) || !hasHiddenDigits(side)) return side;
  if (isExactNumber(other.type)) return stored(side);
  if (literalText(other) === undefined) return side;
  return stored(comparesQuotedExactly(context) ? side : comingOutEven(side));
}

const SHORT_SCALE = 6;
const mayBecomeFloat = (value: Expr, { kind, type }: Expr): boolean =>
  kind === 'column' &&
  'single' in type &&
  'decimals' in type &&
  value.kind === 'constant' &&
  value.value !== null &&
  (!isExactNumber(value.type) || heldScale(value.type) > SHORT_SCALE);

/** Doubles with fixed decimals are equal within half of the last one, except where a join looks one up. */
function comparedRoughly(
  operator: Comparison | '<=>',
  args: readonly Expr[],
  decimals: number,
  context: Context,
): Expr {
  const order = roughOrder(INT, ...args, constant(5 / Number(`1e${decimals + 1}`), DOUBLE));
  const test =
    operator === '<=>'
      ? or([predicate('<=>', [order, constant(0, INT)], false), and(args.map(isNull))])
      : predicate(operator, [order, constant(0, INT)]);
  const mayJoin = (operator === '=' || operator === '<=>') && args.every((arg) => columnsOf(arg).length > 0);
  if (!mayJoin || context.standalone) return test;
  const reason = "whether doubles that show the same digits are equal depends on the source's plan";
  return commonValue(test, [predicate(operator, args)], (each) => each, reason);
}

export function compare(operator: Comparison | '<=>', left: Expr, right: Expr, context: Context): Expr {
  const sides = [asCompared(left, right, context), asCompared(right, left, context)];
  const isRange = ['<', '<=', '>', '>='].includes(operator);
  const args = operands(isRange ? asRangeOperands(sides, context) : sides, context);
  const isFixed = args[0]!.type.kind === 'double' && [left, right].every(({ type }) => !isTextual(type));
  const decimals = isFixed ? doubleTypeOf([left, right]).decimals : undefined;
  if (
    isMysql(context) &&
    [
      [left, right],
      [right, left],
    ].some(([a, b]) => mayBecomeFloat(b!, a!))
  )
    declineIfSource(context, 'MySQL may convert a constant to the FLOAT(m,d) that it is compared with');
  if (decimals !== undefined) return comparedRoughly(operator, args, decimals, context);
  if (operator === '<=>') return predicate(operator, args, false);
  const [a, b] = args as [Expr, Expr];
  // A value between its bounds could be equal to what neither of them is.
  if (operator === '=' || operator === '<>') return ordered(operator, a, b);
  return atBothBounds(a, (first) => atBothBounds(b, (second) => ordered(operator, first, second)));
}

function requireDatesAlike(value: Expr, others: readonly Expr[], context: Context): void {
  if (isMysql(context) && isTemporal(value.type) && new Set(others.map(({ type }) => isExactNumber(type))).size > 1)
    declineIfSource(context, 'MySQL may compare a date as a number with several values of which one is a number');
}

export function between(value: Expr, low: Expr, high: Expr, context: Context): Expr {
  requireDatesAlike(value, [low, high], context);
  const isText = ({ type }: Expr): boolean => isTextual(type);
  if (
    isText(value) &&
    [low, high].some(isText) &&
    [low, high].some(({ type }) => isExactNumber(type) || type.kind === 'double')
  )
    declineIfSource(context, 'the source may search an index for text between a string and a number');
  const [operand, ...bounds] = operands(asRangeOperands([value, low, high], context), context) as [Expr, Expr, Expr];
  const tests = [ordered('>=', operand, bounds[0]), ordered('<=', operand, bounds[1])];
  if (identityOf(low) === identityOf(high) && ('decimals' in value.type || 'hasRoundedBound' in tests[0]!.type))
    declineIfSource(context, 'MySQL may round equal bounds as it does the operands of =');
  return and(tests);
}

/** Beside a string, strings compare as text, and beside an exact number, exact ones exactly, whatever else is listed. */
function byClass(value: Expr, list: readonly Expr[], context: Context): (readonly Expr[])[] {
  if (isMysql(context) && [value, ...list].some(({ type }) => type.kind === 'time' && type.scale > 0))
    declineIfSource(context, 'MySQL may compare a list of times by their spelling');
  requireDatesAlike(value, list, context);
  const exact = list.filter(({ type }) => isExactNumber(type));
  if (isExactNumber(value.type) && exact.length > 0 && list.some(({ type }) => type.kind === 'double'))
    return [exact, list.filter((item) => !exact.includes(item))];
  const texts = list.filter(({ type }) => isTextual(type));
  const others = list.filter(({ type }) => !isTextual(type));
  if (!isTextual(value.type) || texts.length === 0 || others.every(({ type }) => type.kind === 'null')) return [list];
  return others.every(({ type }) => isExactNumber(type) || type.kind === 'null')
    ? [texts, others]
    : decline('a string is compared with a list of mixed types');
}

/** For where the source takes -1 for the largest BIGINT UNSIGNED, once it stands beside numbers of another type. */
export function withinSignedRange(exprs: readonly Expr[]): readonly Expr[] {
  const mayWrap = ({ type }: Expr): boolean => isUnsigned(type) && (type as IntegerType).bits === 64;
  if (exprs.every(({ type }) => isUnsigned(type))) return exprs;
  return exprs.map((expr) => (mayWrap(expr) ? declineOutside(expr, 0, integerBounds(false)[1]) : expr));
}

/** A list of values that vary. */
function listed(exprs: readonly Expr[], context: Context): Expr[] {
  return operands(isMysql(context) ? withinSignedRange(exprs) : exprs, context);
}

function among([operand, ...items]: readonly Expr[]): Expr {
  const isKnown = (item: Expr): boolean => item.kind === 'constant' && item.value !== null;
  const known = items.filter(isKnown);
  const tests = items.filter((item) => !isKnown(item)).map((item) => predicate('=', [operand!, item]));
  return or(
    known.length > 0 ? [amongLabels(operand!, known) ?? predicate('in', [operand!, ...known]), ...tests] : tests,
  );
}

export function inList(value: Expr, list: readonly Expr[], context: Context): Expr {
  if (list.length === 1) return compare('=', value, list[0]!, context);
  const isNegative = (item: Expr): boolean => item.type.kind === 'integer' && (exactValue(item) ?? 0) < 0;
  const mayWrap =
    isMysql(context) &&
    !context.standalone &&
    list.some(isNegative) &&
    list.some(({ type }) => type.kind !== 'integer');
  const sought = mayWrap ? withinSignedRange([value, ...list])[0]! : value;
  return or(
    byClass(value, list, context).map((items) =>
      among((items.every(({ kind }) => kind === 'constant') ? operands : listed)([sought, ...items], context)),
    ),
  );
}

/** The tests of `CASE value WHEN ...`, which compares as IN does. */
export function equalsEach(value: Expr, list: readonly Expr[], context: Context): Expr[] {
  // CASE takes JSON for its text, on which SQLAlchemy relies.
  if ('isJson' in value.type && list.every((item) => literalText(item) !== undefined))
    return equalsEach(toText(value, context), list, context);
  const isOdd = ({ type }: Expr): boolean => 'isYear' in type || 'isJson' in type;
  if (byClass(value, list, context).length > 1 || isOdd(value)) decline('CASE compares values of mixed types');
  const [operand, ...items] = listed([value, ...list], context) as [Expr, ...Expr[]];
  return items.map((item) => ordered('=', operand, item));
}

/** Rows compare by their first items that differ. */
export function compareRows(
  operator: Comparison | '<=>',
  left: readonly Expr[],
  right: readonly Expr[],
  context: Context,
): Expr {
  if (left.length !== right.length)
    throw new MyriadError('operandColumns', `Operand should contain ${left.length} column(s)`);
  if ([...left, ...right].some(({ type }) => 'isYear' in type || type.kind === 'time'))
    decline('a row with a YEAR or TIME is compared');
  const each = (test: Comparison | '<=>'): Expr[] => left.map((item, i) => compare(test, item, right[i]!, context));
  if (operator === '=' || operator === '<=>') return and(each(operator));
  if (operator === '<>') return or(each(operator));
  const [differs, equal] = [each(operator.startsWith('<') ? '<' : '>'), each('=')];
  // The first NULL ends the comparison as unknown.
  const decided = equal.slice(0, -1).flatMap((test, i) => [not(isTrue(test)), differs[i]!]);
  return {
    kind: 'call',
    name: 'case',
    args: [...decided, each(operator).at(-1)!],
    type: INT,
    nullable: equal.some(({ nullable }) => nullable),
  };
}

export const comparisonFunctions: Record<string, SqlFunction> = Object.fromEntries(
  (['=', '<>', '<', '<=', '>', '>=', '<=>'] as const).map((operator) => [
    operator,
    binary((left, right, context) => compare(operator, left, right, context)),
  ]),
);
