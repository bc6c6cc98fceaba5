import { decline } from '../errors.js';
import { columnsOf, constant, type Expr, isNeverNull, isNullConstant, TRUE } from '../expression.js';
import {
  DATE,
  type DecimalType,
  heldScale,
  INT,
  isDateOrTime,
  isExactNumber,
  isJson,
  isTemporal,
  isTextual,
  NULL_TYPE,
  type SqlType,
} from '../types.js';
import { type Exact, rangeOf } from '../values/exact.js';
import { DOUBLE_DIGITS } from '../values/number-prefix.js';
import type { Text } from '../values/text.js';
import { provided } from './agreement.js';
import { collationOf } from './collations.js';
import { unifyResults } from './common-type.js';
import { compare, equalsEach, withinSignedRange } from './comparisons.js';
import { requireReal, toTemporal } from './dates/conversions.js';
import { orderedAsText } from './dates/to-time.js';
import { hasHiddenDigits, shownScale } from './decimals.js';
import { isNull, not, toCondition } from './logic.js';
import {
  binary,
  type Context,
  declineIfSource,
  defineOperation,
  isMysql,
  type SqlFunction,
  unary,
} from './operation.js';
import { handedOn, opaqueText, withRoom } from './results.js';
import { integer, withinDigits } from './scaled-integers.js';
import { toCount, toTextsLikeFirst } from './strings/characters.js';
import { toText } from './to-text.js';

export const NULL = constant(null, NULL_TYPE);

/** A CASE over results that already have one type. There is one more result than conditions. */
export function choose(conditions: readonly Expr[], results: readonly Expr[], nullable?: boolean): Expr {
  // A string that became a constant would be read as a date with other digits than the source allows for.
  const isKnown = (condition: Expr): boolean => condition.kind === 'constant' && results[0]!.type.kind !== 'string';
  const branches = conditions
    .map((condition, i) => [toCondition(condition), results[i]!] as const)
    .filter(([condition]) => !isKnown(condition) || condition === TRUE);
  const sure = branches.findIndex(([condition]) => isKnown(condition));
  const args =
    sure < 0 ? [...branches.flat(), results.at(-1)!] : [...branches.slice(0, sure).flat(), branches[sure]![1]];
  if (args.length === 1) return args[0]!;
  const { type } = results[0]!;
  return { kind: 'call', name: 'case', args, type, nullable: nullable ?? results.some((result) => result.nullable) };
}

export function caseWhen(conditions: readonly Expr[], given: readonly Expr[], context: Context): Expr {
  const results = unifyResults(given, context).map((result, i) => {
    const [{ type }, own] = [result, given[i]!];
    const showsOwnScale = (own.type as DecimalType).showsOwnScale ?? shownScale(own.type);
    return type.kind === 'decimal' && isMysql(context) && showsOwnScale !== type.scale && !isNullConstant(own)
      ? { ...result, type: { ...type, showsOwnScale } }
      : result;
  });
  const chosen = choose(conditions, results);
  const { type } = chosen;
  if (type.kind === 'double' && isMysql(context) && !context.standalone) {
    const isAlike = (own: Expr): boolean =>
      isNullConstant(own) ||
      (own.type.kind === 'double'
        ? own.type.decimals === type.decimals && own.type.single === type.single && !own.type.spellsByBranch
        : own.kind === 'constant' && own.type.kind === 'integer' && type.decimals === undefined);
    return given.every(isAlike) ? chosen : { ...chosen, type: { ...type, spellsByBranch: true } };
  }
  if (type.kind !== 'decimal' || results.includes(chosen)) return chosen;
  const varies = results.some((result) => 'showsOwnScale' in result.type);
  return varies ? { ...chosen, type: { ...type, showsOwnScale: 'by branch' } } : chosen;
}

export function firstNotNull(values: readonly Expr[]): Expr {
  const conditions = values.slice(0, -1).map((value) => not(isNull(value)));
  return choose(conditions, values, values.at(-1)!.nullable);
}

