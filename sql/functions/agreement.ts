/** Where the source may compute a value in several ways, it is served only if they all come to the same. */
import { decline } from '../errors.js';
import { constant, type Expr, identityOf } from '../expression.js';
import { INT } from '../types.js';
import { rangeOf } from '../values/exact.js';
import type { Text } from '../values/text.js';
import { choose } from './conditionals.js';
import { and, predicate } from './logic.js';
import { defineOperation } from './operation.js';

const required = defineOperation('required', {
  create: () => (holds: number, reason: Text) => holds || decline(reason.toString('utf8')),
  range: () => rangeOf(1, 1),
});

/** A condition that declines the query in a row where the given one is false. */
export const requiring = (condition: Expr, reason: string): Expr =>
  required(
    INT,
    condition,
    constant(Buffer.from(reason), { kind: 'string', collation: 'binary', length: reason.length }),
  );

/** The value, in the rows where the condition holds. */
export const provided = (condition: Expr, value: Expr, reason: string): Expr =>
  choose([requiring(condition, reason)], [value, constant(null, value.type)], value.nullable);

/** `look` gives what has to be the same. */
export function commonValue(value: Expr, others: readonly Expr[], look: (each: Expr) => Expr, reason: string): Expr {
  const different = new Map(others.map((other) => [identityOf(other), other]));
  different.delete(identityOf(value));
  const tests = [...different.values()].map((other) => predicate('<=>', [look(value), look(other)], false));
  return tests.length === 0 ? value : provided(and(tests), value, reason);
}
