/** The one type that the results of a conditional, or the terms of a set operation, are brought to. */
import { decline } from '../errors.js';
import { constant, type Expr, isNullConstant, isPrintableAsciiLiteral } from '../expression.js';
import {
  COERCIBILITY,
  coercibilityOf,
  DOUBLE,
  type DoubleType,
  heldScale,
  INT,
  type IntegerType,
  isDateOrTime,
  isExactNumber,
  isJson,
  isTemporal,
  type SqlType,
  type StringType,
} from '../types.js';
import { unifyCollations } from './collations.js';
import { datetimeType, requireReal, requireRealOrZero, timeType, widened } from './dates/conversions.js';
import { decimalType, fewestDigits, rescale, shownScale, wholeDigits, withFewestDigits } from './decimals.js';
import { withinDeclaredDigits } from './declared-digits.js';
import { type Context, declineIfSource, isMysql } from './operation.js';
import { handedOn, withRoom } from './results.js';
import { relabel, shift } from './scaled-integers.js';
import { toDouble } from './to-number.js';
import { toText } from './to-text.js';

export const most = (exprs: readonly Expr[], of: (type: SqlType) => number): number =>
  exprs.reduce((largest, { type }) => Math.max(largest, of(type)), 0);

/** A bare NULL has no say in the type, and then takes it. */
export function aroundNulls(exprs: readonly Expr[], unify: (typed: Expr[]) => Expr[]): Expr[] {
  const typed = exprs.filter(({ type }) => type.kind !== 'null');
  if (typed.length === 0) return [...exprs];
  const unified = unify(typed);
  let next = 0;
  return exprs.map(({ type }) => (type.kind === 'null' ? constant(null, unified[0]!.type) : unified[next++]!));
}

/** Takes dates and datetimes, or only times. */
export function unifyTemporals(values: readonly Expr[]): Expr[] {
  if (values.every(({ type }) => type.kind === 'date')) return [...values];
  const scale = most(values, heldScale);
  return values.map((value) => {
    const digits = scale - heldScale(value.type);
    return value.type.kind !== 'time'
      ? widened(value, scale)
      : digits === 0
        ? value
        : shift(timeType(scale), value, digits);
  });
}

const MOST_FIXED_DECIMALS = 30;

/** A double computed from numbers that all show a fixed number of decimals shows the most of those, plus `more`. */
export function doubleTypeOf(numbers: readonly Expr[], more = 0): DoubleType {
  const decimals =
    more + most(numbers, (type) => (type.kind === 'double' ? (type.decimals ?? Infinity) : shownScale(type)));
  return decimals > MOST_FIXED_DECIMALS ? DOUBLE : { ...DOUBLE, decimals };
}

function commonDouble(exprs: readonly Expr[], context: Context): DoubleType {
  const type = { ...doubleTypeOf(exprs), ...(exprs.some((expr) => 'isCast' in expr.type) && { isCast: true }) };
  const others = exprs.filter((expr) => expr.type.kind !== 'double' || !expr.type.single);
  const isSmall = (expr: Expr): boolean =>
    expr.kind === 'constant' && expr.type.kind === 'integer' && Math.abs(Number(expr.value)) < 2 ** 24;
  if (others.every((expr) => isMysql(context) && isSmall(expr))) return { ...type, single: true, isComputed: true };
  const widens = (expr: Expr): boolean => expr.type.kind !== 'integer' || expr.type.bits === 32;
  return others.length === exprs.length || others.some(widens)
    ? type
    : decline('a conditional mixes FLOAT with integers');
}

function commonInteger(types: readonly IntegerType[], context: Context): IntegerType | undefined {
  const mixed = types.some(({ unsigned }) => unsigned !== types[0]!.unsigned);
  if (mixed && (!isMysql(context) || types.some(({ unsigned, bits }) => unsigned && bits === 64))) return undefined;
  const bits = mixed || types.some((type) => type.bits === 64) ? 64 : INT.bits;
  return { kind: 'integer', bits, unsigned: !mixed && types[0]!.unsigned };
}

function commonExact(exprs: readonly Expr[], context: Context): SqlType {
  const types = exprs.map(({ type }) => type);
  const integer = types.every((type) => type.kind === 'integer') ? commonInteger(types, context) : undefined;
  if (integer) return integer;
  const plain = decimalType(most(exprs, wholeDigits), most(exprs, shownScale), most(exprs, heldScale));
  const type = types.some((each) => 'mayBeCut' in each) ? { ...plain, mayBeCut: true } : plain;
  return withFewestDigits(type, (zeroToo) => {
    const counted = exprs.filter(
      (expr) => !isNullConstant(expr) && (zeroToo || expr.kind !== 'constant' || expr.value !== 0),
    );
    return Math.min(...counted.map((expr) => fewestDigits(expr.type, zeroToo)));
  });
}