function coalesce(given: readonly Expr[], context: Context): Expr {
  // Beside other types, JSON is its text. Unlike a CASE, this then reads a number from that text too.
  const isMixed = given.some(
    ({ kind, type }) => kind !== 'call' && !isJson(type) && type.kind !== 'null' && !('nests' in type),
  );
  const args = given.map((arg) => (isMixed && isJson(arg.type) ? toText(withRoom(arg), context) : arg));
  // The source passes over a zero date if the function around it wants a real one.
  const mayBeSkipped = (arg: Expr, i: number): boolean =>
    isTemporal(arg.type) && i < args.length - 1 && !context.standalone;
  return firstNotNull(
    unifyResults(
      args.map((arg, i) => (mayBeSkipped(arg, i) ? requireReal(arg) : arg)),
      context,
    ),
  );
}

function nullIf(a: Expr, b: Expr, context: Context): Expr {
  if ('isYear' in a.type || 'nests' in a.type || (b.type.kind === 'time' && a.type.kind !== 'time'))
    decline('NULLIF of a YEAR or JSON, or with a TIME');
  const isConverted = isDateOrTime(b.type) || 'isYear' in b.type || (isTextual(a.type) && !isTextual(b.type));
  if (isMysql(context) && isConverted && columnsOf(a).length === 0)
    declineIfSource(context, 'MySQL may give a constant in NULLIF the type that it is compared in');
  // MySQL makes text of dates and times here.
  const isText = isMysql(context) && (isTemporal(a.type) || a.type.kind === 'time');
  if (isText && heldScale(a.type) > 0) decline('NULLIF of a time with a fraction');
  // It may still sort them as times.
  const sortable = isText && a.type.kind === 'time' && !context.standalone ? orderedAsText(a) : a;
  const value = isText ? opaqueText(toText(sortable, context)) : handedOn(a, context);
  const hidesDate = isTextual(a.type) && isMysql(context) && !context.standalone;
  const type = hidesDate && value.type.kind === 'string' ? { ...value.type, hidesDate } : value.type;
  return choose([compare('=', a, b, context)], [constant(null, type), { ...value, type }]);
}

/** MariaDB reads the arguments as whichever kind of number is wanted of the result, even where that is a double. */
function readAlikeAsDoubles(args: readonly Expr[]): readonly Expr[] {
  if (!args.some(({ type }) => type.kind === 'double')) return args;
  return args.map((arg) => (isExactNumber(arg.type) ? withinDigits(arg, DOUBLE_DIGITS) : arg));
}

/** Of equal strings, the servers keep the first or the last. */
function defineExtreme(name: string, sign: 1 | -1): SqlFunction {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const { type } = args[0]!;
      const tie = (): never => decline(`${name.toUpperCase()} of equal values that are spelled differently`);
      if (type.kind === 'double')
        return (a: number, b: number) => (a === b && !Object.is(a, b) ? tie() : sign * (b - a) > 0 ? b : a);
      if (type.kind !== 'string') return (a: Exact, b: Exact) => ((sign > 0 ? b > a : b < a) ? b : a);
      const collation = collationOf(type);
      return (a: Text, b: Text) => {
        const order = sign * collation.compare(a.bytes, a.start, a.end, b.bytes, b.start, b.end);
        if (order === 0 && !a.toBuffer().equals(b.toBuffer())) tie();
        return order < 0 ? b : a;
      };
    },
    range: ([a, b]) => {
      const pick = sign > 0 ? Math.max : Math.min;
      return rangeOf(pick(a!.min, b!.min), pick(a!.max, b!.max));
    },
  });
  return {
    arity: [2, Infinity],
    bind: (given, context) => {
      const hasDate = given.some(({ type }) => isTemporal(type));
      const args = given.map((arg) =>
        hasDate && arg.type.kind === 'string' && !isJson(arg.type) && !isNullConstant(arg)
          ? quotedDate(arg, given, context)
          : arg,
      );
      const classes = new Set(args.filter(({ type }) => type.kind !== 'null').map(({ type }) => comparisonClass(type)));
      if (classes.size > 1 || classes.has(undefined)) decline(`${name.toUpperCase()} of values of different kinds`);
      const values = unifyResults(isMysql(context) ? args : readAlikeAsDoubles(withinSignedRange(args)), context).map(
        (value) => (isTemporal(value.type) ? requireReal(value) : value),
      );
      const result = values.reduce((best, value) => operation(best.type, best, value));
      if (!isMysql(context) && result.type.kind === 'decimal' && hasHiddenDigits(result))
        return { ...result, type: { ...result.type, isRecomputed: true } };
      const isText = result.type.kind === 'string' || (isMysql(context) && args.some((arg, i) => arg !== given[i]));
      return isText ? opaqueText(toText(result, context)) : result;
    },
  };
}

