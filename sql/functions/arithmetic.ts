import { decline, MyriadError } from '../errors.js';
import { constant, type Expr, someCall } from '../expression.js';
import {
  BIGINT,
  type DecimalType,
  heldScale,
  isDateOrTime,
  isUnsigned,
  type SqlType,
  UNSIGNED_BIGINT,
} from '../types.js';
import { type Exact, powerOfTen } from '../values/exact.js';
import { doubleTypeOf } from './common-type.js';
import { withSureSign } from './comparisons.js';
import {
  decimalType,
  fewestDigits,
  isOfSeconds,
  keepingSeconds,
  MAX_PRECISION,
  quotientDigits,
  requireSureDigits,
  rescale,
  shownScale,
  wholeDigits,
  withFewestDigits,
  withFullScale,
} from './decimals.js';
import { withinDeclaredDigits } from './declared-digits.js';
import { withinRoomOf } from './fixed-doubles.js';
import { binary, type Context, declineIfSource, defineOperation, isMysql, type SqlFunction } from './operation.js';
import * as scaled from './scaled-integers.js';
import { toDecimal, toDouble, toOperand } from './to-number.js';
import { isSizedByConstants } from './to-text.js';

/** The source computes in nine words of nine digits. With this many digits, a result never has to drop any. */
function safeDigits(...scales: number[]): number {
  const fractionWords = scales.reduce((sum, scale) => sum + Math.ceil(scale / 9), 0);
  return Math.min(MAX_PRECISION, 9 * Math.max(0, 7 - fractionWords) + scales.reduce((sum, scale) => sum + scale));
}

const cappedScale = (scale: number, context: Context): number => Math.min(scale, isMysql(context) ? 30 : 38);

/** Enough for the operands of DIV that are doubles or strings of ordinary size. */
const DIV_SCALE = 20;
const LARGEST_INT = 2 ** 31 - 1;

export function doubleOverflow(): never {
  throw new MyriadError('outOfRange', 'DOUBLE value is out of range');
}

function defineDouble(name: string, compute: (a: number, b: number) => number, divides = false) {
  const operation = defineOperation(name, {
    neverDeclines: true,
    create: () => (a: number, b: number) => {
      if (divides && b === 0) return null;
      const result = compute(a, b);
      if (!Number.isFinite(result)) doubleOverflow();
      return result;
    },
    mayBeNull: (signature) => divides && scaled.mayDivideByZero(signature),
  });
  return (a: Expr, b: Expr, context: Context): Expr => {
    const isQuotient = name === 'divideDouble';
    const result = operation(
      doubleTypeOf([a, b], isQuotient ? context.divPrecisionIncrement : 0),
      toDouble(a),
      toDouble(b),
    );
    return isQuotient ? withinRoomOf(a, result, context) : result;
  };
}

const doubles = {
  add: defineDouble('addDouble', (a, b) => a + b),
  subtract: defineDouble('subtractDouble', (a, b) => a - b),
  multiply: defineDouble('multiplyDouble', (a, b) => a * b),
  divide: defineDouble('divideDouble', (a, b) => a / b, true),
  remainder: defineDouble('remainderDouble', (a, b) => a % b, true),
};

type Rule = (a: Expr, b: Expr, context: Context) => Expr;

const notBelowZero = defineOperation('notBelowZero', {
  create: () => (value: Exact) => (value < 0 ? decline('MySQL may fail an unsigned DECIMAL below 0') : value),
  range: ([value]) => value!,
  passes: ({ min }) => min >= 0,
});

/** Only a difference can be negative, and the others stay in the form that later steps recognize. */
function asUnsigned(result: Expr, type: DecimalType): Expr {
  const value = { ...result, type: { ...type, unsigned: true } } as const;
  return someCall(result, ({ name }) => name === 'subtract') ? notBelowZero(value.type, value) : value;
}

/** Picks the rule for the wider of the two operands' classes. */
function byClass(rules: { integer?: Rule; decimal: Rule; double: Rule }): Rule {
  return (left, right, context) => {
    const [a, b] = [toOperand(left, context), toOperand(right, context)];
    if (a.type.kind === 'double' || b.type.kind === 'double') return rules.double(a, b, context);
    if (a.type.kind === 'integer' && b.type.kind === 'integer' && rules.integer) return rules.integer(a, b, context);
    requireSureDigits(a);
    requireSureDigits(b);
    const result = rules.decimal(a, b, context);
    const staysUnsigned =
      isMysql(context) && !context.standalone && [a, b].every(({ type }) => 'unsigned' in type && type.unsigned);
    return staysUnsigned && result.type.kind === 'decimal' ? asUnsigned(result, result.type) : result;
  };
}

