import { decline, MyriadError } from '../../../sql/errors.js';
import { columnsOf, type Expr, usesSharedValue } from '../../../sql/expression.js';
import { shownDecimal } from '../../../sql/functions/branch-scales.js';
import { hasHiddenDigits, stored } from '../../../sql/functions/decimals.js';
import { conjunctsOf, toCondition } from '../../../sql/functions/logic.js';
import { declineIfSource } from '../../../sql/functions/operation.js';
import { asKey, withKeyChecks } from '../../../sql/functions/results.js';
import { add, integer, multiply } from '../../../sql/functions/scaled-integers.js';
import type { Expression, FunctionCall, Limit, Ordering, Select } from '../../../sql/syntax/tree.js';
import { BIGINT } from '../../../sql/types.js';
import { filter } from '../logical.js';
import { AggregateCalls } from './aggregate-calls.js';
import { requireSureBlock } from './block-doubts.js';
import { BlockHints } from './block-hints.js';
import { attachAll, type Clause, plainClause, type SubqueryJoin } from './clause.js';
import { PlanChoices, type SourcePlan } from './plan-choices.js';
import { bindExpression } from './expression.js';
import { aliasOf, bindFrom } from './from.js';
import { limited, orderMatters, sorted } from './ordered-rows.js';
import { noteTerms } from './pushed-conditions.js';
import type { Reader } from './query.js';
import { regroup, type Stage } from './regroup.js';
import { requireSureTotals } from './rollup-doubts.js';
import { Rollup } from './rollup.js';
import type { BoundQuery, NamedExpr, Scope, ScopeColumn } from './scope.js';
import { aliasesOf, bindKey, bindSelectList, columnsFirst, havingNames, selectedBy } from './select-list.js';
import { sendingOf, sent } from './sending.js';
import { groupOrderOf, sourcePlanOf } from './source-plan.js';
import { bindWhere } from './where.js';
import { bindWindowCall, WindowList } from './window-list.js';

export interface Block {
  readonly select: Select;
  readonly orderBy: readonly Ordering[];
  readonly limit: Limit | null;
  readonly reader: Reader;
}

export function bindSelect(block: Block, inherited: Scope): BoundQuery {
  return new SelectBinder(block, inherited).bind();
}

const variesWithSharedValue = (output: Expr): boolean => columnsOf(output).length > 0 && usesSharedValue(output);

class SelectBinder {
  private readonly hints: BlockHints;
  private readonly scope: Scope;
  private readonly rows: Stage['plan'];
  private readonly calls: AggregateCalls;
  private readonly windows: WindowList;
  private readonly rollup: Rollup | undefined;
  private readonly planChoices: PlanChoices;
  private readonly subqueries: SubqueryJoin[] = [];
  private readonly unusable: ScopeColumn[] = [];

  constructor(
    private readonly block: Block,
    inherited: Scope,
  ) {
    const { select } = block;
    const { statement } = inherited;
    this.hints = new BlockHints(select.hint, statement, inherited.hints);
    const own = { ...inherited, hints: this.hints, isOrdered: block.orderBy.length > 0 };
    const from = bindFrom(select.from, own, select.straightJoin);
    this.rows = bindWhere(from.plan, select.where, plainClause({ ...own, from }));
    this.scope = { ...own, from, aliases: aliasesOf(select.items) };
    this.calls = new AggregateCalls(from.plan, select.groupBy.length > 0, statement);
    this.windows = new WindowList(statement);
    this.planChoices = new PlanChoices(statement.context);
    this.rollup = select.rollup ? new Rollup(statement, select.groupBy.length) : undefined;
  }

  bind(): BoundQuery {
    const { block, scope, hints, windows } = this;
    const { select, orderBy, limit, reader } = block;
    const { statement } = scope;
    const { outputs, keys, ...clauses } = this.bindClauses();
    const grouped = keys.length > 0 || this.calls.all.length > 0;
    const written = { ...clauses, plan: this.rows, outputs: outputs.map(({ expr }) => expr) };
    const bound = { ...block, ...written, keys, calls: this.calls, windows };
    const groupOrder = groupOrderOf(bound, statement);
    requireSureBlock(bound, groupOrder, statement);
    const sourcePlan = sourcePlanOf(bound, groupOrder);
    let stage = this.groupAndWindow(this.guarded(written, sourcePlan), keys, grouped);
    const asSent = (expr: Expr, i: number): Expr =>
      statement.context.standalone
        ? expr
        : sent(expr, sendingOf(written.outputs[i]!, block, sourcePlan, this.rows, this.subqueries.length > 0), block);

    if (reader === 'exists' && (select.distinct || keys.length > 0) && limit?.offset)
      declineIfSource(statement.context, 'EXISTS may drop a DISTINCT or GROUP BY before an OFFSET');
    const oneRow = grouped && keys.length === 0;
    // An order that DISTINCT leaves undefined is only refused if it was asked for.
    const implied = orderBy.length === 0 && select.distinct && !limit;
    if (oneRow || implied || !orderMatters(reader, limit, statement)) stage = { ...stage, order: [] };
    if (select.distinct && !oneRow && (reader !== 'exists' || limit)) {
      const unstored = stage.outputs;
      const values = unstored.map((expr) =>
        reader === 'client' ? shownDecimal(expr, statement.context) : stored(expr),
      );
      stage = regroup(
        { ...stage, outputs: values },
        {
          keys: withKeyChecks(values, statement.context),
          strategy: hints.groupStrategy('PQ_DISTINCT'),
          sortsRows: grouped || !windows.isEmpty,
        },
        statement,
      );
      for (const [i, column] of stage.outputs.entries()) noteTerms(column, [unstored[i]!], statement);
    }
    const trivialLimit = limit && limit.offset === 0 && limit.count > 0 && (oneRow || reader === 'exists');
    return {
      plan: limited(
        sorted(stage.plan, stage.order, statement, () => hints.isSortSerial()),
        trivialLimit ? null : limit,
      ),
      outputs: outputs.map(({ name }, i) => ({ name, expr: asSent(stage.outputs[i]!, i) })),
      materialized:
        grouped ||
        select.distinct ||
        limit !== null ||
        select.having !== null ||
        select.from === null ||
        !windows.isEmpty,
      selectsSubquery: this.subqueries.length > 0 || written.outputs.some(variesWithSharedValue),
      hints,
      unusable: this.unusable,
    };
  }

