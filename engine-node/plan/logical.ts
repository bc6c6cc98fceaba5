/** What a statement computes, before anything is decided about threads. */
import { type Column, type ColumnId, columnsOf, type Expr } from '../../sql/expression.js';
import type { Accumulator } from '../../sql/functions/aggregates.js';
import type { Leaders, WindowCall } from './window-calls.js';

export type Plan =
  Scan | OneRow | Reuse | Filter | Compute | Join | Aggregate | Window | Sort | Limit | Union | Iteration;

export interface Scan {
  readonly kind: 'scan';
  /** Position in the version's tables. */
  readonly table: number;
  /** By position in the schema; null for a column that is not held. */
  readonly columns: readonly (Column | null)[];
  readonly numbers?: readonly NumberColumn[];
  readonly alias: string;
  /** What hints ask for. */
  readonly serial?: boolean;
  readonly drives?: boolean;
  readonly gathered?: boolean;
}

/** For each row, a number that stands for the value at `position`. Within a domain, equal values have equal numbers. */
export interface NumberColumn<C = Column> {
  readonly column: C;
  readonly position: number;
  readonly domain: string;
}

export interface OneRow {
  readonly kind: 'one-row';
}

/** Reads the rows of a subplan, which are computed once however often they are read. */
export interface Reuse {
  readonly kind: 'reuse';
  readonly subplan: number;
  readonly columns: readonly Column[];
}

export interface Filter {
  readonly kind: 'filter';
  readonly input: Plan;
  readonly conditions: readonly Expr[];
}

export interface Definition {
  readonly column: Column;
  readonly expr: Expr;
}

/** Adds columns. */
export interface Compute {
  readonly kind: 'compute';
  readonly input: Plan;
  readonly definitions: readonly Definition[];
}

/** `semi` and `anti` keep the left rows with and without a match; `mark` keeps all, and says which in a column. */
export type JoinType = 'inner' | 'left' | 'semi' | 'anti' | 'mark';

/**
 * `shared` builds one table that all tasks probe, and `broadcast` one for each task. `hash` repartitions both sides, and
 * `gather` brings both to one task.
 */
export type JoinStrategy = 'shared' | 'broadcast' | 'broadcast-left' | 'hash' | 'gather';

export type GroupStrategy = 'serial' | 'one-phase' | 'two-phase-gather' | 'two-phase-shuffle';

export interface Join {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: Plan;
  readonly right: Plan;
  readonly conditions: readonly Expr[];
  readonly mark?: Column;
  /** Set when hints fix the join's place, and perhaps more. */
  readonly straight?: boolean;
  readonly strategy?: JoinStrategy;
  /** Set when the right side is a subquery. */
  readonly subquery?: 'pushdown' | 'shared';
}

export interface Accumulation {
  readonly column: Column;
  readonly accumulator: Accumulator;
  readonly args: readonly Expr[];
}

/** Keys keep their ids, and so does a column that `any` carries through. With no keys there is always one row. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly input: Plan;
  readonly keys: readonly Column[];
  readonly accumulations: readonly Accumulation[];
  readonly strategy?: GroupStrategy;
  /** Set when a later aggregate merges its results, so that a group may come in several parts. */
  readonly isPartial?: boolean;
}

/** Adds columns that are computed from each row's partition. */
export interface Window {
  readonly kind: 'window';
  readonly input: Plan;
  readonly partition: readonly Column[];
  readonly order: readonly SortKey[];
  readonly calls: readonly WindowCall[];
  /** Set when a filter will drop all other rows, and no call sees those. */
  readonly kept?: Leaders;
  readonly serial?: boolean;
}

/** The rows of all its inputs, whose columns match its own by position. */
export interface Union {
  readonly kind: 'union';
  readonly inputs: readonly Subplan[];
  readonly columns: readonly Column[];
  /** When set, the second of two inputs is computed again and again until it has no rows. */
  readonly recursion?: number;
}

/** Within a recursion: the rows that it found last time, or all so far. */
export interface Iteration {
  readonly kind: 'iteration';
  readonly recursion: number;
  readonly rows: 'last' | 'all';
  readonly columns: readonly Column[];
}

export interface SortKey {
  readonly column: Column;
  readonly descending: boolean;
}

export interface Sort {
  readonly kind: 'sort';
  readonly input: Plan;
  readonly keys: readonly SortKey[];
  readonly serial?: boolean;
}

export interface Limit {
  readonly kind: 'limit';
  readonly input: Plan;
  readonly offset: number;
  readonly count: number;
}

/** A plan and the columns that its readers take from it. */
export interface Subplan {
  readonly plan: Plan;
  readonly columns: readonly Column[];
}

