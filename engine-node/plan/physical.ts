/** A plan as it runs: plain data, cut into slices at its exchanges. */
import { type Column, type ColumnId, type Expr, visit } from '../../sql/expression.js';
import type { Accumulation, Definition, Iteration, Join, JoinType, NumberColumn, SortKey, Window } from './logical.js';
import type { OddDateRule } from './odd-dates.js';
import type { Leaders } from './window-calls.js';

/** Position in the plan's slices. The first ones are the statement's subplans, so `Shared.subquery` is one too. */
export type SliceId = number;

/** Each task of a slice takes splits of the source, passes their rows through the steps, and feeds the exchange. */
export interface Slice {
  readonly source: Source;
  readonly steps: readonly Step[];
  readonly output: readonly Column[];
  readonly exchange: Exchange;
  /** When false there is one task, which takes the splits in order. */
  readonly parallel: boolean;
  /** An estimate of what it passes to the exchange. */
  readonly rows: number;
}

export type Source = TableScan | Receive | Append | IterationScan | { readonly kind: 'one-row' };

/** Rows whose value is not among the keys of a join table cannot match it. A scan may drop them, but need not. */
export interface KeyFilter {
  readonly column: Column;
  readonly slice: SliceId;
  readonly key: number;
}

interface Filtered {
  readonly conditions: readonly Expr[];
  readonly keyFilters: readonly KeyFilter[];
}

export interface TableScan extends Filtered {
  readonly kind: 'table-scan';
  readonly table: number;
  readonly alias: string;
  readonly columns: readonly { readonly column: ColumnId; readonly position: number }[];
  readonly numbers: readonly NumberColumn<ColumnId>[];
  /** Set when a split must have all the rows of its first-key values, and those lie in several segments. */
  readonly byKeyRange?: true;
  /** Set when only the first rows in this order are kept. Once a sort has seen those, it turns the others away cheaply. */
  readonly bestFirst?: SortKey;
  /** `columns` are those of its dates that the source might make zero. */
  readonly oddDates?: OddDateRule & { readonly columns: readonly Column[] };
}

export interface Receive extends Filtered {
  readonly kind: 'receive';
  readonly slice: SliceId;
  readonly columns: readonly { readonly column: ColumnId; readonly from: ColumnId }[];
  /** When reading a join table: the slice that marks its matched rows, and the column that shows the marks. */
  readonly marks?: { readonly by: SliceId; readonly column: ColumnId };
}

/** Reads the rows of several slices, whose outputs match its columns by position. */
export interface Append extends Filtered {
  readonly kind: 'append';
  readonly slices: readonly SliceId[];
  readonly columns: readonly ColumnId[];
  /** When set, the second slice is run again and again until it gives no rows. */
  readonly recursion?: number;
}

export interface IterationScan extends Filtered, Omit<Iteration, 'columns'> {
  readonly columns: readonly ColumnId[];
}

export type Step =
  | { readonly kind: 'filter'; readonly conditions: readonly Expr[] }
  | { readonly kind: 'compute'; readonly definitions: readonly Definition[] }
  | Probe
  | AggregateStep
  | WindowStep
  | SortStep
  | ThinningStep
  | { readonly kind: 'limit'; readonly offset: number; readonly count: number };

/** Looks each row up in a join table. With no keys, it is a nested loop. `mark-table` marks matches and emits nothing. */
export interface Probe {
  readonly kind: 'probe';
  readonly type: JoinType | 'mark-table';
  readonly slice: SliceId;
  /** One for each of the table's keys. */
  readonly keys: readonly { readonly expr: Expr; readonly nullSafe: boolean }[];
  readonly residual: readonly Expr[];
  readonly mark?: ColumnId;
  readonly subquery?: Join['subquery'];
}

/**
 * Where all the rows of a group are found: next to each other, within one split that is a short range of the group's key,
 * within one split, or anywhere in the task's input.
 */
export type GroupSpan = 'run' | 'range' | 'split' | 'task';

/** A power of two, so that the low bits tell the keys of one range apart. */
export const MOST_KEYS_IN_RANGE = 2 ** 16;

export interface AggregateStep {
  readonly kind: 'aggregate';
  readonly keys: readonly Column[];
  readonly accumulations: readonly Accumulation[];
  readonly span: GroupSpan;
  readonly phase: 'only' | 'partial' | 'final';
  /** Estimates. */
  readonly inputRows: number;
  readonly groups: number;
}

export interface WindowStep extends Pick<Window, 'kind' | 'partition' | 'order' | 'calls'> {
  /** Further keys, which order rows without making them any less peers. */
  readonly ties: readonly SortKey[];
  /** All that it reads or passes on. */
  readonly columns: readonly Column[];
  readonly span: 'split' | 'task';
}

export interface SortStep {
  readonly kind: 'sort';
  readonly keys: readonly SortKey[];
  readonly ties: readonly SortKey[];
  readonly columns: readonly Column[];
  /** Rows after this many are not needed. */
  readonly keep?: number;
  /** So many rows will be dropped unread, so any will do for them. */
  readonly skip?: number;
  /** When set, `keep` is for each partition, and the partitions come in no order. */
  readonly partition?: readonly Column[];
}

