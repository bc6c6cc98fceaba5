/** What a statement computes, before anything is decided about threads. */
import { type Column, type ColumnId, columnsOf, type Expr } from '../../sql/expression.js';
import type { Accumulator } from '../../sql/functions/aggregates.js';

export type Plan = Scan | OneRow | Reuse | Filter | Compute | Join | Aggregate | Sort | Limit;

export interface Scan {
  readonly kind: 'scan';
  /** Position in the version's tables. */
  readonly table: number;
  /** By position in the schema; null for a column that is not held. */
  readonly columns: readonly (Column | null)[];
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

export interface Join {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: Plan;
  readonly right: Plan;
  readonly conditions: readonly Expr[];
  readonly mark?: Column;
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
}

export interface SortKey {
  readonly column: Column;
  readonly descending: boolean;
}

export interface Sort {
  readonly kind: 'sort';
  readonly input: Plan;
  readonly keys: readonly SortKey[];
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
  return 'input' in plan ? [plan.input] : [];
}

export function mapInputs(plan: Plan, map: (input: Plan) => Plan): Plan {
  if (plan.kind === 'join') return { ...plan, left: map(plan.left), right: map(plan.right) };
  return 'input' in plan ? { ...plan, input: map(plan.input) } : plan;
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
      return plan.columns.filter((column) => column !== null);
    case 'reuse':
      return plan.columns;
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
  const own = columnsOf(...expressionsOf(plan)).filter(({ id }) => !inputs.some((input) => outputIdsOf(input).has(id)));
  return columnsOf(...own, ...inputs.flatMap(outerColumnsOf));
}
