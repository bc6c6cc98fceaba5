import { shown } from '../../sql/functions/decimals.js';
import type { TableName } from '../../sql/schema.js';
import type { Session } from '../../sql/session.js';
import type { Query } from '../../sql/syntax/tree.js';
import type { Version } from '../../store/version.js';
import type { ResultColumn } from '../client.js';
import { bindQuery } from './bind/query.js';
import { type SourceWork, sourceWork } from './estimate/source-work.js';
import { nodesOf } from './logical.js';
import type { PhysicalPlan } from './physical.js';
import { rewrite } from './rewrites/rewrite.js';
import { cutIntoSlices } from './slices/cut-into-slices.js';
import { Statement } from './statement.js';

export interface PlannedQuery {
  readonly plan: PhysicalPlan;
  readonly columns: readonly ResultColumn[];
  readonly tables: readonly TableName[];
  readonly sourceWork: SourceWork;
}

/** From syntax to slices: bind, rewrite, cut. The plan holds only for this version, whose facts it relies on. */
export function planQuery(
  query: Query,
  version: Version,
  session: Session,
  parallel: boolean,
  statementTime: () => number,
): PlannedQuery {
  const statement = new Statement(version, { ...session, standalone: version.standalone, statementTime });
  const { plan: bound, outputs } = bindQuery(query, { statement, commonTables: [] }, 'client');
  const result = statement.name(
    bound,
    outputs.map(({ expr }) => shown(expr, statement.context)),
  );
  const root = rewrite(result.plan, statement);
  const scanned = [root, ...statement.subplans.map(({ plan }) => plan)]
    .flatMap(nodesOf)
    .flatMap((node) => (node.kind === 'scan' ? [node.table] : []));
  return {
    sourceWork: sourceWork(root, statement),
    tables: [...new Set(scanned)]
      .map((table) => version.tables[table]!.schema)
      .map(({ database, name }) => ({ database, name })),
    columns: result.columns.map(({ type, nullable }, i) => ({ name: outputs[i]!.name, type, nullable })),
    plan: cutIntoSlices({ plan: root, columns: result.columns }, statement, parallel),
  };
}