/** Text takes the type of the dates beside it, provided that it has no more digits than they. */
function quotedDate(text: Expr, all: readonly Expr[], context: Context): Expr {
  const hasTime = all.some(({ type }) => type.kind === 'datetime');
  if (text.kind !== 'constant') {
    // The source makes room for a fraction that the text might have.
    if (hasTime) return text;
    const date = toTemporal(text, context, DATE);
    return provided(compare('=', date, text, context), date, 'GREATEST or LEAST of a date and text with more digits');
  }
  const date = toTemporal(text, context);
  return heldScale(date.type) === 0 && (date.type.kind === 'date' || hasTime) ? date : text;
}

function comparisonClass(type: SqlType): string | undefined {
  if ('isYear' in type || 'isJson' in type || type.kind === 'enum') return undefined;
  return isTemporal(type) ? 'date' : isExactNumber(type) || type.kind === 'double' ? 'number' : type.kind;
}

function field([value, ...list]: readonly Expr[], context: Context): Expr {
  const isAll = (is: (type: SqlType) => boolean): boolean => [value!, ...list].every(({ type }) => is(type));
  if (!isAll(isTextual) && !isAll(isExactNumber)) decline('FIELD of values of different kinds');
  if (isAll(isTextual)) toTextsLikeFirst([value!, ...list], context);
  const [sought, ...items] = withinSignedRange([value!, ...list]);
  return choose(equalsEach(sought!, items, context), [...list.map((_, i) => integer(i + 1)), integer(0)]);
}

function element([index, ...list]: readonly Expr[], context: Context): Expr {
  const texts = [...list.map((item) => (isNullConstant(item) ? item : toText(item, context))), NULL];
  const position = toCount(index!);
  const chosen = choose(
    list.map((_, i) => compare('=', position, integer(i + 1), context)),
    unifyResults(texts, context),
  );
  return chosen.type.kind === 'string' && list.some(({ type }) => type.kind !== 'string') ? opaqueText(chosen) : chosen;
}

/** The servers search the bounds by halves, or compare as doubles, which comes to the same for short ones in order. */
function interval([value, ...bounds]: readonly Expr[], context: Context): Expr {
  const isPlain = (number: Expr): boolean =>
    isExactNumber(number.type) && !hasHiddenDigits(number) && !('isYear' in number.type);
  const rises = (bound: Expr, i: number): boolean =>
    isNeverNull(bound) && (i === 0 || compare('<', bounds[i - 1]!, bound, context) === TRUE);
  if (![value!, ...bounds].every(isPlain) || !bounds.every(rises))
    decline('INTERVAL of other than an exact number and rising constants');
  const [short, ...limits] = [value!, ...bounds].map((number) => withinDigits(number, DOUBLE_DIGITS));
  const tests = limits.map((limit) => compare('<', short!, limit, context));
  return choose(
    [isNull(short!), ...tests],
    [-1, ...bounds.keys(), bounds.length].map((place) => constant(place, INT)),
  );
}

export const conditionalFunctions: Record<string, SqlFunction> = {
  if: { arity: [3, 3], bind: ([condition, ...results], context) => caseWhen([condition!], results, context) },
  coalesce: { arity: [1, Infinity], bind: coalesce },
  any_value: unary((value, context) => coalesce([value], context)),
  ifnull: { arity: [2, 2], bind: coalesce },
  nullif: binary(nullIf),
  greatest: defineExtreme('greatest', 1),
  least: defineExtreme('least', -1),
  field: { arity: [2, Infinity], bind: field },
  interval: { arity: [2, Infinity], bind: interval },
  elt: { arity: [2, Infinity], bind: element },
};
