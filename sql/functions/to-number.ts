/** Implicit conversions to numbers. */
import { decline } from '../errors.js';
import { constant, type Expr, isNullConstant } from '../expression.js';
import {
  BIGINT,
  DOUBLE,
  heldScale,
  INT,
  isExactNumber,
  isJson,
  isTextual,
  type StringType,
  UNSIGNED_BIGINT,
} from '../types.js';
import { dayOf, monthOf, SECONDS_PER_DAY, yearOf } from '../values/calendar.js';
import {
  addExact,
  divideExact,
  type Exact,
  exact,
  magnitude,
  multiplyExact,
  powerOfTen,
  rangeOf,
  remainderExact,
} from '../values/exact.js';
import {
  decimalPrefix,
  DOUBLE_DIGITS,
  doublePrefix,
  integerPrefix,
  roundToEven,
  scaledValue,
} from '../values/number-prefix.js';
import { readerFor } from '../values/read.js';
import { Text } from '../values/text.js';
import { decimalType, MAX_PRECISION, requireSureDigits, rescale, secondsType } from './decimals.js';
import { roundingDown } from './dates/cut-seconds.js';
import { jsonExactNumber, jsonNumber } from './json/scalars.js';
import { type Context, defineOperation, isMysql } from './operation.js';
import * as scaled from './scaled-integers.js';

export function requireOneKind({ type }: Expr): void {
  if ('mayBeDate' in type) decline('MySQL computes with a conditional as a DATE in some rows and a DATETIME in others');
}

const dateDigits = (date: number): number => yearOf(date) * 10_000 + monthOf(date) * 100 + dayOf(date);
const clockDigits = (seconds: number): number =>
  Math.trunc(seconds / 3600) * 10_000 + (Math.trunc(seconds / 60) % 60) * 100 + (seconds % 60);

const TEMPORAL_DIGITS: Record<string, number | undefined> = { date: 8, datetime: 14, time: 7 };

/** The number that a date or time looks like without its punctuation. */
const temporalDigits = defineOperation('temporalDigits', {
  create: ({ args }) => {
    const { type } = args[0]!;
    if (type.kind === 'date') return dateDigits;
    const unit = powerOfTen(heldScale(type));
    return (value: Exact) => {
      const seconds = Number(divideExact(value, unit));
      const date = type.kind === 'time' ? 0 : Math.floor(seconds / SECONDS_PER_DAY);
      const digits = dateDigits(date) * 1e6 + clockDigits(seconds - date * SECONDS_PER_DAY);
      return addExact(multiplyExact(digits, unit), remainderExact(value, unit));
    };
  },
  range: (_, { args: [arg] }) => {
    const most = 10 ** (TEMPORAL_DIGITS[arg!.type.kind]! + heldScale(arg!.type));
    return rangeOf(-most, most);
  },
});

/** The integer or decimal that a value stands for, or else the double or text that it must be read from. */
export function numericSource(expr: Expr): Expr {
  const { type } = expr;
  switch (type.kind) {
    case 'null':
      return constant(null, DOUBLE);
    case 'integer':
    case 'decimal': {
      const { zerofill, ...plain } = type;
      return zerofill
        ? scaled.relabel('isYear' in plain ? { ...INT, unsigned: true, declaredDigits: 4 } : plain, expr)
        : expr;
    }
    case 'bit':
      return scaled.relabel(UNSIGNED_BIGINT, expr);
    case 'enum':
      return scaled.relabel(type.isSet && type.labels.length > 63 ? UNSIGNED_BIGINT : BIGINT, expr);
    case 'double':
      return expr;
    case 'string':
      return numericText(expr, type);
    default: {
      const scale = heldScale(type);
      requireOneKind(expr);
      // MariaDB loses the sign of some computed times.
      const value = 'isComputed' in type ? scaled.declineOutside(expr, 0, Number.MAX_SAFE_INTEGER) : expr;
      return temporalDigits(scale === 0 ? BIGINT : secondsType(TEMPORAL_DIGITS[type.kind]!, scale), value);
    }
  }
}

function numericText(expr: Expr, { asNumber }: StringType): Expr {
  if (asNumber === undefined) return isJson(expr.type) ? jsonNumber(expr) : expr;
  const bytes = asNumber === 'bytes' && expr.kind === 'constant' ? (expr.value as Uint8Array) : undefined;
  if (!bytes?.length || bytes.length > 8) return decline('a string whose numeric value is not what it spells');
  return constant(exact(BigInt(`0x${Buffer.from(bytes).toString('hex')}`)), UNSIGNED_BIGINT);
}

