/** The source reckons with too few digits for some functions, such as ASCII, and clips a DECIMAL made of one to those. */
import { type Expr, visit } from '../expression.js';
import { isPredicate } from './logic.js';
import type { Context } from './operation.js';
import { withinDigits } from './scaled-integers.js';

const ON_BOTH = { ascii: 2, find_in_set: 2 };
const DECLARED_DIGITS = {
  mysql: new Map(Object.entries({ ...ON_BOTH, interval: 1 })),
  mariadb: new Map(Object.entries({ ...ON_BOTH, bit_count: 1, hour: 2, period_add: 5, period_diff: 5, yearweek: 5 })),
};

export function withDeclaredDigits(name: string, result: Expr, { standalone, dialect }: Context): Expr {
  const declaredDigits = standalone ? undefined : DECLARED_DIGITS[dialect.flavor].get(name);
  return declaredDigits && result.type.kind === 'integer'
    ? { ...result, type: { ...result.type, declaredDigits } }
    : result;
}

function checked(expr: Expr): Expr {
  if (expr.type.kind !== 'integer' || isPredicate(expr)) return expr;
  if (expr.type.declaredDigits) return withinDigits(expr, expr.type.declaredDigits);
  return expr.kind === 'call' ? { ...expr, args: expr.args.map(checked) } : expr;
}

/** Takes a number that is about to become a DECIMAL. */
export function withinDeclaredDigits(number: Expr): Expr {
  let isAtRisk = false;
  if (number.type.kind === 'integer') visit(number, ({ type }) => (isAtRisk ||= 'declaredDigits' in type));
  return isAtRisk ? checked(number) : number;
}
