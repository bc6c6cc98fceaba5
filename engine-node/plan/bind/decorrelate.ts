/** Turns a subquery's references to the enclosing row into conditions of a join. */
import { decline } from '../../../sql/errors.js';
import { type Column, type ColumnId, columnsOf, type Expr, substitute } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { type JoinKey, splitJoinConditions } from '../conditions.js';
import {
  type Aggregate,
  expressionsOf,
  filter,
  idsOf,
  type Join,
  join,
  mapInputs,
  outerColumnsOf,
  outputIdsOf,
  outputsOf,
  type Plan,
} from '../logical.js';
import type { Statement } from '../statement.js';
import { limitEach } from '../windowed.js';

/** The two sides of a join and its conditions. `inner` reads nothing of `outer`. */
export interface Decorrelated {
  readonly outer: Plan;
  readonly inner: Plan;
  readonly conditions: readonly Expr[];
}

const TWO_LEVELS = 'a subquery is correlated with two levels of enclosing queries in a way that cannot become a join';

type Lifted = Pick<Decorrelated, 'inner' | 'conditions'>;

/**
 * If `inner` is an aggregate without keys, it gains some, and then has no row where it had one for an empty input.
 * The caller makes up for that.
 */
export function decorrelate(outer: Plan, inner: Plan, statement: Statement): Decorrelated {
  return decorrelatedNow(outer, inner, statement) ?? decline(TWO_LEVELS);
}

/** Where the outer rows' values depend on a query further out, the join stays dependent until that is decorrelated. */
export function decorrelateOrDefer(outer: Plan, inner: Plan, statement: Statement): Decorrelated {
  return decorrelatedNow(outer, inner, statement) ?? { outer, inner, conditions: [] };
}

function decorrelatedNow(outer: Plan, inner: Plan, statement: Statement): Decorrelated | undefined {
  const correlated = outerColumnsOf(inner);
  const lifted = lift(inner, idsOf(correlated), statement, true);
  if (lifted) return { outer, ...lifted };
  const hasDomain = outerColumnsOf(outer).length === 0 && correlated.every(({ id }) => outputIdsOf(outer).has(id));
  return hasDomain ? throughDomain(outer, inner, correlated, statement) : undefined;
}

/** No join may be left dependent in the end. */
export function requireUncorrelated(plan: Plan): void {
  if (outerColumnsOf(plan).length > 0) decline(TWO_LEVELS);
}

const isDeferred = ({ subquery, right }: Join): boolean => subquery !== undefined && outerColumnsOf(right).length > 0;

const readsAny = (exprs: readonly Expr[], ids: ReadonlySet<ColumnId>): boolean =>
  columnsOf(...exprs).some(({ id }) => ids.has(id));
const isCorrelated = (plan: Plan, ids: ReadonlySet<ColumnId>): boolean => readsAny(outerColumnsOf(plan), ids);

/** Moves the correlated conditions up and out of the plan, if all that lies above them allows it. */
function lift(plan: Plan, ids: ReadonlySet<ColumnId>, statement: Statement, isRoot = false): Lifted | undefined {
  if (!isCorrelated(plan, ids)) return { inner: plan, conditions: [] };
  const own = expressionsOf(plan);
  const [moved, kept] = [own.filter((expr) => readsAny([expr], ids)), own.filter((expr) => !readsAny([expr], ids))];
  if (plan.kind === 'join') {
    if (isDeferred(plan)) return undefined;
    if (plan.type !== 'inner' && (moved.length > 0 || isCorrelated(plan.right, ids))) return undefined;
    const [left, right] = [lift(plan.left, ids, statement), lift(plan.right, ids, statement)];
    if (!left || !right) return undefined;
    return {
      inner: { ...plan, left: left.inner, right: right.inner, conditions: kept },
      conditions: [...left.conditions, ...right.conditions, ...moved],
    };
  }
  const below = 'input' in plan && plan.kind !== 'window' ? lift(plan.input, ids, statement) : undefined;
  if (!below) return undefined;
  if (plan.kind === 'filter') return { inner: filter(below.inner, kept), conditions: [...below.conditions, ...moved] };
  if (moved.length > 0) return undefined;
  if (plan.kind === 'limit') {
    const keys = keysSelecting(below);
    return (
      keys && {
        ...below,
        inner: limitEach(
          below.inner,
          keys.map(({ right }) => right),
          plan,
          statement,
        ),
      }
    );
  }
  if (plan.kind === 'aggregate')
    return plan.keys.length > 0 || isRoot ? liftThroughAggregate(plan, below, statement) : undefined;
  return { ...below, inner: plan.kind === 'compute' ? { ...plan, input: below.inner } : below.inner };
}

