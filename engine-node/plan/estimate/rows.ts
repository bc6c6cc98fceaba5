/** Estimates of row counts. They steer the plan, never the answer. */
import type { Column, Expr } from '../../../sql/expression.js';
import { factsOf } from '../../table-facts.js';
import { extractRanges, type JoinKey, roughly, splitJoinConditions } from '../conditions.js';
import { type JoinType, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { statisticsOfExpression } from './statistics.js';

const GUESSES = { equality: 0.05, inequality: 0.4, like: 0.05, other: 0.25, unmatched: 0.1 };

const GUESSED_ITERATIONS = 10;

export function selectivity(conditions: readonly Expr[], statement: Statement): number {
  const { ranges, others } = extractRanges(conditions, roughly);
  let share = others.reduce((product, condition) => product * selectivityOf(condition, statement), 1);
  for (const { column, min, max } of ranges) {
    const { range, distinct } = statement.statisticsOf(column.id);
    if (!range) share *= min === max ? GUESSES.equality : GUESSES.other;
    else {
      const overlap = Math.min(max, range.max) - Math.max(min, range.min) + 1;
      share *= overlap <= 0 ? 0 : Math.max(overlap / (range.max - range.min + 1), 1 / distinct);
    }
  }
  return share;
}

function selectivityOf(condition: Expr, statement: Statement): number {
  if (condition.kind !== 'call') return 1;
  const { name, args } = condition;
  const equality = (): number => {
    const distinct = Math.max(...args.slice(0, 2).map((arg) => statisticsOfExpression(arg, statement).distinct));
    return Number.isFinite(distinct) ? 1 / distinct : GUESSES.equality;
  };
  switch (name) {
    case 'and':
      return selectivity(args, statement);
    case 'or':
      return 1 - args.reduce((missed, arg) => missed * (1 - selectivity([arg], statement)), 1);
    case 'not':
      return 1 - selectivity(args, statement);
    case '=':
    case '<=>':
      return equality();
    case '<>':
      return 1 - equality() / 2;
    case 'in':
      return Math.min(1, equality() * (args.length - 1));
    case 'isNull':
      return statisticsOfExpression(args[0]!, statement).nullShare || GUESSES.unmatched;
    case 'like':
      return GUESSES.like;
    case 'required':
      return 1;
    default:
      return GUESSES.inequality;
  }
}

/** How many different combinations these could have before any filter, and whether they all come from one scan. */
function combinations(exprs: readonly Expr[], statement: Statement): { count: number; oneTable: boolean } {
  const byOrigin = new Map<{ rows: number } | undefined, number>();
  for (const expr of exprs) {
    const { distinct, origin } = statisticsOfExpression(expr, statement);
    byOrigin.set(origin, Math.min((byOrigin.get(origin) ?? 1) * distinct, Math.max(1, origin?.rows ?? Infinity)));
  }
  return {
    count: [...byOrigin.values()].reduce((product, count) => product * count, 1),
    oneTable: byOrigin.size === 1 && !byOrigin.has(undefined),
  };
}

export function groupCount(keys: readonly Expr[], rows: number, statement: Statement): number {
  return Math.max(1, Math.min(rows, combinations(keys, statement).count));
}

/** Counts of different values are estimates, so those of a key may fall short of its rows. */
const NEARLY_ALL = 0.9;

export function seemsUniqueIn(key: Column, plan: Plan, statement: Statement): boolean {
  if (plan.kind === 'aggregate') return plan.keys.length === 1 && plan.keys[0]!.id === key.id;
  if (plan.kind === 'filter' || plan.kind === 'compute') return seemsUniqueIn(key, plan.input, statement);
  if (plan.kind === 'join') {
    const keepsLeftRows = rowsOf(plan, statement) * NEARLY_ALL <= rowsOf(plan.left, statement);
    return keepsLeftRows && outputIdsOf(plan.left).has(key.id) && seemsUniqueIn(key, plan.left, statement);
  }
  const { distinct, origin } = statement.statisticsOf(key.id);
  return origin !== undefined && distinct >= origin.rows * NEARLY_ALL;
}

/** One in this many pairs of rows has equal keys. */
function keySpace(keys: readonly JoinKey[], leftRows: number, rightRows: number, statement: Statement): number {
  const [left, right] = (['left', 'right'] as const).map((side) =>
    combinations(
      keys.map((key) => key[side]),
      statement,
    ),
  );
  // Several columns that join two tables are a foreign key, not independent.
  if (keys.length > 1 && left!.oneTable && right!.oneTable) return Math.min(left!.count, right!.count);
  const known = (count: number, rows: number): number => (Number.isFinite(count) ? count : rows);
  return Math.max(known(left!.count, leftRows), known(right!.count, rightRows));
}

export interface JoinShape {
  readonly type: JoinType;
  readonly keys: readonly JoinKey[];
  readonly residual: readonly Expr[];
}

export function joinRows(
  { type, keys, residual }: JoinShape,
  left: number,
  right: number,
  statement: Statement,
): number {
  const matches = (right / keySpace(keys, left, right, statement)) * selectivity(residual, statement);
  const perRow = {
    inner: matches,
    left: Math.max(1, matches),
    semi: Math.min(1, matches),
    anti: Math.max(GUESSES.unmatched, 1 - matches),
    mark: 1,
  };
  return Math.max(1, left * perRow[type]);
}

const estimates = new WeakMap<Plan, number>();

export function rowsOf(plan: Plan, statement: Statement): number {
  let rows = estimates.get(plan);
  if (rows === undefined) estimates.set(plan, (rows = Math.max(1, estimate(plan, statement))));
  return rows;
}

function estimate(plan: Plan, statement: Statement): number {
  switch (plan.kind) {
    case 'scan':
      return factsOf(statement.version.tables[plan.table]!).rows;
    case 'one-row':
      return 1;
    case 'reuse':
      return rowsOf(statement.subplans[plan.subplan]!.plan, statement);
    case 'filter':
      return rowsOf(plan.input, statement) * selectivity(plan.conditions, statement);
    case 'join': {
      const shape = { type: plan.type, ...splitJoinConditions(plan.conditions, outputIdsOf(plan.right)) };
      return joinRows(shape, rowsOf(plan.left, statement), rowsOf(plan.right, statement), statement);
    }
    case 'aggregate':
      return groupCount(plan.keys, rowsOf(plan.input, statement), statement);
    case 'limit':
      return Math.min(plan.count, rowsOf(plan.input, statement));
    case 'union':
      return (
        plan.inputs.reduce((sum, input) => sum + rowsOf(input.plan, statement), 0) *
        (plan.recursion === undefined ? 1 : GUESSED_ITERATIONS)
      );
    case 'iteration':
      return GUESSED_ITERATIONS;
    case 'window':
    case 'compute':
    case 'sort':
      return rowsOf(plan.input, statement);
  }
}
