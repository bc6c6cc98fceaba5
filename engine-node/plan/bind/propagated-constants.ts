/**
 * Given `c = constant`, the source puts the constant in place of `c` in the other conditions. That is not always the
 * same: `TRUE` is no 1 in JSON, and an ENUM's label has no number.
 */
import { decline } from '../../../sql/errors.js';
import { columnsOf, type Expr, isCall, visit } from '../../../sql/expression.js';
import { declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { isTextual } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import type { Clause } from './clause.js';
import { membersOf } from './json-calls.js';
import type { Test } from './json-comparisons.js';

export function noteComparison({ operator, nodes, values }: Test, { filters, scope: { statement } }: Clause): void {
  const { context } = statement;
  if (!filters || context.standalone) return;
  if (['=', '<=>', 'in'].includes(operator) && values.length === 2) {
    const members = membersOf({ args: nodes }, values, statement);
    if (members.some(({ value, isBoolean }) => isBoolean && columnsOf(value).length === 0))
      for (const { id } of columnsOf(...values)) statement.equatedWithTruth.add(id);
  } else if (
    ['in', 'between'].includes(operator) &&
    isMysql(context) &&
    values.some(({ type }) => type.kind === 'enum')
  ) {
    if (values.some(({ type }) => !isTextual(type) && type.kind !== 'null'))
      declineIfSource(context, "MySQL may compare an ENUM's label with a list or range of numbers");
  }
}

export function requireNoTruthInJson(
  conditions: readonly Expr[],
  { equatedWithTruth, filteredAsJson }: Statement,
): void {
  if (equatedWithTruth.size === 0 || filteredAsJson.size === 0) return;
  const equalities: number[][] = [];
  for (const condition of conditions)
    visit(condition, (part) => isCall(part, '=') && equalities.push(columnsOf(part).map(({ id }) => id)));
  // A set's iterator also visits what is added meanwhile.
  for (const id of equatedWithTruth) {
    if (filteredAsJson.has(id)) decline('the source may put TRUE or FALSE into JSON for a column that equals it');
    for (const other of equalities.filter((ids) => ids.includes(id)).flat()) equatedWithTruth.add(other);
  }
}
