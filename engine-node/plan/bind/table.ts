import { decline, MyriadError } from '../../../sql/errors.js';
import { columnsOf } from '../../../sql/expression.js';
import { asStored, rezoned } from '../../../sql/functions/dates/timestamps.js';
import { columnValue } from '../../../sql/functions/results.js';
import type { ColumnSchema, TableName } from '../../../sql/schema.js';
import type { DerivedTable, TableReference } from '../../../sql/syntax/tree.js';
import type { SqlType } from '../../../sql/types.js';
import { statisticsOfTable } from '../estimate/statistics.js';
import { noteIndexedExpressions } from './indexed-expressions.js';
import { asMergedOrStored } from './merging.js';
import { keepingUnrounded } from './pushed-conditions.js';
import { bindQuery } from './query.js';
import {
  type BoundQuery,
  asTableColumn,
  type Relation,
  sameColumnName,
  sameTableName,
  type Scope,
  valueOf,
} from './scope.js';
import { bindView } from './view.js';
import { withVirtualColumns } from './virtual-columns.js';

export function bindTable(node: TableReference | DerivedTable, scope: Scope): Relation {
  const { statement } = scope;
  if (node.kind === 'derived') {
    const query = asMergedOrStored(bindQuery(node.query, scope, 'table'), statement);
    return relationOf(asTable(query, node.columns, scope), node.alias);
  }
  const ignoresCase = statement.context.dialect.flavor === 'mariadb';
  const common = scope.commonTables.findLast(({ name }) =>
    ignoresCase ? sameColumnName(name, node.name) : sameTableName(name, node.name, statement),
  );
  return common && node.database === null
    ? relationOf(common.read(), node.alias ?? node.name)
    : bindStoredTable(node, scope);
}

const withSignedness = ({ type, declaredType }: ColumnSchema): SqlType =>
  type!.kind === 'decimal' && declaredType.includes('unsigned') ? { ...type!, unsigned: true } : type!;

function bindStoredTable(node: TableReference, scope: Scope): Relation {
  const { statement, hints } = scope;
  const { version, context } = statement;
  const database = node.database ?? context.database;
  if (database === null) throw new MyriadError('noDatabase', 'No database selected');
  const isIt = (table: TableName): boolean =>
    sameTableName(table.name, node.name, statement) && sameTableName(table.database, database, statement);
  const position = version.tables.findIndex(({ schema }) => isIt(schema));
  const table = version.tables[position];
  if (!table) {
    const view = version.views.find(isIt);
    if (view) return relationOf(bindView(view, scope), node.alias ?? node.name, database);
    if (version.standalone) throw new MyriadError('unknownTable', `Table '${database}.${node.name}' doesn't exist`);
    return decline(`${database}.${node.name}: ${version.unavailable.find(isIt)?.reason ?? 'it is not mirrored'}`);
  }
  if (context.sqlMode.includes('PAD_CHAR_TO_FULL_LENGTH')) decline('sql_mode has PAD_CHAR_TO_FULL_LENGTH');

  const statistics = statisticsOfTable(table);
  const scanned = table.schema.columns.map(
    (column, i) => column.type && statement.newColumn(withSignedness(column), column.nullable, statistics[i]),
  );
  for (const [i, column] of scanned.entries()) {
    const { indexedPrefixes } = table.schema.columns[i]!;
    if (column) statement.storedColumns.add(column.id);
    if (column && indexedPrefixes) statement.indexedPrefixes.set(column.id, indexedPrefixes);
  }
  const stored = table.schema.columns.map(({ name, declaredType, invisible }, i) => ({
    name,
    value: scanned[i]
      ? columnValue(scanned[i], context)
      : new MyriadError('declined', `the column ${node.name}.${name} (${declaredType}) is not mirrored`),
    invisible,
  }));
  const columns = withVirtualColumns(stored, table.schema.columns, statement);
  const { primaryKey, indexes, indexedExpressions = [] } = table.schema;
  for (const position of [...primaryKey, ...indexes.flatMap((index) => index.columns)])
    if (scanned[position]) statement.indexedColumns.add(scanned[position].id);
  noteIndexedExpressions(indexedExpressions, columns, statement);
  const alias = node.alias ?? node.name;
  return {
    plan: {
      kind: 'scan',
      table: position,
      columns: scanned,
      alias,
      ...hints?.scanOf(alias),
      gathered: hints?.isGathered(alias),
    },
    tables: [{ database, alias, columns }],
    columns,
  };
}

export function relationOf(
  { plan, outputs, unusable = [] }: BoundQuery,
  alias: string,
  database: string | null = null,
): Relation {
  const columns = [...outputs.map(({ name, expr }) => ({ name, value: expr })), ...unusable];
  return { plan, tables: [{ database, alias, columns }], columns };
}

export function asTable(query: BoundQuery, renamed: readonly string[] | null, { statement }: Scope): BoundQuery {
  if (renamed) query.unusable?.forEach(valueOf);
  if (renamed && renamed.length !== query.outputs.length) {
    throw new MyriadError('columnListLength', 'SELECT list and column names list have different column counts');
  }
  const names = renamed ?? query.outputs.map(({ name }) => name);
  const lowerCase = names.map((name) => name.toLowerCase());
  const repeated = names.find((_, i) => lowerCase.indexOf(lowerCase[i]!) !== i);
  if (repeated !== undefined) throw new MyriadError('duplicateColumn', `Duplicate column name '${repeated}'`);
  const exprs = query.outputs.map(({ expr }) => asTableColumn(expr, query.materialized, statement.context));
  if (!query.materialized) for (const { id } of columnsOf(...exprs)) statement.mergedColumns.add(id);
  // Plain queries stay expressions, which merge into their reader so that its conditions can reach the tables.
  const { plan, columns } = query.materialized
    ? keepingUnrounded(
        statement.name(query.plan, exprs.map(asStored)),
        query.outputs.map(({ expr }) => expr),
        statement,
      )
    : { plan: query.plan, columns: exprs.map(asStored) };
  return { ...query, plan, outputs: names.map((name, i) => ({ name, expr: rezoned(exprs[i]!, columns[i]!) })) };
}