const integerType = (...args: Expr[]): SqlType =>
  args.some(({ type }) => isUnsigned(type)) ? UNSIGNED_BIGINT : BIGINT;

function aligned(operation: typeof scaled.add): Rule {
  return (a, b) => {
    const most = (of: (type: SqlType) => number): number => Math.max(of(a.type), of(b.type));
    const plain = decimalType(most(wholeDigits) + 1, most(shownScale), most(heldScale));
    const type = withFewestDigits(plain, () => most((operand) => fewestDigits(operand, true)));
    return scaled.withinDigits(
      operation(keepingSeconds(type, [a, b]), rescale(a, plain), rescale(b, plain)),
      MAX_PRECISION,
    );
  };
}

const plus = byClass({
  integer: (a, b) => scaled.withinBigint(scaled.add(integerType(a, b), a, b)),
  decimal: aligned(scaled.add),
  double: doubles.add,
});

const minus = byClass({
  integer: (a, b, { sqlMode }) => {
    const type = sqlMode.includes('NO_UNSIGNED_SUBTRACTION') ? BIGINT : integerType(a, b);
    return scaled.withinBigint(scaled.subtract(type, a, b));
  },
  decimal: aligned(scaled.subtract),
  double: doubles.subtract,
});

const times = byClass({
  integer: (a, b) => scaled.withinBigint(scaled.multiply(integerType(a, b), a, b)),
  decimal: (a, b, context) => {
    const both = (of: (type: SqlType) => number): number => of(a.type) + of(b.type);
    const plain = decimalType(both(wholeDigits), cappedScale(both(shownScale), context), both(heldScale));
    const type = withFewestDigits(plain, (zeroToo) => both((operand) => fewestDigits(operand, zeroToo)));
    // A temporary table clips a product to the digits that the source reckons with.
    const mayBeClipped = [a, b].some((operand) => 'declaredDigits' in operand.type);
    const room = both((operand) => (operand.kind === 'integer' && operand.declaredDigits) || wholeDigits(operand));
    return scaled.withinDigits(
      scaled.multiply(keepingSeconds(type, [a, b]), a, b),
      Math.min(safeDigits(heldScale(a.type), heldScale(b.type)), mayBeClipped ? room + both(heldScale) : Infinity),
    );
  },
  double: doubles.multiply,
});

const notTiny = defineOperation('notTiny', {
  create: () => (value: Exact, unit: Exact) =>
    value !== 0 && value < unit && -value < unit
      ? decline('a temporary table may clip what is divided by a tiny quotient')
      : value,
  range: ([value]) => value!,
});

/** The source makes room for a quotient by the digits that its divisor shows. */
function visibleDivisor(divisor: Expr, { standalone }: Context): Expr {
  const hidden = heldScale(divisor.type) - shownScale(divisor.type);
  return hidden === 0 || standalone ? divisor : notTiny(divisor.type, divisor, scaled.integer(powerOfTen(hidden)));
}

export const divide = byClass({
  decimal: (a, b, context) => {
    const increment = context.divPrecisionIncrement;
    const held = quotientDigits(heldScale(a.type), heldScale(b.type), increment);
    const fewest = quotientDigits(fewestDigits(a.type, false), fewestDigits(b.type, false), increment);
    const plain = decimalType(
      wholeDigits(a.type) + shownScale(b.type),
      cappedScale(shownScale(a.type) + increment, context),
      held,
    );
    // Zero divided by anything is a bare 0.
    const sure = held > plain.scale ? withFewestDigits(plain, (zeroToo) => (zeroToo ? 0 : held)) : plain;
    const type = fewest < held || [a, b].some(isOfSeconds) ? { ...sure, unsureHiddenDigits: true } : sure;
    const padding = held + heldScale(b.type) - heldScale(a.type);
    const dividend = scaled.withinDigits(withinDeclaredDigits(a), Math.max(0, safeDigits(held) - padding));
    const result = scaled.quotient(type, scaled.shift(BIGINT, dividend, padding), visibleDivisor(b, context));
    // With no digit to spare beyond the shown ones, the source truncates where it would otherwise round.
    if (fewest < held && fewest <= plain.scale) requireSureDigits(result);
    return held > plain.scale ? result : withSureSign(result, context);
  },
  double: doubles.divide,
});