/** The rows where `x = outer` are one group of `GROUP BY x`. No other kind of condition selects whole groups. */
function keysSelecting({ inner, conditions }: Lifted): readonly JoinKey[] | undefined {
  const { keys, residual } = splitJoinConditions(conditions, outputIdsOf(inner));
  return readsAny(residual, outputIdsOf(inner)) ? undefined : keys;
}

function liftThroughAggregate(
  plan: Aggregate,
  { inner, conditions }: Lifted,
  statement: Statement,
): Lifted | undefined {
  const keys = keysSelecting({ inner, conditions });
  if (!keys) return undefined;
  const taken = idsOf(outputsOf(plan));
  const { plan: input, columns } = statement.name(
    inner,
    keys.map(({ right }) => right),
    ({ id }) => !taken.has(id) && Boolean(taken.add(id)),
  );
  return {
    inner: { ...plan, input, keys: [...plan.keys, ...columns] },
    conditions: [
      ...keys.map(({ left, nullSafe }, i) => predicate(nullSafe ? '<=>' : '=', [left, columns[i]!])),
      ...conditions.filter((condition) => !readsAny([condition], outputIdsOf(inner))),
    ],
  };
}

/** 'a' and 'A' may be equal and still give a subquery different answers, so strings are told apart by their bytes. */
export const bytewise = <E extends Expr>(expr: E): E =>
  expr.type.kind === 'string' ? { ...expr, type: { ...expr.type, collation: 'binary' } } : expr;

/** Other kinds of node, and the keys of groups, only name their input's columns. */
function mapExpressions(plan: Plan, map: (expr: Expr) => Expr): Plan {
  if (plan.kind === 'filter' || plan.kind === 'join') return { ...plan, conditions: plan.conditions.map(map) };
  if (plan.kind === 'compute')
    return { ...plan, definitions: plan.definitions.map((each) => ({ ...each, expr: map(each.expr) })) };
  if (plan.kind !== 'aggregate') return plan;
  return { ...plan, accumulations: plan.accumulations.map((each) => ({ ...each, args: each.args.map(map) })) };
}

/** Runs the subquery once for all the different values that the outer rows would give it. */
function throughDomain(outer: Plan, inner: Plan, correlated: readonly Column[], statement: Statement): Decorrelated {
  const all = outputsOf(outer);
  const share = statement.share({ plan: outer, columns: all });
  const [rows, copy] = [share(), share()];
  const keys = correlated.map(({ id }) => bytewise(copy.columns[all.findIndex((column) => column.id === id)]!));
  const domain: Plan = { kind: 'aggregate', input: copy, keys, accumulations: [] };
  const ids = idsOf(correlated);
  const keyFor = (part: Expr): Expr | undefined =>
    part.kind === 'column' ? keys[correlated.findIndex(({ id }) => id === part.id)] : undefined;
  const renamed = (plan: Plan): Plan => mapExpressions(plan, (expr) => substitute(expr, keyFor));
  const allRenamed = (plan: Plan): Plan => renamed(mapInputs(plan, allRenamed));

  const push = (plan: Plan, isRoot = false): Plan => {
    if (!isCorrelated(plan, ids)) return join('inner', plan, domain, []);
    if (plan.kind === 'filter' || plan.kind === 'compute') return renamed({ ...plan, input: push(plan.input) });
    if (plan.kind === 'sort') return push(plan.input);
    if (plan.kind === 'join' && isDeferred(plan)) {
      const sides = decorrelate(push(plan.left), allRenamed(plan.right), statement);
      return { ...plan, left: sides.outer, right: sides.inner, conditions: sides.conditions };
    }
    if (plan.kind === 'join' && !isCorrelated(plan.right, ids)) return renamed({ ...plan, left: push(plan.left) });
    if (plan.kind === 'aggregate' && (plan.keys.length > 0 || isRoot))
      return renamed({ ...plan, input: push(plan.input), keys: [...plan.keys, ...keys] });
    if (plan.kind === 'limit') return limitEach(push(plan.input), keys, plan, statement);
    if (plan.kind === 'window') return { ...plan, input: push(plan.input), partition: [...keys, ...plan.partition] };
    if (plan.kind === 'union') {
      const inputs = plan.inputs.map((input) => ({ plan: push(input.plan), columns: [...input.columns, ...keys] }));
      return { ...plan, inputs, columns: [...plan.columns, ...keys] };
    }
    return decline('a correlated subquery of this shape cannot become a join');
  };
  const conditions = correlated.map((column, i) => predicate('<=>', [bytewise(column), keys[i]!], false));
  return { outer: rows, inner: push(inner, true), conditions };
}
