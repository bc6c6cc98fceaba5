import { decline, MyriadError } from '../../../sql/errors.js';
import type { Column } from '../../../sql/expression.js';
import { compare } from '../../../sql/functions/comparisons.js';
import { asStored, rezoned } from '../../../sql/functions/dates/timestamps.js';
import type { Join, TableExpression } from '../../../sql/syntax/tree.js';
import { join, outputIdsOf, type Plan } from '../logical.js';
import { plainClause } from './clause.js';
import { bindLateral, hasLateral, isLateral, uncorrelated } from './lateral.js';
import { bindOuterCondition, requireNoSemiJoinInside } from './outer-join.js';
import { findColumn, type Relation, sameColumnName, type Scope, type ScopeColumn, valueOf } from './scope.js';
import { bindTable } from './table.js';
import { paddedValue } from './padded-values.js';
import { bindWhere } from './where.js';

/** The name by which hints know a lone table. */
export function aliasOf(node: TableExpression | null): string | undefined {
  if (node?.kind === 'table') return node.alias ?? node.name;
  return node?.kind === 'derived' ? node.alias : undefined;
}

/** With `straight`, tables are joined in the order that they are written. */
export function bindFrom(node: TableExpression | null, scope: Scope, straight: boolean): Relation {
  if (!node) return { plan: { kind: 'one-row' }, tables: [], columns: [] };
  return node.kind === 'join' ? bindJoin(node, scope, straight) : bindTable(node, scope);
}

function bindSides({ type, left, right }: Join, scope: Scope, straight: boolean): [Relation, Relation] {
  const first = bindFrom(left, scope, straight);
  if (isLateral(right) && type !== 'right') return bindLateral(right, first, scope);
  // A name that it should find further left would be taken for one of an enclosing query.
  if (scope.outer && hasLateral(right)) decline('a LATERAL table is nested in a join within a subquery');
  return [first, bindFrom(right, scope, straight)];
}

function bindJoin(node: Join, scope: Scope, straight: boolean): Relation {
  const written = bindSides(node, scope, straight);
  requireNoSemiJoinInside(node, scope.statement.context);
  const strategy = scope.hints?.joinStrategy(aliasOf(node.left), aliasOf(node.right));
  const hinted = { strategy, straight: straight || node.straight || strategy !== undefined };
  const joined = (...parts: Parameters<typeof join>): Plan => {
    const plan = { ...join(...parts), ...hinted };
    return isLateral(node.right) ? uncorrelated(plan, scope.statement) : plan;
  };
  const [kept, other] = node.type === 'right' ? [written[1], written[0]] : written;
  // A LATERAL aggregate's values are already in the left rows.
  const isAlwaysMatched =
    isLateral(node.right) && other.plan.kind === 'one-row' && node.on?.kind === 'boolean' && node.on.value;
  const padded = node.type === 'inner' || isAlwaysMatched ? other : asPadded(other, scope);
  const [first, second] = node.type === 'right' ? [padded, kept] : [kept, padded];

  const tables = [...first.tables, ...second.tables];
  const repeated = second.tables.find((b) =>
    first.tables.some((a) => a.alias === b.alias && a.database === b.database),
  );
  if (repeated) throw new MyriadError('duplicateAlias', `Not unique table/alias: '${repeated.alias}'`);

  const pairs = commonColumns(node, kept, padded);
  const equalities = pairs.map(([a, b]) => compare('=', valueOf(a), valueOf(b), scope.statement.context));
  const others = [...kept.columns, ...padded.columns].filter((column) => !pairs.flat().includes(column));
  const columns =
    node.using || node.natural
      ? [...pairs.map(([a]) => ({ ...a, isCommon: true })), ...others]
      : [...first.columns, ...second.columns];
  if (isAlwaysMatched) return { plan: kept.plan, tables, columns };
  const clause = plainClause({ ...scope, from: { tables, columns } });
  if (node.type === 'inner') {
    return {
      plan: bindWhere(joined('inner', kept.plan, padded.plan, equalities), node.on, clause),
      tables,
      columns,
    };
  }

  const sides = node.on
    ? bindOuterCondition(node.on, kept.plan, padded.plan, clause.scope)
    : { left: kept.plan, right: padded.plan, conditions: equalities };
  for (const id of outputIdsOf(padded.plan)) scope.statement.paddedColumns.add(id);
  return { plan: joined('left', sides.left, sides.right, sides.conditions), tables, columns };
}

function commonColumns({ using, natural }: Join, kept: Relation, padded: Relation): [ScopeColumn, ScopeColumn][] {
  const shown = (columns: readonly ScopeColumn[]) => columns.filter(({ invisible }) => !natural || !invisible);
  const pairs = shown(kept.columns).flatMap(({ name }): [ScopeColumn, ScopeColumn][] => {
    const match =
      natural || using?.some((listed) => sameColumnName(listed, name))
        ? findColumn(shown(padded.columns), name)
        : undefined;
    return match ? [[findColumn(kept.columns, name)!, match]] : [];
  });
  const missing = using?.find((listed) => !pairs.some(([{ name }]) => sameColumnName(listed, name)));
  if (missing) throw new MyriadError('unknownColumn', `Unknown column '${missing}' in 'from clause'`);
  return pairs;
}

/** An outer join makes every column NULL in the rows that it pads, so even a constant must be computed below it. */
function asPadded(relation: Relation, { statement }: Scope): Relation {
  const all = [...new Set([...relation.columns, ...relation.tables.flatMap(({ columns }) => columns)])];
  const usable = all.filter(({ value }) => !(value instanceof MyriadError));
  const isOwn = ({ id }: Column): boolean => outputIdsOf(relation.plan).has(id);
  const { plan, columns } = statement.name(relation.plan, usable.map(valueOf).map(asStored), isOwn);
  const above = new Map(
    usable.map((column, i) => {
      const value = paddedValue(valueOf(column), columns[i]!, statement);
      return [column, { ...column, value: value instanceof MyriadError ? value : rezoned(valueOf(column), value) }];
    }),
  );
  const replace = (list: readonly ScopeColumn[]): ScopeColumn[] => list.map((column) => above.get(column) ?? column);
  return {
    plan,
    columns: replace(relation.columns),
    tables: relation.tables.map((table) => ({ ...table, columns: replace(table.columns) })),
  };
}
