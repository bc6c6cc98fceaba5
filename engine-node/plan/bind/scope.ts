import { decline, MyriadError, required } from '../../../sql/errors.js';
import type { Expr } from '../../../sql/expression.js';
import type { Context } from '../../../sql/functions/operation.js';
import { indirectJson, materialized, storable } from '../../../sql/functions/results.js';
import type { ColumnReference, Query, Select } from '../../../sql/syntax/tree.js';
import type { Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { BlockHints } from './block-hints.js';
import type { Clause } from './clause.js';
import { aliasInSubquery } from './outer-references.js';
import type { OrderedView } from './view.js';

export interface NamedExpr {
  readonly name: string;
  readonly expr: Expr;
}

/** A query with its names resolved. Its outputs are expressions over its plan, so that it can merge into another. */
export interface BoundQuery {
  readonly plan: Plan;
  readonly outputs: readonly NamedExpr[];
  /** Whether the source would put its rows into a temporary table when another query reads them. */
  readonly materialized: boolean;
  /** Set if a selected value varies and has a subquery. */
  readonly selectsSubquery?: boolean;
  readonly hints?: BlockHints;
  /** Columns that a `*` selected but that we cannot give. They rule out only a reader that uses them. */
  readonly unusable?: readonly ScopeColumn[];
}

export interface ScopeColumn {
  readonly name: string;
  /** Or why the column cannot be used. */
  readonly value: Expr | MyriadError;
  readonly invisible?: boolean;
  /** Set on the one column that USING or NATURAL makes of two. */
  readonly isCommon?: boolean;
}

export interface ScopeTable {
  readonly database: string | null;
  readonly alias: string;
  readonly columns: readonly ScopeColumn[];
}

/** What a FROM clause offers. */
export interface Relation {
  readonly plan: Plan;
  readonly tables: readonly ScopeTable[];
  /** What unqualified names and `*` see. */
  readonly columns: readonly ScopeColumn[];
}

export interface CommonTableReader {
  readonly name: string;
  /** Absent where a recursive table reads itself. */
  readonly query?: Query;
  read(): BoundQuery;
}

/** The names that one query block can use. */
export interface Scope {
  readonly statement: Statement;
  readonly commonTables: readonly CommonTableReader[];
  readonly from?: Pick<Relation, 'tables' | 'columns'>;
  /** Aliases of the select list that a subquery could mean. The servers have their own rules for that. */
  readonly aliases?: readonly string[];
  /** Whether the block has an ORDER BY. */
  readonly isOrdered?: boolean;
  /** The block as it was written. */
  readonly select?: Select;
  /** Gains the views in its FROM clause whose order it may take on. */
  readonly orderedViews?: OrderedView[];
  readonly outer?: Scope;
  /** Of an `outer` scope: the clause in which the subquery stands. */
  readonly site?: Clause;
  readonly hints?: BlockHints;
}

export const sameColumnName = (a: string, b: string): boolean =>
  a.length === b.length && a.toLowerCase() === b.toLowerCase();

export function sameTableName(a: string, b: string, { version }: Statement): boolean {
  return version.caseSensitiveNames ? a === b : sameColumnName(a, b);
}

export const valueOf = ({ value }: ScopeColumn): Expr => required(value);

export function tablesNamed({ from, statement }: Scope, database: string | null, alias: string): ScopeTable[] {
  return (from?.tables ?? []).filter(
    (table) =>
      sameTableName(table.alias, alias, statement) &&
      (database === null || (table.database !== null && sameTableName(table.database, database, statement))),
  );
}

export function findColumn(columns: readonly ScopeColumn[], name: string): ScopeColumn | undefined {
  const found = columns.filter((column) => sameColumnName(column.name, name));
  if (found.length > 1) throw new MyriadError('ambiguousColumn', `Column '${name}' is ambiguous`);
  return found[0];
}

export function findInFrom(scope: Scope, { database, table, name }: ColumnReference): Expr | undefined {
  const columns =
    table === null ? scope.from?.columns : tablesNamed(scope, database, table).flatMap((each) => each.columns);
  const column = findColumn(columns ?? [], name);
  return column && valueOf(column);
}

export function resolveOuter({ outer }: Scope, reference: ColumnReference): Expr {
  const { table, name } = reference;
  if (!outer) throw new MyriadError('unknownColumn', `Unknown column '${table === null ? name : `${table}.${name}`}'`);
  const aliased = aliasInSubquery(outer, reference);
  if (aliased) return aliased;
  if (table === null && outer.aliases?.some((alias) => sameColumnName(alias, name))) {
    decline(`a subquery may mean the alias ${name} of an enclosing query`);
  }
  return findInFrom(outer, reference) ?? resolveOuter(outer, reference);
}

/** A derived table's strings keep their say in the choice of collation, whether or not it is stored. */
export function asTableColumn(expr: Expr, isMaterialized: boolean, context: Context): Expr {
  if (expr.type.kind === 'string') return indirectJson(storable(expr, context), context);
  return isMaterialized ? materialized(expr, context) : expr;
}
