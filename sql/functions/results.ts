/** How a value changes on its way into a query, through its aggregates and subqueries, and out to the client. */
import { decline, type MyriadError } from '../errors.js';
import type { Column, Expr } from '../expression.js';
import { isJson, isTemporal, type SqlType, type StringType } from '../types.js';
import { requireReal } from './dates/conversions.js';
import { inSessionZone } from './dates/timestamps.js';
import { stored } from './decimals.js';
import { toDecimals, unclipped, unroundedKey } from './fixed-doubles.js';
import { inJsonOrder, jsonKeyChecks } from './json/keys.js';
import { type Context, declineIfSource, defineOperation, isMysql } from './operation.js';
import { declineOutside, relabel } from './scaled-integers.js';
import { printable, toText } from './to-text.js';

/** A table's column as this session sees it, or the reason why it cannot be used. */
export function columnValue(column: Column, context: Context): Expr | MyriadError {
  return column.type.kind === 'datetime' && column.type.isTimestamp ? inSessionZone(column, context) : column;
}

/** Text that the source would not read a number from, since it remembers what the text was made of. */
export const opaqueText = (text: Expr): Expr => ({
  ...text,
  type: { ...(text.type as StringType), asNumber: 'unknown' },
});

/** The servers are sure to look into JSON only right where it is extracted. */
export function indirectJson(expr: Expr, context: Context): Expr {
  const { castsByKind, ...type } = expr.type as StringType;
  return type.isJson ? { ...expr, type: isMysql(context) ? type : { nests: 'surely', ...type } } : expr;
}

/** MariaDB may forget that a result which it holds is unsigned: that of an aggregate, a subquery or a constant part. */
export function heldInteger(expr: Expr, context: Context): Expr {
  const { type } = expr;
  const mayLoseSign = type.kind === 'integer' && type.unsigned && type.bits === 64 && !isMysql(context);
  return mayLoseSign ? { ...expr, type: { ...type, mayLoseSign } } : expr;
}

/** A value that is handed on by MIN, a conditional, a window function or a scalar subquery, and so is no longer a column. */
export function handedOn(expr: Expr, context: Context): Expr {
  const { type } = expr;
  if (type.kind === 'enum') return opaqueText(toText(expr, context));
  if (type.kind === 'bit') return decline("how a computed BIT is printed depends on the source's plan");
  if (type.kind === 'string') return type.asNumber ? opaqueText(expr) : indirectJson(expr, context);
  // MariaDB makes NULL of some zero dates on the way.
  if (isTemporal(type) && !isMysql(context) && context.sqlMode.includes('NO_ZERO')) return requireReal(expr);
  if (type.kind === 'time' || (type.kind === 'double' && type.single))
    return relabel({ ...type, isComputed: true }, expr);
  if (!('zerofill' in type)) return heldInteger(expr, context);
  const { zerofill, ...plain } = type;
  // The year 0000 is the only one that padding shows in.
  if ('isYear' in type) return relabel(plain as SqlType, context.standalone ? expr : declineOutside(expr, 1, 9999));
  declineIfSource(context, "whether a computed ZEROFILL number is padded depends on the source's plan");
  return relabel(plain as SqlType, expr);
}

/** The result of MIN, MAX or a window function. MariaDB may forget that it was JSON. */
export function picked(expr: Expr, context: Context): Expr {
  const value = handedOn(expr, context);
  const { type } = value;
  const mayLoseZero = !isMysql(context) || (context.sqlMode.includes('NO_ZERO') && !context.standalone);
  if ((type.kind === 'date' || type.kind === 'datetime') && mayLoseZero)
    return { ...value, type: { ...type, isUnchecked: true } };
  return 'nests' in type
    ? { ...value, type: { ...(toText(value, context).type as StringType), nests: 'maybe' } }
    : value;
}

/** MariaDB makes no room in a temporary table for the brackets of JSON_ARRAY(). */
export function withRoom(expr: Expr): Expr {
  const { type } = expr;
  return type.kind === 'string' && type.nests && type.length < '[]'.length
    ? decline('MariaDB may cut empty JSON short')
    : expr;
}

/** A value that the source may put into a temporary table. */
export function storable(expr: Expr, context: Context): Expr {
  return 'decimals' in expr.type && !context.standalone ? unclipped(expr, context) : withRoom(expr);
}

/** A value as a derived table's temporary table holds it. MariaDB's rounds a DOUBLE(m,d) too. */
export function materialized(expr: Expr, context: Context): Expr {
  const value = storable(expr, context);
  const isRounded = 'decimals' in value.type && !('isAggregate' in value.type) && !isMysql(context);
  return isRounded ? toDecimals(value) : stored(value);
}

/** A value by which rows are sorted, grouped or told apart. */
export function asKey(expr: Expr, context: Context): Expr {
  if (isJson(expr.type) && isMysql(context)) decline('JSON values are sorted or grouped');
  return expr;
}

const notMinusZero = defineOperation('notMinusZero', {
  create: () => (value: number) => (Object.is(value, -0) ? decline('MySQL may show either 0 or -0 for both') : value),
});

/** For where one value stands for all that equal it. */
export function withOneZero(value: Expr, context: Context): Expr {
  const mayTie = value.kind === 'call' && value.type.kind === 'double' && isMysql(context) && !context.standalone;
  return mayTie ? notMinusZero(value.type, value) : value;
}

/** The keys that this adds part no groups, but decline where the source might group otherwise. */
export const withKeyChecks = (keys: readonly Expr[], context: Context): Expr[] => [
  ...keys,
  ...jsonKeyChecks(keys, context),
  ...keys.map((key) => withOneZero(unroundedKey(key, context), context)).filter((check) => !keys.includes(check)),
];

/** A value that sorts as `expr` does on the source. */
export function asSortKey(expr: Expr, context: Context): Expr {
  if ('mayBeEnum' in expr.type) decline("whether MIN or MAX of an ENUM sorts as text depends on the source's plan");
  return inJsonOrder(expr, context);
}

/** The value as it is sent to the client. */
export function shown(expr: Expr, context: Context): Expr {
  return expr.type.kind === 'enum'
    ? toText(expr, context)
    : printable(expr.kind === 'constant' ? expr : storable(expr, context), context);
}
