/** Brings several expressions to one type: for comparing them, or for being the results of one conditional. */
import { decline } from '../errors.js';
import { columnsOf, constant, type Expr, isNullConstant } from '../expression.js';
import { DATE, type DatetimeType, heldScale, INT, type IntegerType, type SqlType, type StringType } from '../types.js';
import { unifyCollations } from './collations.js';
import { isTemporal, literalText, toDatetime, toDouble, toTemporal, toText } from './conversions.js';
import {
  decimalType,
  fewestDigits,
  isExactNumber,
  rescale,
  shownScale,
  wholeDigits,
  withFewestDigits,
} from './decimals.js';
import { numberLiteral } from './literals.js';
import type { Context } from './operation.js';
import { relabel } from './scaled-integers.js';

const most = (exprs: readonly Expr[], of: (type: SqlType) => number): number =>
  exprs.reduce((largest, { type }) => Math.max(largest, of(type)), 0);

/** A bare NULL has no say in the type, and then takes it. */
function aroundNulls(exprs: readonly Expr[], unify: (typed: Expr[]) => Expr[]): Expr[] {
  const typed = exprs.filter(({ type }) => type.kind !== 'null');
  if (typed.length === 0) return [...exprs];
  const unified = unify(typed);
  let next = 0;
  return exprs.map(({ type }) => (type.kind === 'null' ? constant(null, unified[0]!.type) : unified[next++]!));
}

function unifyTemporals(exprs: readonly Expr[]): Expr[] {
  const values = exprs.map(toTemporal);
  if (values.every(({ type }) => type.kind === DATE.kind)) return values;
  const type: DatetimeType = { kind: 'datetime', scale: most(values, heldScale) };
  return values.map((value) => toDatetime(value, type));
}

/** Up to 15 digits, comparing as doubles and comparing exactly agree, and the servers do one or the other. */
function quotedNumber(expr: Expr): Expr {
  const match = /^(-?)(\d+(?:\.\d+)?)$/.exec(literalText(expr) ?? '');
  if (!match || match[2]!.length > 15) return decline('a string is compared with a number');
  const { value, type } = numberLiteral(match[2]!);
  return constant(match[1] ? -(value as number) : value, type);
}

function unifyDoubles(exprs: readonly Expr[]): Expr[] {
  const isHuge = (expr: Expr): boolean =>
    expr.type.kind === 'double' &&
    expr.kind !== 'column' &&
    !(expr.kind === 'constant' && Math.abs(Number(expr.value)) < 2 ** 53);
  const isBigint = ({ kind, type }: Expr): boolean => kind === 'column' && type.kind === 'integer' && type.bits === 64;
  // Depending on the operator, the servers may turn such a value into an integer rather than the column into a double.
  if (exprs.some(isBigint) && exprs.some((expr) => isHuge(expr) && columnsOf(expr).length === 0))
    decline('a BIGINT is compared with a large double');
  return exprs.map(toDouble);
}

export function unifyForComparison(exprs: readonly Expr[]): Expr[] {
  return aroundNulls(exprs, (typed) => {
    if (typed.every(({ type }) => type.kind === 'string')) return unifyCollations(typed);
    if (typed.some(({ type }) => isTemporal(type))) return unifyTemporals(typed);
    if (typed.some(({ type }) => type.kind === 'double')) return unifyDoubles(typed);
    if (typed[0]!.type.kind === 'string' && typed.length > 2) decline('a string is compared with a number');
    const numbers = typed.map((expr) => (expr.type.kind === 'string' ? quotedNumber(expr) : expr));
    if (numbers.some((number, i) => number !== typed[i]) && most(typed, heldScale) > 15) {
      decline('a string is compared with a number');
    }
    const scale = most(numbers, heldScale);
    const type = decimalType(most(numbers, wholeDigits), 0, scale);
    return numbers.map((number) => (heldScale(number.type) === scale ? number : rescale(number, type)));
  });
}

function commonInteger(types: readonly IntegerType[]): IntegerType | undefined {
  const mixed = types.some(({ unsigned }) => unsigned !== types[0]!.unsigned);
  if (mixed && types.some(({ unsigned, bits }) => unsigned && bits === 64)) return undefined;
  const bits = mixed || types.some((type) => type.bits === 64) ? 64 : INT.bits;
  return { kind: 'integer', bits, unsigned: !mixed && types[0]!.unsigned };
}

function commonExact(exprs: readonly Expr[]): SqlType {
  const types = exprs.map(({ type }) => type);
  const integer = types.every((type) => type.kind === 'integer') ? commonInteger(types) : undefined;
  if (integer) return integer;
  const type = decimalType(most(exprs, wholeDigits), most(exprs, shownScale), most(exprs, heldScale));
  return withFewestDigits(type, (zeroToo) => {
    const counted = exprs.filter(
      (expr) => !isNullConstant(expr) && (zeroToo || expr.kind !== 'constant' || expr.value !== 0),
    );
    return Math.min(...counted.map((expr) => fewestDigits(expr.type, zeroToo)));
  });
}

export function unifyResults(exprs: readonly Expr[], context: Context): Expr[] {
  return aroundNulls(exprs, (typed) => {
    if (typed.some(({ type }) => type.kind === 'string')) {
      if (typed.some(({ type }) => !isExactNumber(type) && type.kind !== 'string' && type.kind !== 'date')) {
        decline('a conditional mixes strings with other types');
      }
      const strings = unifyCollations(typed.map((expr) => toText(expr, context)));
      const type = {
        ...(strings[0]!.type as StringType),
        length: most(strings, (each) => (each as StringType).length),
      };
      return strings.map((expr) => ({ ...expr, type }));
    }
    if (typed.every(({ type }) => isTemporal(type))) return unifyTemporals(typed);
    if (!typed.every(({ type }) => isExactNumber(type))) return typed.map(toDouble);
    const type = commonExact(typed);
    return typed.map((expr) => (type.kind === 'integer' ? relabel(type, expr) : rescale(expr, type)));
  });
}