/** Drops the rows that those before them show to be no leaders. It passes all leaders on at once, and some other rows. */
export interface ThinningStep extends Pick<Window, 'partition' | 'order'>, Leaders {
  readonly kind: 'thin';
}

export type Exchange =
  /** Any task may read any row. One task's rows stay in order. */
  | { readonly kind: 'gather' }
  /** The same, from one task to several. */
  | { readonly kind: 'round-robin' }
  /** The same, in formats that do not depend on the slice, so that one reader can take several slices' rows. */
  | { readonly kind: 'append' }
  /** Rows with equal keys end up in one split. */
  | { readonly kind: 'repartition'; readonly keys: readonly Column[] }
  | JoinTableExchange
  | { readonly kind: 'result' };

/** A `filter` table only gives key filters, and a `mark` table has room for marks. */
export interface JoinTableExchange {
  readonly kind: 'join-table';
  readonly keys: readonly Column[];
  readonly use: 'probe' | 'mark' | 'filter';
  /** One table for all tasks, one each, or one that is built and probed partition by partition. */
  readonly layout: 'shared' | 'broadcast' | 'partitioned';
  /** A guess that no key has several rows. */
  readonly seemsUnique?: boolean;
}

export interface PhysicalPlan {
  readonly slices: readonly Slice[];
  readonly root: SliceId;
}

export const holdsRows = ({ kind }: Step): boolean => kind === 'aggregate' || kind === 'window' || kind === 'sort';

export const endsWithSplit = (step: Step): boolean => 'span' in step && step.span !== 'task';

export const isPartitioned = (exchange: Exchange): boolean =>
  exchange.kind === 'repartition' || (exchange.kind === 'join-table' && exchange.layout === 'partitioned');

export const filtersOf = ({ source }: Slice): Filtered =>
  source.kind === 'one-row' ? { conditions: [], keyFilters: [] } : source;

/** The keys of a join table that these slices' scans would like a set of. */
export function filteringKeys(readers: readonly Slice[], table: SliceId): Set<number> {
  const keyFilters = readers.flatMap((reader) => filtersOf(reader).keyFilters);
  return new Set(keyFilters.filter(({ slice }) => slice === table).map(({ key }) => key));
}

function mapStep(step: Step, map: (expr: Expr) => Expr): Step {
  switch (step.kind) {
    case 'filter':
      return { ...step, conditions: step.conditions.map(map) };
    case 'compute':
      return { ...step, definitions: step.definitions.map((each) => ({ ...each, expr: map(each.expr) })) };
    case 'probe':
      return {
        ...step,
        keys: step.keys.map((key) => ({ ...key, expr: map(key.expr) })),
        residual: step.residual.map(map),
      };
    case 'aggregate':
      return { ...step, accumulations: step.accumulations.map((each) => ({ ...each, args: each.args.map(map) })) };
    case 'window':
    case 'sort':
    case 'thin':
    case 'limit':
      return step;
  }
}

export function mapExpressions(slice: Slice, map: (expr: Expr) => Expr): Slice {
  const { source, steps } = slice;
  return {
    ...slice,
    source: source.kind === 'one-row' ? source : { ...source, conditions: source.conditions.map(map) },
    steps: steps.map((step) => mapStep(step, map)),
  };
}

/** The slices whose one value this one reads. */
export function subqueriesOf(slice: Slice): SliceId[] {
  const slices = new Set<SliceId>();
  mapExpressions(slice, (expr) => {
    visit(expr, (part) => part.kind === 'shared' && slices.add(part.subquery));
    return expr;
  });
  return [...slices];
}

/** The slices that must finish before this one starts. */
export function prerequisitesOf(slice: Slice): SliceId[] {
  const { source, steps } = slice;
  const slices = steps.flatMap((step) => (step.kind === 'probe' ? [step.slice] : []));
  slices.push(...filtersOf(slice).keyFilters.map((keyFilter) => keyFilter.slice));
  if (source.kind === 'receive') slices.push(source.slice, ...(source.marks ? [source.marks.by] : []));
  if (source.kind === 'append') slices.push(...source.slices.slice(0, source.recursion === undefined ? undefined : 1));
  return [...new Set([...slices, ...subqueriesOf(slice)])];
}

export const hasRecursion = ({ slices }: PhysicalPlan): boolean =>
  slices.some(({ source }) => source.kind === 'append' && source.recursion !== undefined);

/** The slices that each round of a recursion must run anew: those that its rows reach or mark, and all after them. */
export function slicesRepeatedBy({ slices }: PhysicalPlan, recursion: number, step: SliceId): SliceId[] {
  const after = (isStart: (id: SliceId) => boolean): Set<SliceId> => {
    const reached = new Map<SliceId, boolean>();
    const reaches = (id: SliceId): boolean => {
      if (!reached.has(id)) reached.set(id, prerequisitesOf(slices[id]!).filter(reaches).length > 0 || isStart(id));
      return reached.get(id)!;
    };
    reaches(step);
    return new Set([...reached.keys()].filter(reaches));
  };
  const varying = after((id) => {
    const { source } = slices[id]!;
    return source.kind === 'iteration' && source.recursion === recursion;
  });
  const marked = slices.flatMap(({ source }) =>
    source.kind === 'receive' && source.marks && varying.has(source.marks.by) ? [source.slice] : [],
  );
  return [...after((id) => varying.has(id) || marked.includes(id))];
}