  private bindClauses(): Pick<Stage, 'having' | 'order'> & { outputs: NamedExpr[]; keys: Expr[] } {
    const { block, scope, subqueries, rollup } = this;
    const { select, orderBy, limit, reader } = block;
    const onlyStar =
      reader === 'exists' && !select.having && !limit && select.groupBy.length === 0 && orderBy.length === 0;
    const items = onlyStar ? select.items.filter(({ kind }) => kind !== 'allColumns') : select.items;
    const isPassedOn = reader === 'table' && !select.distinct && select.groupBy.length + orderBy.length === 0;
    const listScope = { ...scope, aliases: select.groupBy.length > 0 ? scope.aliases : [] };
    const listClause = { ...this.clauseOf(plainClause(scope).resolve), scope: listScope };
    const outputs = bindSelectList(items, listClause, isPassedOn ? this.unusable : undefined);
    const names = columnsFirst(scope, outputs);
    const { context } = scope.statement;
    const written = select.groupBy.map((node) => bindKey(node, outputs, { scope, subqueries, resolve: names }, false));
    const keys = rollup ? written.map((key) => asKey(key, context)) : withKeyChecks(written, context);
    const grouped = select.groupBy.map((node) => selectedBy(node, select.items, scope) ?? node);
    const having =
      select.having && bindExpression(select.having, this.clauseOf(names, havingNames(scope, outputs, grouped, keys)));
    const order = orderBy.map(({ expression, descending }) => ({
      expr: bindKey(expression, outputs, this.clauseOf(names), true),
      descending,
    }));
    if (order.length === 0 && rollup) order.push(...rollup.order(keys));
    // MariaDB sorts by the groups when no order is asked for.
    else if (order.length === 0 && scope.statement.context.dialect.flavor === 'mariadb')
      order.push(...keys.map((expr) => ({ expr, descending: false })));
    return { outputs, keys, order, having: having ? conjunctsOf(toCondition(having)) : [] };
  }

  /** `inside` resolves the names within an aggregate. */
  private clauseOf(inside: Clause['resolve'], resolve = inside): Clause {
    const { scope, subqueries, planChoices } = this;
    const plain: Clause = { scope, subqueries, planChoices, resolve: inside };
    const aggregate = (call: FunctionCall): Expr => {
      if (call.over) throw new MyriadError('misplacedAggregate', 'Window functions cannot be nested');
      return call.name === 'grouping' ? this.bindGrouping(call, plain) : this.calls.bind(call, plain);
    };
    const overWindow = (call: FunctionCall): Expr =>
      bindWindowCall(call, this.block.select, this.windows, this.hints, { ...plain, aggregate });
    return { ...plain, resolve, aggregate: (call) => (call.over ? overWindow(call) : aggregate(call)) };
  }

  /** One bit for each argument. */
  private bindGrouping({ args }: FunctionCall, clause: Clause): Expr {
    const rollup = this.rollup ?? decline('GROUPING without ROLLUP');
    const { items, groupBy } = this.block.select;
    const bind = (node: Expression): Expr => bindExpression(selectedBy(node, items, clause.scope) ?? node, clause);
    const keys = groupBy.map(bind);
    const bits = args.map((arg) => rollup.grouping(bind(arg), keys));
    return bits.reduce((value, bit) => add(BIGINT, multiply(BIGINT, value, integer(2)), bit), integer(0));
  }

  private guarded(stage: Stage, sourcePlan: SourcePlan): Stage {
    const guard = this.planChoices.guard(sourcePlan);
    this.windows.rewrite(guard);
    return {
      plan: stage.plan,
      outputs: stage.outputs.map(guard),
      having: stage.having.map(guard).map(toCondition),
      order: stage.order.map((key) => ({ ...key, expr: guard(key.expr) })),
    };
  }

  private groupAndWindow(rows: Stage, keys: readonly Expr[], grouped: boolean): Stage {
    const { subqueries, windows, calls, rollup, hints } = this;
    const { statement } = this.scope;
    if (windows.isReadBy([...keys, ...rows.having, ...subqueries.flatMap(({ reads }) => reads)])) {
      decline("a window's result is used before it is computed");
    }
    if (keys.some(hasHiddenDigits))
      declineIfSource(statement.context, "groups of quotients depend on the source's plan");
    if (rollup)
      requireSureTotals(
        { block: this.block, isSubquery: this.scope.outer !== undefined, stage: rows, keys, calls: calls.all, windows },
        statement,
      );
    const strategy = grouped ? hints.groupStrategy('PQ_GROUPBY', aliasOf(this.block.select.from)) : undefined;
    const sortsRows = rollup !== undefined || calls.needsOrderedRows || this.block.select.steersPlan;
    const stage = grouped
      ? regroup(
          rows,
          { keys, strategy, sortsRows, calls, rollup, from: this.scope.from, subqueries, windows },
          statement,
        )
      : { ...rows, plan: attachAll(rows.plan, subqueries) };
    return { ...stage, plan: windows.attach(filter(stage.plan, stage.having)), having: [] };
  }
}
