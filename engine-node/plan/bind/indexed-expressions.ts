/**
 * Where a query filters, groups or sorts by an expression that an index holds, the source may read the index's column
 * instead, with that column's collation and digits.
 */
import { decline, MyriadError } from '../../../sql/errors.js';
import { type Expr, someCall } from '../../../sql/expression.js';
import { hasHiddenDigits } from '../../../sql/functions/decimals.js';
import { isMysql } from '../../../sql/functions/operation.js';
import type { IndexedExpression } from '../../../sql/schema.js';
import { heldScale, isDateOrTime, isExactNumber, type SqlType } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import { plainClause } from './clause.js';
import { bindExpression } from './expression.js';
import type { ScopeColumn } from './scope.js';
import { parseDefinition } from './virtual-columns.js';

/** Unlike an identity, it is the same whatever collation the literals were written in. */
function outlineOf(expr: Expr): string {
  if (expr.kind === 'call') return `${expr.name}(${expr.args.map(outlineOf).join()})`;
  return expr.kind === 'constant' ? `<${String(expr.value)}>` : expr.kind === 'column' ? `#${expr.id}` : '$';
}

function keepsValues(value: Expr, type: SqlType | null): boolean {
  if (!type) return !hasHiddenDigits(value) && !('isJson' in value.type);
  if (isExactNumber(type)) return isExactNumber(value.type) && heldScale(value.type) === heldScale(type);
  if (type.kind === 'string') return 'collation' in value.type && value.type.collation === type.collation;
  return isDateOrTime(type) && value.type.kind === type.kind && heldScale(value.type) === heldScale(type);
}

export function noteIndexedExpressions(
  indexed: readonly IndexedExpression[],
  columns: readonly ScopeColumn[],
  statement: Statement,
): void {
  const { context } = statement;
  if (!isMysql(context) && context.dialect.version < 110800) return;
  const clause = plainClause({ statement, commonTables: [], from: { tables: [], columns } });
  for (const { expression, type } of indexed) {
    try {
      const value = bindExpression(parseDefinition(expression, context), clause);
      // The source also takes an extracted value for its unquoted text.
      const isUnquoted = value.kind === 'call' && value.name === 'jsonUnquote';
      if (isUnquoted || !keepsValues(value, type))
        statement.replacedExpressions.add(outlineOf(isUnquoted ? value.args[0]! : value));
    } catch (thrown) {
      // A query with an expression that we cannot compute is declined for that.
      if (!(thrown instanceof MyriadError)) throw thrown;
    }
  }
}

export function requireUnreplaced(exprs: readonly Expr[], { replacedExpressions }: Statement): void {
  const isReplaced = (expr: Expr): boolean => someCall(expr, (part) => replacedExpressions.has(outlineOf(part)));
  if (replacedExpressions.size > 0 && exprs.some(isReplaced))
    decline('the source may read an index of another type in place of an expression');
}
