import { decline, MyriadError } from '../../../sql/errors.js';
import type { Column } from '../../../sql/expression.js';
import { compare } from '../../../sql/functions/comparisons.js';
import { asStored, rezoned } from '../../../sql/functions/dates/timestamps.js';
import { conjunctsOf, toCondition } from '../../../sql/functions/logic.js';
import type { Join, TableExpression } from '../../../sql/syntax/tree.js';
import { join, outputIdsOf, type Plan } from '../logical.js';
import { attachAll, plainClause, type SubqueryJoin } from './clause.js';
import { bindExpression } from './expression.js';
import { bindLateral, hasLateral, isLateral, uncorrelated } from './lateral.js';
import { findColumn, type Relation, sameColumnName, type Scope, type ScopeColumn, valueOf } from './scope.js';
import { bindTable } from './table.js';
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
  const strategy = scope.hints?.joinStrategy(aliasOf(node.left), aliasOf(node.right));
  const hinted = { strategy, straight: straight || node.straight || strategy !== undefined };
  const joined = (...parts: Parameters<typeof join>): Plan => {
    const plan = { ...join(...parts), ...hinted };
    return isLateral(node.right) ? uncorrelated(plan, scope.statement) : plan;
  };
  const [kept, other] = node.type === 'right' ? [written[1], written[0]] : written;
  const padded = node.type === 'inner' ? other : asPadded(other, scope);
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
    node.using || node.natural ? [...pairs.map(([a]) => a), ...others] : [...first.columns, ...second.columns];
  const clause = plainClause({ ...scope, from: { tables, columns } });
  if (node.type === 'inner') {
    return {
      plan: bindWhere(joined('inner', kept.plan, padded.plan, equalities), node.on, clause),
      tables,
      columns,
    };
  }

  const conditions = node.on ? conjunctsOf(toCondition(bindExpression(node.on, clause))) : equalities;
  for (const id of outputIdsOf(padded.plan)) scope.statement.paddedColumns.add(id);
  const reads = (plan: Plan) => (subquery: SubqueryJoin) => subquery.reads.every(({ id }) => outputIdsOf(plan).has(id));
  const onLeft = clause.subqueries.filter(reads(kept.plan));
  const onRight = clause.subqueries.filter((subquery) => !onLeft.includes(subquery));
  if (!onRight.every(reads(padded.plan))) decline("a subquery in an outer join's condition reads both sides");
  return {
    plan: joined('left', attachAll(kept.plan, onLeft), attachAll(padded.plan, onRight), conditions),
    tables,
    columns,
  };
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
  const padded = new Map(
    usable.map((column, i) => [
      column,
      { ...column, value: rezoned(valueOf(column), { ...columns[i]!, nullable: true }) },
    ]),
  );
  const replace = (list: readonly ScopeColumn[]): ScopeColumn[] => list.map((column) => padded.get(column) ?? column);
  return {
    plan,
    columns: replace(relation.columns),
    tables: relation.tables.map((table) => ({ ...table, columns: replace(table.columns) })),
  };
}