const modulo = byClass({
  integer: (a, b) => scaled.remainder(integerType(a), a, b),
  decimal: (a, b, context) => {
    const rest = aligned(scaled.remainder)(a, b, context);
    // A remainder of zero is a bare 0.
    const fewest = (zeroToo: boolean): number => (zeroToo ? 0 : fewestDigits(rest.type, false));
    const bare = scaled.relabel(withFewestDigits(rest.type as DecimalType, fewest), rest);
    return isMysql(context) ? bare : scaled.withoutNegativeZero(bare, a);
  },
  double: doubles.remainder,
});

const wholeQuotient: Rule = (a, b) => {
  const scale = decimalType(0, 0, Math.max(heldScale(a.type), heldScale(b.type)));
  return scaled.withinBigint(scaled.quotient(integerType(a, b), rescale(a, scale), rescale(b, scale)));
};

const anyDiv = byClass({
  decimal: wholeQuotient,
  double: (a, b) => {
    const [dividend, divisor] = [a, b].map((value) =>
      scaled.withinDigits(toDecimal(value, DIV_SCALE, 'exactly'), safeDigits(DIV_SCALE)),
    );
    return scaled.withinBigint(scaled.quotient(integerType(a, b), dividend!, divisor!));
  },
});

const notNegative = defineOperation('notNegative', {
  create: () => (value: Exact) =>
    value < 0 ? decline('DIV of a negative number and a fraction that may be unsigned') : value,
  range: ([value]) => value!,
  passes: ({ min }) => min >= 0,
});

/** A DECIMAL or DOUBLE can be unsigned too, which matters only to DIV. Our types do not say whether it is. */
function besideFraction(operand: Expr, other: Expr, context: Context): Expr {
  const mayBeUnsigned = other.kind !== 'constant' && (other.type.kind === 'decimal' || other.type.kind === 'double');
  if (!mayBeUnsigned || context.standalone) return operand;
  const number = toOperand(operand, context);
  return notNegative(number.type, number);
}

/** There, and only there, MariaDB takes a TIMESTAMP for unsigned. */
const div: Rule = (a, b, context) => {
  if (a.type.kind === 'double' && isSizedByConstants(a) && b.kind !== 'constant')
    declineIfSource(context, 'a temporary table may clip DIV of a constant DOUBLE');
  const quotient = anyDiv(besideFraction(a, b, context), besideFraction(b, a, context), context);
  // A temporary table makes no room for the digits that a tiny DOUBLE adds to a quotient.
  const mayGrow = toOperand(b, context).type.kind === 'double' && !context.standalone;
  const result = mayGrow ? scaled.declineOutside(quotient, -LARGEST_INT, LARGEST_INT) : quotient;
  const isUnsignedThere = !isMysql(context) && [a, b].some(({ type }) => 'isTimestamp' in type);
  return isUnsignedThere ? scaled.declineOutside(result, 0, scaled.integerBounds(false)[1]) : result;
};

const negateDouble = defineOperation('negateDouble', { create: () => (value: number) => -value });

export function negate(arg: Expr, context: Context): Expr {
  if (isDateOrTime(arg.type)) decline('a date or time is negated');
  const value = toOperand(arg, context);
  const { type } = value;
  if (type.kind === 'double') return negateDouble(doubleTypeOf([value]), value);
  if (type.kind === 'decimal') {
    const { unsigned, ...signed } = withFullScale(type);
    return scaled.subtract(signed, scaled.integer(0), value);
  }
  const result = scaled.subtract(BIGINT, scaled.integer(0), value);
  // A constant is negated into whichever type holds it, where a column overflows.
  if (result.kind === 'constant' && (result.value as bigint) < scaled.integerBounds(false)[0]) {
    declineIfSource(context, 'the source may not see that a large number which is negated never varies');
    return constant(result.value, decimalType(20, 0));
  }
  return scaled.withinBigint(result);
}

export const arithmeticFunctions: Record<string, SqlFunction> = {
  '+': binary(plus),
  '-': binary(minus),
  '*': binary(times),
  '/': binary(divide),
  '%': binary(modulo),
  div: binary(div),
};
