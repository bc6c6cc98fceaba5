import { decline } from '../errors.js';
import { constant, type Expr } from '../expression.js';
import { BIGINT, DOUBLE, heldScale } from '../types.js';
import { negate } from './arithmetic.js';
import { choose } from './conditionals.js';
import { toInteger, toNumber } from './conversions.js';
import { decimalType, requireSureDigits, shownScale, wholeDigits } from './decimals.js';
import { predicate } from './logic.js';
import { type Context, defineOperation, type SqlFunction, unary } from './operation.js';
import { relabel, roundings, shift } from './scaled-integers.js';

/** A quotient has at least one word of digits, so fewer than this many are right however many more it holds. */
const SURE_DIGITS = 9;

function toPlaces(rounding: typeof roundings.nearest) {
  return ([arg, placesArg]: readonly Expr[], context: Context): Expr => {
    const value = toNumber(arg!);
    const places = placesArg ? toInteger(placesArg) : constant(0, BIGINT);
    if (value.type.kind === 'double') decline('rounding a floating-point number to decimal places');
    if (places.kind !== 'constant' || typeof places.value !== 'number' || places.value < 0) {
      return decline('rounding to a negative or computed number of places');
    }
    if (value.type.kind === 'integer') return value;
    if (places.value >= SURE_DIGITS) requireSureDigits(value);
    const scale = context.dialect.flavor === 'mysql' ? Math.min(places.value, shownScale(value.type)) : places.value;
    const type = decimalType(wholeDigits(value.type) + 1, scale);
    const dropped = heldScale(value.type) - scale;
    return dropped > 0 ? rounding(type, value, dropped) : shift(type, value, -dropped);
  };
}

function toWhole(name: 'floor' | 'ceil', rounding: typeof roundings.nearest): SqlFunction {
  const ofDouble = defineOperation(name, { create: () => Math[name] });
  return unary((arg) => {
    const value = toNumber(arg);
    if (value.type.kind === 'integer') return value;
    if (value.type.kind === 'double') return ofDouble(DOUBLE, value);
    requireSureDigits(value);
    const whole = wholeDigits(value.type) + 1;
    return rounding(whole < 18 ? BIGINT : decimalType(whole, 0), value, heldScale(value.type));
  });
}

function abs(arg: Expr): Expr {
  const value = toNumber(arg);
  if (value.type.kind === 'integer' && value.type.unsigned) return value;
  const negated = negate(value);
  return choose([predicate('<', [value, constant(0, value.type)])], [negated, relabel(negated.type, value)]);
}

const ceiling = toWhole('ceil', roundings.up);

export const roundingFunctions: Record<string, SqlFunction> = {
  round: { arity: [1, 2], bind: toPlaces(roundings.nearest) },
  truncate: { arity: [2, 2], bind: toPlaces(roundings.towardZero) },
  floor: toWhole('floor', roundings.down),
  ceil: ceiling,
  ceiling,
  abs: unary(abs),
};