function unifyStrings(exprs: readonly Expr[], context: Context): Expr[] {
  const json = exprs.filter(({ type }) => isJson(type));
  if (json.length > 0 && json.length < exprs.length) decline('a conditional mixes JSON with other types');
  if (exprs.some(({ type }) => type.kind === 'double'))
    decline('a conditional mixes strings with floating-point numbers');
  const isComputedNumber = (expr: Expr): boolean => isExactNumber(expr.type) && expr.kind !== 'constant';
  if (
    isMysql(context) &&
    exprs.some(isComputedNumber) &&
    exprs.some(({ kind, type }) => kind === 'constant' && isDateOrTime(type))
  )
    declineIfSource(context, "MySQL may write a conditional's number over its constant date");
  const hidesDate =
    isMysql(context) &&
    !context.standalone &&
    exprs.some((expr) => expr.type.kind === 'time' || isExactNumber(expr.type));
  if (exprs.some(({ type }) => type.kind !== 'string')) exprs.forEach(withRoom);
  // MySQL hands a date function the branch's own date, which need not be one that text could spell.
  const checked = (expr: Expr): Expr =>
    isTemporal(expr.type) && isMysql(context) && !context.standalone ? requireRealOrZero(expr) : expr;
  const strings = unifyCollations(exprs.map((expr) => toText(checked(expr), context)));
  const first = strings[0]!.type as StringType;
  const hasLetters = (expr: Expr): boolean =>
    expr.type.kind === 'string' && expr.type.collation !== 'binary' && !isPrintableAsciiLiteral(expr);
  if (first.collation === 'binary' && exprs.some(hasLetters))
    declineIfSource(context, 'the source may leave text unconverted in a conditional that is binary');
  const spellsItself = ({ type }: Expr): boolean => (type.kind === 'string' ? !type.asNumber : type.kind === 'integer');
  const nesting = exprs.map(({ type }) => (type as StringType).nests);
  const type: StringType = {
    ...first,
    ...(json.length > 0 && { isJson: true }),
    ...(nesting.some(Boolean) && { nests: nesting.every((each) => each === 'surely') ? 'surely' : 'maybe' }),
    ...(!exprs.every(spellsItself) && { asNumber: 'unknown' }),
    ...(hidesDate && { hidesDate }),
    length: most(strings, (each) => (each as StringType).length),
    coercibility: Math.min(coercibilityOf(first), COERCIBILITY.literal),
  };
  return strings.map((expr) => ({ ...expr, type }));
}

export function unifyResults(exprs: readonly Expr[], context: Context): Expr[] {
  return aroundNulls(exprs, (given) => {
    const typed = given.map((expr) => handedOn(expr, context));
    const all = (is: (type: SqlType) => boolean): boolean => typed.every(({ type }) => is(type));
    if (all(isTemporal) || all(({ kind }) => kind === 'time')) {
      const plain = (value: Expr): Expr =>
        'isTimestamp' in value.type && !all((type) => 'isTimestamp' in type)
          ? relabel(datetimeType(heldScale(value.type)), value)
          : value;
      // MySQL makes NULL of a zero TIMESTAMP here if the result is cast.
      const mayBeLost = isMysql(context) && context.sqlMode.includes('NO_ZERO') && !context.standalone;
      const checked = typed.map((value) => (mayBeLost && 'isTimestamp' in value.type ? requireReal(value) : value));
      const values = unifyTemporals(checked).map(plain);
      const { type } = values[0]!;
      const hasDate = typed.some((value) => value.type.kind === 'date' || 'mayBeDate' in value.type);
      const mayBeDate = type.kind === 'datetime' && hasDate && isMysql(context) && !context.standalone;
      const isUnchecked = typed.some((value) => 'isUnchecked' in value.type);
      const doubts = { ...(mayBeDate && { mayBeDate }), ...(isUnchecked && { isUnchecked }) };
      return mayBeDate || isUnchecked ? values.map((value) => relabel({ ...type, ...doubts }, value)) : values;
    }
    if (all(isDateOrTime)) decline('a conditional mixes dates with times');
    if (!all((type) => isExactNumber(type) || type.kind === 'double')) return unifyStrings(typed, context);
    if (!all(isExactNumber)) {
      const type = commonDouble(typed, context);
      return typed.map((expr) => relabel(type, toDouble(expr)));
    }
    if (
      typed.some(({ type }) => 'isYear' in type) &&
      typed.some(({ type }) => type.kind === 'integer' && type.bits === 8)
    )
      declineIfSource(context, 'MySQL clips a YEAR that is combined with a TINYINT');
    const type = all((each) => 'isYear' in each) ? typed[0]!.type : commonExact(typed, context);
    return typed.map((expr) =>
      type.kind === 'integer' ? relabel(type, expr) : rescale(withinDeclaredDigits(expr), type),
    );
  });
}
