import { decline } from '../errors.js';
import { columnsOf, constant, type Expr, isNullConstant } from '../expression.js';
import { BIGINT, DOUBLE, heldScale, isDateOrTime, type SqlType, UNSIGNED_BIGINT } from '../types.js';
import { powerOfTen, rangeOf } from '../values/exact.js';
import { roundToEven } from '../values/number-prefix.js';
import {
  decimalType,
  hasHiddenDigits,
  requireSureDigits,
  shownScale,
  wholeDigits,
  withFewestDigits,
} from './decimals.js';
import { atBothBounds } from './last-digits.js';
import { constantInteger, type Context, defineOperation, isMysql, type SqlFunction, unary } from './operation.js';
import { declineOutside, integer, integerBounds, multiply, roundings, shift, withinDigits } from './scaled-integers.js';
import { toInteger, toOperand } from './to-number.js';

type Rounding = typeof roundings.nearest;

/** A quotient has at least one word of digits, so fewer than this many are right however many more it holds. */
export const SURE_DIGITS = 9;
const MOST_PLACES = 30;

/** The servers scale, round and scale back, with the errors that this brings. */
function defineDoubleRounding(name: string, toWhole: (value: number) => number) {
  const units = Array.from({ length: MOST_PLACES + 1 }, (_, exponent) => Number(`1e${exponent}`));
  const operation = defineOperation(name, {
    create: () => (value: number, places: number) => {
      const unit = units[Math.abs(places)]!;
      const result = places < 0 ? toWhole(value / unit) * unit : toWhole(value * unit) / unit;
      return Number.isFinite(result) ? result : places < 0 ? decline('a rounded DOUBLE overflows') : value;
    },
  });
  return (value: Expr, places: Expr, context: Context): Expr => {
    const isFixed = !isMysql(context) && places.kind === 'constant';
    const type: SqlType = isFixed ? { ...DOUBLE, decimals: Math.max(Number(places.value), 0) } : DOUBLE;
    if (places.kind !== 'constant' && 'decimals' in value.type)
      decline('rounding a DOUBLE(m,d) to a computed number of places');
    return atBothBounds(value, (bound) => operation(type, bound, declineOutside(places, -MOST_PLACES, MOST_PLACES)));
  };
}

export const roundDouble = defineDoubleRounding('roundDouble', roundToEven);

function operand(arg: Expr, context: Context): Expr {
  const isNumber = !isDateOrTime(arg.type) && arg.type.kind !== 'enum';
  return isNumber ? toOperand(arg, context) : decline('a date, time or ENUM is rounded');
}

const unitOfPlace = defineOperation('unitOfPlace', {
  create: () => (places: number, held: number) => powerOfTen(Math.max(0, held - places)),
  range: ([places, held]) => rangeOf(1, 10 ** Math.max(0, held!.max - places!.min)),
});

/** The result then shows the scale of the value itself, though it holds only the digits that were kept. */
function toVaryingPlaces(rounding: Rounding, value: Expr, places: Expr): Expr {
  const { type } = value;
  if (type.kind !== 'decimal' || hasHiddenDigits(value))
    decline('an integer or a quotient is rounded to a number of places that varies');
  const unit = unitOfPlace(BIGINT, declineOutside(places, -SURE_DIGITS, MOST_PLACES), integer(type.scale));
  const result = withFewestDigits(decimalType(wholeDigits(type), type.scale), () => 0);
  const rounded = multiply(result, rounding.toUnits(value, unit), unit);
  return withinDigits(rounded, type.precision);
}

function toPlaces(rounding: Rounding, ofDouble: typeof roundDouble) {
  return ([arg, placesArg = integer(0)]: readonly Expr[], context: Context): Expr => {
    const value = operand(arg!, context);
    const { type } = value;
    if (type.kind === 'double') return ofDouble(value, toInteger(placesArg), context);
    if (isNullConstant(placesArg)) return constant(null, type);
    if (columnsOf(placesArg).length > 0) return toVaryingPlaces(rounding, value, toInteger(placesArg));
    const places = constantInteger(toInteger(placesArg), 'the number of places to round to');
    if (Math.abs(places) > (places < 0 ? 18 : MOST_PLACES)) decline('rounding to very many places');
    if (type.kind === 'integer') {
      if (places >= 0) return value;
      const rounded = shift(type.unsigned ? UNSIGNED_BIGINT : BIGINT, rounding(BIGINT, value, -places), -places);
      return declineOutside(rounded, ...integerBounds(type.unsigned));
    }
    if (places >= SURE_DIGITS) requireSureDigits(value);
    const kept = isMysql(context) ? Math.min(places, shownScale(type)) : places;
    const result = decimalType(wholeDigits(type) + Number(rounding === roundings.nearest), Math.max(kept, 0));
    const dropped = heldScale(type) - kept;
    if (dropped <= 0) return shift(result, value, -dropped);
    const rounded = shift(result, rounding(result, value, dropped), Math.max(-kept, 0));
    // MariaDB makes no room for the carry of a whole number, which a temporary table then clips.
    return shownScale(type) === 0 && kept < 0 && !isMysql(context) ? withinDigits(rounded, wholeDigits(type)) : rounded;
  };
}

function toWhole(name: 'floor' | 'ceil', rounding: Rounding): SqlFunction {
  const ofDouble = defineDoubleRounding(name, Math[name]);
  return unary((arg, context) => {
    const value = operand(arg, context);
    if (value.type.kind === 'integer') return value;
    if (value.type.kind === 'double') return ofDouble(value, integer(0), context);
    requireSureDigits(value);
    const whole = wholeDigits(value.type) + 1;
    return rounding(whole < 18 ? BIGINT : decimalType(whole, 0), value, heldScale(value.type));
  });
}

const ceiling = toWhole('ceil', roundings.up);

export const roundingFunctions: Record<string, SqlFunction> = {
  round: { arity: [1, 2], bind: toPlaces(roundings.nearest, roundDouble) },
  truncate: { arity: [2, 2], bind: toPlaces(roundings.towardZero, defineDoubleRounding('truncateDouble', Math.trunc)) },
  floor: toWhole('floor', roundings.down),
  ceil: ceiling,
  ceiling,
};
