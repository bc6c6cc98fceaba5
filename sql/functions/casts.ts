import { isAscii } from 'node:buffer';
import { decline } from '../errors.js';
import { constant, type Expr, isNullConstant } from '../expression.js';
import type { CastTarget } from '../syntax/tree.js';
import { findCharset } from '../text/charset.js';
import {
  COERCIBILITY,
  DOUBLE,
  type DoubleType,
  heldScale,
  isTemporal,
  isTextual,
  type StringType,
  YEAR,
} from '../types.js';
import { FIRST_YEAR, fullYear, LAST_YEAR } from '../values/calendar.js';
import { addExact, type Exact, powerOfTen, rangeOf } from '../values/exact.js';
import { Text } from '../values/text.js';
import { toBigint } from './bits.js';
import { collationNamed, collationOf, converted } from './collations.js';
import { datetimeType, toDate, toTemporal } from './dates/conversions.js';
import { secondsAsTime, toTime } from './dates/to-time.js';
import { toDatetime, withDigits } from './dates/instants.js';
import { partFunctions } from './dates/parts.js';
import { castingDate } from './dates/zero-dates.js';
import { decimalType, requireSureDigits } from './decimals.js';
import { atBothBounds } from './last-digits.js';
import { type Context, declineIfSource, defineOperation, isMysql } from './operation.js';
import { opaqueText, withRoom } from './results.js';
import { declineOutside, integer, relabel, withoutNegativeZero } from './scaled-integers.js';
import { reserveBuilt } from './strings/characters.js';
import { leftmost } from './strings/slices.js';
import { toDecimal, toDouble } from './to-number.js';
import { toText } from './to-text.js';

export function defaultCollationOf(charset: string, { dialect }: Context): string {
  return findCharset(charset)?.defaultCollation(dialect) ?? decline(`the character set ${charset} is not supported`);
}

function toCollation(text: Expr, collation: string, coercibility: number): Expr {
  return converted(text, { ...(text.type as StringType), collation: collationNamed(collation).name, coercibility });
}

export function collate(expr: Expr, collation: string, context: Context): Expr {
  const text = toText(expr, context);
  if (collationOf(text.type).charset !== collationNamed(collation).charset)
    decline('COLLATE changes the character set');
  return toCollation(text, collation, COERCIBILITY.explicit);
}

const LARGEST_FLOAT = 3.4e38;

const clamp = defineOperation('clamp', {
  create: () => (value: Exact, most: Exact) => (value > most ? most : value < -most ? -most : value),
  range: ([value, most]) =>
    rangeOf(...[value!.min, value!.max].map((bound) => Math.max(-most!.max, Math.min(bound, most!.max)))),
  passes: ({ min, max }, { args }) => Math.max(-min, max) <= Number(args[1]!.value) / 2,
});

const toSingle = defineOperation('toSingle', {
  create: () => (value: number) =>
    Math.abs(value) < LARGEST_FLOAT ? Math.fround(value) : decline('a value is too large for FLOAT'),
});

const zeroPadded = defineOperation('zeroPadded', {
  create: () => {
    const result = new Text();
    return ({ bytes, start, end }: Text, length: number, mayCutCharacters: number) => {
      const kept = bytes.subarray(start, Math.min(start + length, end));
      if (mayCutCharacters && end - start > length && !isAscii(kept))
        decline('MariaDB may cut text to BINARY(n) by characters');
      reserveBuilt(result, length).bytes.fill(0, 0, length).set(kept);
      return result.view(result.bytes, 0, length);
    };
  },
});

function toBinary(text: Expr, length: number | null, context: Context): Expr {
  const bytes = toCollation(text, 'binary', COERCIBILITY.column);
  if (length === null) return bytes;
  const mayCutCharacters = !isMysql(context) && collationOf(text.type).charset.startsWith('utf8');
  return zeroPadded(
    { ...(bytes.type as StringType), length },
    bytes,
    integer(length),
    integer(Number(mayCutCharacters)),
  );
}

const yearOfNumber = defineOperation('yearOfNumber', {
  create: () => (value: Exact) => {
    if (value === 0) decline("whether the year 0000 is padded depends on the source's plan");
    if (value > 0 && value < 100) return fullYear(Number(value));
    return value >= FIRST_YEAR && value <= LAST_YEAR ? value : null;
  },
  mayBeNull: () => true,
  range: () => rangeOf(FIRST_YEAR, LAST_YEAR),
});

function toYear(expr: Expr, context: Context): Expr {
  const { zerofill, ...computedYear } = YEAR;
  if (expr.type.kind === 'integer') return yearOfNumber(computedYear, expr);
  if (!isTemporal(expr.type)) decline('a cast to YEAR of what is neither an integer nor a date');
  return yearOfNumber(computedYear, declineOutside(partFunctions.year!.bind([expr], context), FIRST_YEAR, LAST_YEAR));
}

const castDouble = (context: Context): DoubleType => (isMysql(context) ? { ...DOUBLE, isCast: true } : DOUBLE);

export function cast(expr: Expr, target: CastTarget, context: Context): Expr {
  switch (target.kind) {
    case 'signed':
    case 'unsigned':
      requireSureDigits(expr);
      return toBigint(expr, target.kind === 'unsigned');
    case 'decimal': {
      const type = decimalType(target.precision - target.scale, target.scale);
      if (isNullConstant(expr)) return constant(null, type);
      const value = atBothBounds(expr, (bound) => toDecimal(bound, target.scale, 'rounded'));
      return clamp(type, value, integer(addExact(powerOfTen(target.precision), -1)));
    }
    case 'double':
      return relabel(castDouble(context), toDouble(expr));
    case 'float':
      return toSingle({ ...castDouble(context), single: true, isComputed: true }, toDouble(expr));
    case 'date':
      return castingDate(expr, context, (value) => toDate(value, context));
    case 'year':
      return toYear(expr, context);
    case 'datetime': {
      const type = datetimeType(target.scale);
      return castingDate(expr, context, (value) =>
        relabel(type, toDatetime(toTemporal(value, context, type), target.scale, context)),
      );
    }
    case 'time': {
      const time = toTime(expr);
      const seconds = withDigits(time, heldScale(time.type), target.scale, context);
      return withoutNegativeZero(secondsAsTime(seconds, target.scale), time);
    }
    case 'char': {
      const collation = target.charset ? defaultCollationOf(target.charset, context) : context.collationConnection;
      const own = toText(withRoom(expr), context);
      if (collation === 'binary' && target.length !== null && !isTextual(expr.type) && isMysql(context))
        declineIfSource(context, 'MySQL may overwrite a number or time that is cast to BINARY(n)');
      if (collation === 'binary') return opaqueText(toBinary(own, target.length, context));
      const text = toCollation(own, collation, COERCIBILITY.column);
      const cut = target.length === null ? text : leftmost(text, target.length, context);
      return { ...cut, type: { ...(cut.type as StringType), comparesRounded: true } };
    }
  }
}

/** Unlike a cast, it may hand on its operand's own number where one is wanted, and leaves JSON as that. */
export function convertUsing(expr: Expr, charset: string, context: Context): Expr {
  const text = cast(expr, { kind: 'char', length: null, charset }, context);
  if ('nests' in expr.type) return { ...text, type: { ...(text.type as StringType), nests: 'maybe' } };
  return expr.type.kind === 'string' || expr.type.kind === 'integer' || context.standalone ? text : opaqueText(text);
}