const exactToDouble = defineOperation('exactToDouble', {
  neverDeclines: true,
  create: ({ args }) => {
    const scale = heldScale(args[0]!.type);
    const unit = Number(powerOfTen(scale));
    // One division of two exactly held numbers is correctly rounded, as reading the digits would be.
    return (value: Exact) =>
      typeof value === 'number' && scale <= 22 ? value / unit + 0 : Number(`${value}e-${scale}`);
  },
});
const textToDouble = defineOperation('textToDouble', { create: () => doublePrefix });

export function toDouble(expr: Expr): Expr {
  const source = numericSource(expr);
  if (source.type.kind === 'double') return source;
  requireSureDigits(source);
  if ('isRecomputed' in source.type) decline('MariaDB computes the quotients in GREATEST or LEAST again as doubles');
  if (source.type.kind === 'string') return textToDouble(DOUBLE, source);
  const isInDoubt = 'mayLoseSign' in source.type;
  return exactToDouble(DOUBLE, isInDoubt ? scaled.declineOutside(source, ...scaled.integerBounds(false)) : source);
}

/** An integer, decimal or double. */
export function toNumber(expr: Expr): Expr {
  const source = numericSource(expr);
  return isExactNumber(source.type) && !isTextual(expr.type) ? source : toDouble(source);
}

/** An operand of arithmetic. There, and only there, MariaDB takes an ENUM or a hexadecimal literal for an integer. */
export function toOperand(expr: Expr, context: Context): Expr {
  const { type } = expr;
  const isInteger = type.kind === 'enum' ? !isMysql(context) : type.kind === 'string' && type.asNumber === 'bytes';
  if (('showsNoDecimals' in type || 'comparesRounded' in type) && !isMysql(context))
    return scaled.relabel({ ...DOUBLE, decimals: 0 }, toDouble(expr));
  return isInteger ? numericSource(expr) : toNumber(expr);
}

const WIDEST_INTEGER = rangeOf(-(2 ** 63), 2 ** 63);
const textToInteger = defineOperation('textToInteger', { create: () => integerPrefix, range: () => WIDEST_INTEGER });
const doubleToInteger = defineOperation('doubleToInteger', {
  create: () => (value: number) => {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return roundToEven(value) + 0;
    return Math.abs(value) < magnitude(WIDEST_INTEGER) ? BigInt(value) : decline('a DOUBLE is too large for BIGINT');
  },
  range: () => WIDEST_INTEGER,
});

export function toInteger(expr: Expr): Expr {
  if (isNullConstant(expr)) return constant(null, BIGINT);
  const { type } = expr;
  if ((type.kind === 'datetime' || type.kind === 'time') && type.scale > 0)
    decline('a time with a fraction is used as an integer');
  const source = numericSource(expr);
  switch (source.type.kind) {
    case 'decimal':
      return scaled.shift(BIGINT, source.type.mayBeCut ? roundingDown(source) : source, -heldScale(source.type));
    case 'double':
      if (source.type.isCast) decline('a value cast to DOUBLE or FLOAT is used as an integer');
      if (source.type.spellsByBranch)
        decline('a conditional of a DOUBLE and another kind of number is used as an integer');
      return doubleToInteger(BIGINT, source);
    case 'string':
      return isJson(type) ? jsonInteger(expr) : textToInteger(BIGINT, source);
    default:
      return source;
  }
}

/** The servers round JSON numbers differently. */
const jsonInteger = (json: Expr): Expr =>
  scaled.withinDigits(scaled.relabel(BIGINT, toDecimal(json, 0, 'exactly')), 18);

const readDecimal = defineOperation('readDecimal', {
  create: ({ type }) => {
    const scale = heldScale(type);
    const readPlain = readerFor(decimalType(DOUBLE_DIGITS, scale));
    return (value: Text | number, exactly: number) => {
      const plain = typeof value === 'number' ? undefined : readPlain(value.bytes, value.start, value.end);
      if (plain !== undefined) return plain;
      const number = decimalPrefix(typeof value === 'number' ? String(value) : value.toString('latin1'));
      if (number.digits.length > MAX_PRECISION || (exactly && -number.exponent > scale)) {
        decline('a string or DOUBLE has too many digits to be used as an exact number');
      }
      return scaledValue(number, scale);
    };
  },
});

/** A double stands for the shortest digits that spell it. The result can be of any size. */
export function toDecimal(expr: Expr, scale: number, mode: 'rounded' | 'exactly'): Expr {
  const source = isJson(expr.type) ? jsonExactNumber(expr) : numericSource(expr);
  const type = decimalType(MAX_PRECISION - scale, scale);
  if (!isExactNumber(source.type)) return readDecimal(type, source, scaled.integer(Number(mode === 'exactly')));
  requireSureDigits(source);
  return rescale(source, type);
}
