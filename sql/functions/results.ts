/** How a value changes on its way into a query, through its aggregates and subqueries, and out to the client. */
import { decline } from '../errors.js';
import type { Column, Expr } from '../expression.js';
import type { SqlType, StringType } from '../types.js';
import { printable, toText } from './conversions.js';
import { inSessionZone } from './dates/zones.js';
import { declineIfSource } from './decimals.js';
import { type Context, isMysql } from './operation.js';
import { declineOutside, relabel } from './scaled-integers.js';

/** A table's column as this session sees it, or the reason why it cannot be used. */
export function columnValue(column: Column, context: Context): Expr | string {
  return column.type.kind === 'datetime' && column.type.isTimestamp ? inSessionZone(column, context) : column;
}

/** Text that the source would not read a number from, since it remembers what the text was made of. */
export const opaqueText = (text: Expr): Expr => ({
  ...text,
  type: { ...(text.type as StringType), asNumber: 'unknown' },
});

/** A value that is handed on by MIN, a conditional, a window function or a scalar subquery, and so is no longer a column. */
export function handedOn(expr: Expr, context: Context): Expr {
  const { type } = expr;
  if (type.kind === 'enum') return opaqueText(toText(expr, context));
  if (type.kind === 'bit') return decline("how a computed BIT is printed depends on the source's plan");
  if (type.kind === 'string') return type.asNumber ? opaqueText(expr) : expr;
  if (type.kind === 'time' || (type.kind === 'double' && type.single))
    return relabel({ ...type, isComputed: true }, expr);
  if (!('zerofill' in type)) return expr;
  const { zerofill, ...plain } = type;
  // The year 0000 is the only one that padding shows in.
  if ('isYear' in type) return relabel(plain as SqlType, context.standalone ? expr : declineOutside(expr, 1, 9999));
  declineIfSource(context, "whether a computed ZEROFILL number is padded depends on the source's plan");
  return relabel(plain as SqlType, expr);
}

/** A value by which rows are sorted, grouped or told apart. */
export function asKey(expr: Expr, context: Context): Expr {
  if (expr.type.kind === 'string' && expr.type.isJson && isMysql(context)) decline('JSON values are sorted or grouped');
  return expr;
}

/** The value as it is sent to the client. */
export function shown(expr: Expr, context: Context): Expr {
  return expr.type.kind === 'enum' ? toText(expr, context) : printable(expr, context);
}
