/** What the source would do for a query, given its indexes. The thresholds apply to this, not to our own work. */
import { type Column, type ColumnId, columnsOf, type Expr, isCall } from '../../../sql/expression.js';
import type { IndexSchema } from '../../../sql/schema.js';
import { factsOf } from '../../table-facts.js';
import { expressionsOf, nodesOf, outputIdsOf, type Plan, type Scan } from '../logical.js';
import type { Statement } from '../statement.js';
import { selectivity } from './rows.js';

export interface SourceWork {
  readonly records: number;
  /** In the units of MySQL's optimizer. */
  readonly cost: number;
  /** Bounds on both that hold whatever the literals are. */
  readonly worst: { readonly records: number; readonly cost: number };
}

const COST_PER_RECORD = 0.2;
const COST_PER_PAIR = 0.1;

interface Access {
  readonly scan: Scan;
  readonly rows: number;
  readonly indexes: readonly IndexSchema[];
  readonly conditions: readonly Expr[];
}

/** Records read by one probe of a table, and whether that is one at most. */
interface Lookup {
  readonly records: number;
  readonly unique: boolean;
  readonly indexed: boolean;
}

/** Imitates nested loops: at each step, the table that is cheapest to reach from those before it. */
export function sourceWork(root: Plan, statement: Statement): SourceWork {
  const nodes = [root, ...statement.subplans.map(({ plan }) => plan)].flatMap(nodesOf);
  const conditions = nodes.flatMap((node) =>
    node.kind === 'filter' || node.kind === 'join' ? expressionsOf(node) : [],
  );
  const links = conditions.flatMap((condition) => {
    const sides = isCall(condition, '=') ? condition.args.filter((arg) => arg.kind === 'column') : [];
    return sides.length === 2 ? [sides, sides.toReversed()] : [];
  });
  const padded = new Set(
    nodes.flatMap((node) =>
      node.kind === 'join' && node.type !== 'inner' && node.type !== 'semi' ? nodesOf(node.right) : [],
    ),
  );
  const scans = new Map(
    nodes.flatMap((node) => (node.kind === 'scan' ? [[node, accessTo(node, nodes, statement)] as const] : [])),
  );
  let pending = [...scans.values()];

  const reached = new Set<ColumnId>();
  const work = { records: 0, pairs: 0, rows: 1 };
  const worst = { records: 0, pairs: 0, rows: 1 };
  while (pending.length > 0) {
    const joined = new Set(links.filter(([, other]) => reached.has(other!.id)).map(([own]) => own!.id));
    const ready =
      reached.size === 0 && pending.some(({ scan }) => !padded.has(scan))
        ? pending.filter(({ scan }) => !padded.has(scan))
        : pending;
    const steps = ready.map((access) => ({ access, ...cheapestLookup(access, joined, statement) }));
    const total = (step: Lookup): number => step.records * (step.indexed ? work.rows : 1);
    const { access, ...lookup } = steps.reduce((a, b) => (total(b) < total(a) ? b : a));
    const linked = access.scan.columns.some((column) => column && joined.has(column.id));
    const kept = Math.max(1, Math.min(lookup.records, access.rows * selectivity(access.conditions, statement)));

    work.records += total(lookup);
    work.pairs += lookup.indexed || reached.size === 0 ? 0 : work.rows * kept;
    work.rows = linked && !lookup.indexed ? Math.max(work.rows, kept) : work.rows * kept;
    worst.records += lookup.unique ? worst.rows : access.rows;
    worst.rows *= lookup.unique ? 1 : Math.max(1, access.rows);
    worst.pairs += worst.rows;
    for (const id of outputIdsOf(access.scan)) reached.add(id);
    pending = pending.filter((other) => other !== access);
  }

  const only = scans.size === 1 ? [...scans.values()][0] : undefined;
  const records = Math.min(work.records, only ? stoppingEarly(root, only, statement) : Infinity);
  const costOf = (read: number, pairs: number): number => read * COST_PER_RECORD + pairs * COST_PER_PAIR;
  return {
    records,
    cost: costOf(records, work.pairs),
    worst: { records: worst.records, cost: costOf(worst.records, worst.pairs) },
  };
}

function accessTo(scan: Scan, nodes: readonly Plan[], statement: Statement): Access {
  const table = statement.version.tables[scan.table]!;
  const { primaryKey, indexes } = table.schema;
  const own = nodes.find((node) => node.kind === 'filter' && node.input === scan);
  const conditions = own ? expressionsOf(own) : [];
  return { scan, rows: factsOf(table).rows, indexes: [{ columns: primaryKey, unique: true }, ...indexes], conditions };
}

/** Whether an index on the column can find the rows that pass the condition. */
function narrows(condition: Expr, column: Column): boolean {
  if (condition.kind !== 'call') return false;
  const { name, args } = condition;
  if (name === 'or' || name === 'and') return args[name === 'or' ? 'every' : 'some']((arg) => narrows(arg, column));
  if (name === 'like' && args[1]!.kind === 'constant' && args[1]!.value instanceof Uint8Array) {
    if ('%_'.includes(String.fromCharCode(args[1]!.value[0] ?? 0))) return false;
  } else if (!['=', '<=>', '<', '<=', '>', '>=', 'in', 'isNull'].includes(name)) return false;
  return columnsOf(condition).length === 1 && args.some((arg) => arg.kind === 'column' && arg.id === column.id);
}

function cheapestLookup(
  { scan, rows, indexes, conditions }: Access,
  joined: ReadonlySet<ColumnId>,
  statement: Statement,
): Lookup {
  let best: Lookup = { records: rows, unique: false, indexed: false };
  for (const index of indexes) {
    let [records, equalities, indexed] = [rows, 0, false];
    for (const column of index.columns.map((position) => scan.columns[position])) {
      if (!column) break;
      const usable = conditions.filter((condition) => narrows(condition, column));
      indexed ||= joined.has(column.id);
      records *= joined.has(column.id)
        ? 1 / statement.statisticsOf(column.id).distinct
        : selectivity(usable, statement);
      if (joined.has(column.id) || usable.some((condition) => isCall(condition, '='))) equalities++;
      else if (!usable.some((condition) => isCall(condition, 'in'))) break;
    }
    const unique = index.unique && equalities > 0 && equalities === index.columns.length;
    if (unique) return { records: 1, unique, indexed };
    if (records < best.records) best = { records: Math.max(1, records), unique, indexed };
  }
  return best;
}

/** Records read from a lone table when a LIMIT in index order, or the MIN or MAX of an index, ends the scan. */
function stoppingEarly(plan: Plan, access: Access, statement: Statement): number {
  const leads = (expr: Expr | undefined): boolean =>
    expr?.kind === 'column' &&
    access.indexes.some(({ columns }) => access.scan.columns[columns[0] ?? -1]?.id === expr.id);
  const blocking = nodesOf(plan).filter(
    (node) =>
      node.kind === 'aggregate' || node.kind === 'window' || (node.kind === 'sort' && !leads(node.keys[0]?.column)),
  );
  const [first] = blocking;
  if (
    blocking.length === 1 &&
    first?.kind === 'aggregate' &&
    first.keys.length === 0 &&
    access.conditions.length === 0
  ) {
    const fromIndex = first.accumulations.every(
      ({ accumulator, args }) => ['min', 'max'].includes(accumulator) && leads(args[0]),
    );
    return fromIndex ? 1 : Infinity;
  }
  const limit = nodesOf(plan).find((node) => node.kind === 'limit');
  return limit && !first
    ? (limit.offset + limit.count) / Math.max(selectivity(access.conditions, statement), 1e-9)
    : Infinity;
}
