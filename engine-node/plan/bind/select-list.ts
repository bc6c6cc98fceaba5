/** The select list, and how the other clauses refer to it. */
import { declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { decline, MyriadError } from '../../../sql/errors.js';
import { columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import type { ColumnReference, Expression, SelectExpression, SelectItem } from '../../../sql/syntax/tree.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';
import {
  findColumn,
  findInFrom,
  type NamedExpr,
  resolveOuter,
  sameColumnName,
  type Scope,
  type ScopeColumn,
  tablesNamed,
  valueOf,
} from './scope.js';

/** With `unusable`, a `*` puts there the columns that cannot be used, and otherwise declines them. */
export function bindSelectList(items: readonly SelectItem[], clause: Clause, unusable?: ScopeColumn[]): NamedExpr[] {
  const earlier = new Map<SelectExpression, Expr>();
  return items.flatMap((item) => {
    if (item.kind === 'expression') {
      const expr = bindExpression(item.expression, { ...clause, earlier });
      earlier.set(item, expr);
      return [{ name: item.name, expr }];
    }
    const { scope } = clause;
    const columns =
      item.table === null
        ? scope.from!.columns
        : tablesNamed(scope, item.database, item.table).flatMap((table) => table.columns);
    if (columns.length === 0) throw new MyriadError('unknownTable', `Unknown table '${item.table ?? '*'}'`);
    const shown = columns.filter(({ invisible }) => !invisible);
    unusable?.push(...shown.filter(({ value }) => value instanceof MyriadError));
    return shown
      .filter((column) => !unusable?.includes(column))
      .map((column) => ({ name: column.name, expr: valueOf(column) }));
  });
}

/** Names that the select list gives to something other than the column of that name. */
export function aliasesOf(items: readonly SelectItem[]): string[] {
  return items.flatMap((item) => {
    if (item.kind !== 'expression' || !item.aliased) return [];
    return item.expression.kind === 'column' && sameColumnName(item.expression.name, item.name) ? [] : [item.name];
  });
}

function findOutput(outputs: readonly NamedExpr[], { table, name }: ColumnReference): Expr | undefined {
  const [first, ...others] = table === null ? outputs.filter((output) => sameColumnName(output.name, name)) : [];
  if (others.some(({ expr }) => identityOf(expr) !== identityOf(first!.expr))) {
    throw new MyriadError('ambiguousColumn', `Column '${name}' is ambiguous`);
  }
  return first?.expr;
}

/** In GROUP BY, and within expressions of ORDER BY, a table's column comes before an alias. */
export function columnsFirst(scope: Scope, outputs: readonly NamedExpr[]): Clause['resolve'] {
  return (reference) =>
    findInFrom(scope, reference) ?? findOutput(outputs, reference) ?? resolveOuter(scope, reference);
}

/** Whether the source takes a key's bare name for any selected item of that name, although FROM has it too. */
export function meansItem({ table, name }: ColumnReference, items: readonly SelectItem[], scope: Scope): boolean {
  const column = table === null ? findColumn(scope.from!.columns, name) : undefined;
  const item = items.filter((each) => each.kind === 'expression').find((each) => sameColumnName(each.name, name));
  if (!column || column.isCommon) return column !== undefined;
  if (item?.expression.kind !== 'column' || sameColumnName(item.expression.name, name)) return false;
  const { context, mergedColumns } = scope.statement;
  const both = [valueOf(column), findInFrom(scope, item.expression) ?? valueOf(column)];
  if (columnsOf(...both).some(({ id }) => mergedColumns.has(id)) && isMysql(context))
    declineIfSource(context, `MySQL may take ${name} for an alias beside a view or derived table`);
  return false;
}

/** HAVING sees grouped columns, then the select list; a table's other columns are not in its reach. */
export function havingNames(
  scope: Scope,
  outputs: readonly NamedExpr[],
  groupBy: readonly Expression[],
  keys: readonly Expr[],
): Clause['resolve'] {
  return (reference) => {
    const grouped = groupBy.findIndex((node) => node.kind === 'column' && sameColumnName(node.name, reference.name));
    if (reference.table === null && grouped >= 0) return keys[grouped]!;
    const output = findOutput(outputs, reference);
    if (output) return output;
    const column = findInFrom(scope, reference);
    const reachable = [...keys, ...outputs.map(({ expr }) => expr)].map(identityOf);
    return column && reachable.includes(identityOf(column)) ? column : resolveOuter(scope, reference);
  };
}

/** An item of GROUP BY or ORDER BY, where a whole number is a position in the select list. */
export function bindKey(node: Expression, outputs: readonly NamedExpr[], clause: Clause, aliasFirst: boolean): Expr {
  if (node.kind === 'number' && /^\d+$/.test(node.text)) {
    const output = outputs[Number(node.text) - 1];
    if (!output) throw new MyriadError('unknownColumn', `Unknown column '${node.text}'`);
    return output.expr;
  }
  const { scope } = clause;
  const isItem = node.kind === 'column' && (aliasFirst || meansItem(node, scope.select!.items, scope));
  const key = (isItem ? findOutput(outputs, node) : undefined) ?? bindExpression(node, clause);
  const mayBePosition = (node.kind === 'boolean' || node.kind === 'unary') && key.kind === 'constant';
  return mayBePosition && !isMysql(scope.statement.context)
    ? decline('MariaDB may take a constant key for a position')
    : key;
}

/** The item that an alias or a position in GROUP BY stands for, where the select list is not yet bound. */
export function selectedBy(node: Expression, items: readonly SelectItem[], scope: Scope): Expression | undefined {
  const listed = items.filter((item) => item.kind === 'expression');
  if (node.kind === 'number')
    return listed.length === items.length ? listed[Number(node.text) - 1]?.expression : undefined;
  if (node.kind !== 'column' || node.table !== null) return undefined;
  if (findInFrom(scope, node) && !meansItem(node, items, scope)) return undefined;
  return listed.find(({ name }) => sameColumnName(name, node.name))?.expression;
}
