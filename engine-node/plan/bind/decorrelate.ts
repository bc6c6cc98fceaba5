/** Turns a subquery's references to the enclosing row into conditions of a join. */
import { decline } from '../../../sql/errors.js';
import { type Column, type ColumnId, columnsOf, type Expr, readsOnly, substitute } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { type JoinKey, splitJoinConditions } from '../conditions.js';
import {
  type Aggregate,
  expressionsOf,
  filter,
  idsOf,
  join,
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

type Lifted = Pick<Decorrelated, 'inner' | 'conditions'>;

/**
 * If `inner` is an aggregate without keys, it gains some, and then has no row where it had one for an empty input.
 * The caller makes up for that.
 */
export function decorrelate(outer: Plan, inner: Plan, statement: Statement): Decorrelated {
  const correlated = outerColumnsOf(inner);
  const lifted = lift(inner, idsOf(correlated), statement, true);
  return lifted ? { outer, ...lifted } : throughDomain(outer, inner, correlated, statement);
}

const readsAny = (exprs: readonly Expr[], ids: ReadonlySet<ColumnId>): boolean =>
  columnsOf(...exprs).some(({ id }) => ids.has(id));
const isCorrelated = (plan: Plan, ids: ReadonlySet<ColumnId>): boolean => readsAny(outerColumnsOf(plan), ids);

/** Moves the correlated conditions up and out of the plan, if all that lies above them allows it. */
function lift(plan: Plan, ids: ReadonlySet<ColumnId>, statement: Statement, isRoot = false): Lifted | undefined {
  if (!isCorrelated(plan, ids)) return { inner: plan, conditions: [] };
  const own = expressionsOf(plan);
  const [moved, kept] = [own.filter((expr) => readsAny([expr], ids)), own.filter((expr) => !readsAny([expr], ids))];
  if (plan.kind === 'join') {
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

/** Runs the subquery once for all the different values that the outer rows would give it. */
function throughDomain(outer: Plan, inner: Plan, correlated: readonly Column[], statement: Statement): Decorrelated {
  if (outerColumnsOf(outer).length > 0 || !correlated.every((column) => readsOnly(column, outputIdsOf(outer)))) {
    decline('a subquery is correlated with two levels of enclosing queries in a way that cannot become a join');
  }
  const all = outputsOf(outer);
  const share = statement.share({ plan: outer, columns: all });
  const [rows, copy] = [share(), share()];
  const keys = correlated.map(({ id }) => bytewise(copy.columns[all.findIndex((column) => column.id === id)]!));
  const domain: Plan = { kind: 'aggregate', input: copy, keys, accumulations: [] };
  const ids = idsOf(correlated);
  const rename = <E extends Expr>(expr: E): E =>
    substitute(expr, (part) =>
      part.kind === 'column' ? keys[correlated.findIndex(({ id }) => id === part.id)] : undefined,
    ) as E;

  const push = (plan: Plan, isRoot = false): Plan => {
    if (!isCorrelated(plan, ids)) return join('inner', plan, domain, []);
    if (plan.kind === 'filter') return filter(push(plan.input), plan.conditions.map(rename));
    if (plan.kind === 'sort') return push(plan.input);
    if (plan.kind === 'compute') {
      return {
        ...plan,
        input: push(plan.input),
        definitions: plan.definitions.map((each) => ({ ...each, expr: rename(each.expr) })),
      };
    }
    if (plan.kind === 'join' && !isCorrelated(plan.right, ids))
      return { ...plan, left: push(plan.left), conditions: plan.conditions.map(rename) };
    if (plan.kind === 'aggregate' && (plan.keys.length > 0 || isRoot)) {
      const accumulations = plan.accumulations.map((each) => ({ ...each, args: each.args.map(rename) }));
      return { ...plan, input: push(plan.input), keys: [...plan.keys, ...keys], accumulations };
    }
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
