import { constant, type Expr } from '../expression.js';
import { NULL_TYPE } from '../types.js';
import { unifyResults } from './common-type.js';
import { compare } from './comparisons.js';
import { isNull, not, toCondition } from './logic.js';
import { binary, type Context, type SqlFunction } from './operation.js';

export const NULL = constant(null, NULL_TYPE);

/** A CASE over results that already have one type. There is one more result than conditions. */
export function choose(conditions: readonly Expr[], results: readonly Expr[], nullable?: boolean): Expr {
  if (conditions.length === 0) return results[0]!;
  const args = [...conditions.flatMap((condition, i) => [toCondition(condition), results[i]!]), results.at(-1)!];
  const { type } = results[0]!;
  return { kind: 'call', name: 'case', args, type, nullable: nullable ?? results.some((result) => result.nullable) };
}

export function caseWhen(conditions: readonly Expr[], results: readonly Expr[], context: Context): Expr {
  return choose(conditions, unifyResults(results, context));
}

export function firstNotNull(values: readonly Expr[]): Expr {
  const conditions = values.slice(0, -1).map((value) => not(isNull(value)));
  return choose(conditions, values, values.at(-1)!.nullable);
}

const coalesce = (args: readonly Expr[], context: Context): Expr => firstNotNull(unifyResults(args, context));

export const conditionalFunctions: Record<string, SqlFunction> = {
  if: { arity: [3, 3], bind: ([condition, ...results], context) => caseWhen([condition!], results, context) },
  coalesce: { arity: [1, Infinity], bind: coalesce },
  ifnull: { arity: [2, 2], bind: coalesce },
  nullif: binary((a, b, context) => choose([compare('=', a, b, context)], [constant(null, a.type), a])),
};