export function filter(input: Plan, conditions: readonly Expr[]): Plan {
  return conditions.length > 0 ? { kind: 'filter', input, conditions } : input;
}

export function join(type: JoinType, left: Plan, right: Plan, conditions: readonly Expr[]): Join {
  return { kind: 'join', type, left, right, conditions };
}

export function carry(column: Column): Accumulation {
  return { column, accumulator: 'any', args: [column] };
}

/** What combines the results of an accumulation over parts of a group. */
export function merging({ column, accumulator }: Accumulation, partial: Expr = column): Accumulation {
  return { column, accumulator: accumulator === 'count' ? 'sum' : accumulator, args: [partial] };
}

export function inputsOf(plan: Plan): readonly Plan[] {
  if (plan.kind === 'join') return [plan.left, plan.right];
  if (plan.kind === 'union') return plan.inputs.map((input) => input.plan);
  return 'input' in plan ? [plan.input] : [];
}

export function mapInputs(plan: Plan, map: (input: Plan) => Plan): Plan {
  if (plan.kind === 'join') return { ...plan, left: map(plan.left), right: map(plan.right) };
  if (plan.kind === 'union')
    return { ...plan, inputs: plan.inputs.map((input) => ({ ...input, plan: map(input.plan) })) };
  return 'input' in plan ? { ...plan, input: map(plan.input) } : plan;
}

/** The sort whose order a plan's rows still have. */
export function sortUnder(plan: Plan, mayFilter = true): Sort | undefined {
  const keepsOrder = plan.kind === 'compute' || plan.kind === 'limit' || (plan.kind === 'filter' && mayFilter);
  return keepsOrder ? sortUnder(plan.input, mayFilter) : plan.kind === 'sort' ? plan : undefined;
}

export function nodesOf(plan: Plan): Plan[] {
  return [plan, ...inputsOf(plan).flatMap(nodesOf)];
}

/** The expressions that this node itself evaluates. */
export function expressionsOf(plan: Plan): readonly Expr[] {
  switch (plan.kind) {
    case 'filter':
    case 'join':
      return plan.conditions;
    case 'compute':
      return plan.definitions.map(({ expr }) => expr);
    case 'aggregate':
      return [...plan.keys, ...plan.accumulations.flatMap(({ args }) => args)];
    case 'sort':
      return plan.keys.map(({ column }) => column);
    case 'window':
      return [...plan.partition, ...plan.order.map(({ column }) => column), ...plan.calls.flatMap(({ args }) => args)];
    case 'union':
      return plan.inputs.flatMap(({ columns }) => columns);
    case 'iteration':
    case 'scan':
    case 'one-row':
    case 'reuse':
    case 'limit':
      return [];
  }
}

export function outputsOf(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'scan':
      return [...plan.columns.filter((column) => column !== null), ...(plan.numbers ?? []).map(({ column }) => column)];
    case 'reuse':
    case 'union':
    case 'iteration':
      return plan.columns;
    case 'window':
      return [...outputsOf(plan.input), ...plan.calls.map(({ column }) => column)];
    case 'one-row':
      return [];
    case 'compute':
      return [...outputsOf(plan.input), ...plan.definitions.map(({ column }) => column)];
    case 'join':
      return [...outputsOf(plan.left), ...addedBy(plan)];
    case 'aggregate':
      return [...plan.keys, ...plan.accumulations.map(({ column }) => column)];
    case 'filter':
    case 'sort':
    case 'limit':
      return outputsOf(plan.input);
  }
}

/** The columns that a join adds to its left rows. */
export function addedBy({ type, right, mark }: Join): readonly Column[] {
  if (type === 'inner') return outputsOf(right);
  if (type === 'left') return outputsOf(right).map((column) => ({ ...column, nullable: true }));
  return mark ? [mark] : [];
}

export const idsOf = (columns: readonly Column[]): Set<ColumnId> => new Set(columns.map(({ id }) => id));

const outputIds = new WeakMap<Plan, ReadonlySet<ColumnId>>();

export function outputIdsOf(plan: Plan): ReadonlySet<ColumnId> {
  let ids = outputIds.get(plan);
  if (!ids) outputIds.set(plan, (ids = idsOf(outputsOf(plan))));
  return ids;
}

/** The columns that a plan reads from an enclosing query. */
export function outerColumnsOf(plan: Plan): Column[] {
  const inputs = inputsOf(plan);
  const read = columnsOf(...expressionsOf(plan), ...inputs.flatMap(outerColumnsOf));
  return read.filter(({ id }) => !inputs.some((input) => outputIdsOf(input).has(id)));
}
