/**
 * Given `c = constant`, the source puts the constant in place of `c` in the other conditions. That is not always the
 * same: `TRUE` is no 1 in JSON, 2.5 is not spelled 2.50, and an ENUM's label has no number.
 */
import { decline } from '../../../sql/errors.js';
import { type ColumnId, columnsOf, type Expr, isCall, visit } from '../../../sql/expression.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { type Part, partsOf } from '../../../sql/syntax/parts.js';
import { heldScale, isJson, isTextual } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import type { Clause } from './clause.js';
import { membersOf } from './json-calls.js';
import type { Test } from './json-comparisons.js';
import { findInFrom } from './scope.js';

function pinsInOtherForm({ nodes, values }: Test, statement: Statement): boolean {
  const side = values.findIndex((value) => columnsOf(value).length === 0);
  if (side < 0) return false;
  const areDecimals = isMysql(statement.context) && values.every(({ type }) => type.kind === 'decimal');
  if (areDecimals) return heldScale(values[0]!.type) !== heldScale(values[1]!.type);
  return membersOf({ args: nodes }, values, statement)[side]!.isBoolean !== false;
}

export function noteComparison(test: Test, { filters, scope }: Clause): void {
  const { statement, outer } = scope;
  const isOwnColumn = (part: Part): boolean => part.kind === 'column' && findInFrom(scope, part) !== undefined;
  const { operator, nodes, values } = test;
  if (!filters || statement.context.standalone) return;
  const comparesJsonWithTruth = values.some(({ type }) => isJson(type)) && nodes.some(({ kind }) => kind === 'boolean');
  if (comparesJsonWithTruth && outer && isMysql(statement.context) && !nodes.flatMap(partsOf).some(isOwnColumn))
    decline("MySQL may take TRUE for 1 where a subquery compares it with the enclosing query's JSON");
  if (['=', '<=>', 'in'].includes(operator) && values.length === 2) {
    if (pinsInOtherForm(test, statement))
      for (const { id } of columnsOf(...values)) statement.pinnedInOtherForm.add(id);
  } else if (['in', 'between'].includes(operator) && isMysql(statement.context)) {
    const hasNumber = values.some(({ type }) => !isTextual(type) && type.kind !== 'null');
    if (hasNumber && values.some(({ type }) => type.kind === 'enum'))
      decline("MySQL may compare an ENUM's label with a list or range of numbers");
  }
}

export function requireNoPropagation(
  conditions: readonly Expr[],
  { pinnedInOtherForm, filteredAsJson }: Statement,
): void {
  if (pinnedInOtherForm.size === 0) return;
  const equalities: ColumnId[][] = [];
  const spelled = new Set(filteredAsJson);
  const see = (part: Expr): void => {
    if (isCall(part, '=')) equalities.push(columnsOf(part).map(({ id }) => id));
    else if (part.kind === 'call' && part.name.startsWith('spell'))
      for (const { id, type } of columnsOf(part)) if (type.kind === 'decimal') spelled.add(id);
  };
  for (const condition of conditions) visit(condition, see);
  // A set's iterator also visits what is added meanwhile.
  for (const id of pinnedInOtherForm) {
    if (spelled.has(id)) decline('the source may spell a constant in place of a column that equals it');
    for (const other of equalities.filter((ids) => ids.includes(id)).flat()) pinnedInOtherForm.add(other);
  }
}
