import { shown } from '../../sql/functions/results.js';
import { StatementHints } from '../../sql/hints/statement-hints.js';
import type { TableName } from '../../sql/schema.js';
import type { Session } from '../../sql/session.js';
import type { ParallelSettings } from '../../sql/settings.js';
import { parseQuery } from '../../sql/syntax/parse.js';
import type { Version } from '../../store/version.js';
import type { ResultColumn } from '../client.js';
import { factsOf } from '../table-facts.js';
import { bindQuery } from './bind/query.js';
import { type SourceWork, sourceWork } from './estimate/source-work.js';
import { nodesOf, type Subplan } from './logical.js';
import { oddDateRuleOf } from './odd-dates.js';
import type { PhysicalPlan } from './physical.js';
import { KeyNumberer } from './rewrites/number-keys.js';
import { rewrite } from './rewrites/rewrite.js';
import { cutIntoSlices } from './slices/cut-into-slices.js';
import type { Spilling } from './slices/spilling.js';
import { Statement } from './statement.js';
import { decliningUnreadableDates } from './unreadable-dates.js';

export interface PlannedQuery {
  readonly plan: PhysicalPlan;
  readonly forSpilling: (how: Spilling) => PhysicalPlan;
  /** A faster plan for one node that has about this many bytes to spare for key numbers. */
  readonly numbered?: { readonly plan: PhysicalPlan; readonly bytes: number };
  readonly columns: readonly ResultColumn[];
  readonly tables: readonly TableName[];
  readonly sourceWork: SourceWork;
  /** The rows of the tables, once for each scan. */
  readonly scannedRows: number;
  /** About hints. */
  readonly warnings: readonly string[];
  /** Set when hints conflict, so that the plan is serial. */
  readonly serialBecause?: string;
  /** Whether hints forbid every parallel scan. */
  readonly scansSerially: boolean;
}

export interface PlanRequest {
  readonly sql: string;
  readonly session: Session;
  readonly settings: ParallelSettings;
  readonly statementTime: () => number;
  /** The plan is then parallel even at a degree of 1, which is for each node. */
  readonly acrossNodes?: boolean;
}

/** From text to slices: parse, bind, rewrite, cut. The plan holds only for this version, whose facts it relies on. */
export function planQuery(request: PlanRequest, version: Version, spilling?: Spilling): PlannedQuery {
  const { sql, session, settings, statementTime, acrossNodes = false } = request;
  const query = parseQuery(sql, session);
  const hints = new StatementHints(sql, session);
  hints.applyTo(settings);
  const statement = new Statement(version, { ...session, standalone: version.standalone, statementTime }, hints);
  statement.acrossNodes = acrossNodes;
  const { plan: bound, outputs } = bindQuery(query, { statement, commonTables: [] }, 'client');
  statement.oddDateRule = oddDateRuleOf(query, bound, statement);
  const result = statement.name(
    bound,
    outputs.map(({ expr }) => shown(expr, statement.context)),
  );
  const root = rewrite(result.plan, statement);
  const { serialBecause } = statement;
  const parallel = (acrossNodes || settings.max_parallel_degree > 1) && serialBecause === undefined;
  const scans = [root, ...statement.subplans.map(({ plan }) => plan)]
    .flatMap(nodesOf)
    .filter((node) => node.kind === 'scan');
  const scanned = scans.map(({ table }) => table);
  return {
    scannedRows: scanned.reduce((sum, table) => sum + factsOf(version.tables[table]!).rows, 0),
    warnings: hints.warnings(),
    serialBecause,
    scansSerially: scans.every(({ serial }) => serial),
    sourceWork: sourceWork(root, statement),
    tables: [...new Set(scanned.map((table) => version.tables[table]!.schema)), ...statement.views].map(
      ({ database, name }) => ({ database, name }),
    ),
    columns: result.columns.map(({ type, nullable }, i) => ({ name: outputs[i]!.name, type, nullable })),
    plan: physical({ plan: root, columns: result.columns }, statement, parallel, spilling),
    forSpilling: (how) => planQuery(request, version, how).plan,
    numbered: acrossNodes ? undefined : withKeyNumbers({ plan: root, columns: result.columns }, statement, parallel),
  };
}

function physical(root: Subplan, statement: Statement, parallel: boolean, spilling?: Spilling): PhysicalPlan {
  return decliningUnreadableDates(cutIntoSlices(root, statement, parallel, spilling), root.plan, statement);
}

/** It rewrites the statement's subplans, so it comes last. */
function withKeyNumbers(root: Subplan, statement: Statement, parallel: boolean): PlannedQuery['numbered'] {
  const numberer = new KeyNumberer(statement);
  const plan = numberer.rewriteStatement(root.plan);
  const { bytes } = numberer;
  return bytes > 0 ? { plan: physical({ ...root, plan }, statement, parallel), bytes } : undefined;
}
