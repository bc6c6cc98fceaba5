/** The JSON functions that look at how their arguments were written, or have a syntax of their own. */
import { decline } from '../../../sql/errors.js';
import { columnsOf, type Expr } from '../../../sql/expression.js';
import { isComparison } from '../../../sql/functions/comparisons.js';
import { buildJson, castToJson, comparedJson, type Member } from '../../../sql/functions/json/building.js';
import { isMemberOf } from '../../../sql/functions/json/containment.js';
import { returnedValue } from '../../../sql/functions/json/returning.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { partsOf } from '../../../sql/syntax/parts.js';
import type { Expression, FunctionCall } from '../../../sql/syntax/tree.js';
import type { Statement } from '../statement.js';
import { type Clause, joinsTexts, readsManyRows } from './clause.js';

const LITERALS = new Set(['number', 'boolean']);
const TESTS = new Set(['boolean', 'logical', 'is', 'like', 'between', 'inList', 'inSubquery', 'quantified', 'exists']);
/** These are truth values, or hand one on, on some server or under some plan. */
const MAYBE_TESTS = /^(if|coalesce|null|greatest|least|min|max|any_|is|strcmp|regexp|json_(?!length|depth)|grouping)/;

function isBoolean(node: Expression, isPlain: boolean): Member['isBoolean'] {
  switch (node.kind) {
    case 'binary':
      return isComparison(node.operator) || ['<=>', 'xor', 'regexp'].includes(node.operator);
    case 'unary':
      return node.operator === 'not';
    case 'call':
      if (node.name === 'member of') return true;
      return (node.over !== undefined || MAYBE_TESTS.test(node.name)) && 'maybe';
    case 'column':
      return !isPlain && 'maybe';
    default:
      return TESTS.has(node.kind) || ((node.kind === 'case' || node.kind === 'subquery') && 'maybe');
  }
}

export function membersOf(
  { name = '', args }: Pick<FunctionCall, 'args'> & { name?: string },
  values: readonly Expr[],
  statement: Statement,
): Member[] {
  // Beside an aggregate or a window, a condition may pass through a temporary table, and come out as a number.
  const isAggregated = (node: Expression): boolean =>
    partsOf(node).some((part) => part.kind === 'call' && readsManyRows(part));
  const mayStore = !statement.context.standalone && (joinsTexts(name) || args.some(isAggregated));
  return values.map((value, i) => {
    const node = args[i]!;
    const isPlain = LITERALS.has(node.kind) || (value.kind === 'column' && statement.storedColumns.has(value.id));
    const truth = isBoolean(node, isPlain);
    return { value, isPlain, isBoolean: truth && mayStore && !isPlain && !isAggregated(node) ? 'maybe' : truth };
  });
}

const BUILDERS = new Set(['json_array', 'json_object', 'cast as json', 'member of', 'json_value returning']);

export const buildsJson = ({ name }: FunctionCall): boolean => BUILDERS.has(name);

export function bindJsonCall(
  call: FunctionCall,
  values: readonly Expr[],
  { scope: { statement }, filters }: Clause,
): Expr {
  if (filters && !isMysql(statement.context) && columnsOf(...values).some(({ id }) => statement.paddedColumns.has(id)))
    decline('MariaDB makes an inner join of an outer one whose columns a condition builds JSON from');
  if (filters) for (const value of values) if (value.kind === 'column') statement.filteredAsJson.add(value.id);
  const [members, { context }] = [membersOf(call, values, statement), statement];
  if (call.name === 'json_value returning') return returnedValue(values, context);
  if (call.name === 'cast as json') return castToJson(members[0]!, context);
  if (call.name === 'member of') return isMemberOf(comparedJson(members[0]!, context), values[1]!, context);
  return buildJson(call.name === 'json_array' ? 'array' : 'object', members, context);
}
