import { type Column, type ColumnId, columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import { not, toCondition } from '../../../sql/functions/logic.js';
import { INT } from '../../../sql/types.js';
import { isExact, type JoinKey, splitJoinConditions } from '../conditions.js';
import { startsFromLeft } from '../estimate/join-cost.js';
import { rowsOf, seemsUniqueIn } from '../estimate/rows.js';
import { statisticsOfExpression } from '../estimate/statistics.js';
import { type Join, type JoinStrategy, outputIdsOf } from '../logical.js';
import type { JoinTableExchange, KeyFilter, Probe, SliceId } from '../physical.js';
import {
  type Cutter,
  type Demand,
  demanded,
  gathered,
  needing,
  repartitioned,
  type Stream,
  withConditions,
  withStep,
} from './stream.js';

type Side = 'left' | 'right';

const sameColumn = (expr: Expr, { id }: Column): boolean => expr.kind === 'column' && expr.id === id;

/** A table with more rows than this, on keys that cannot address it directly, is far beyond the processor's cache. */
const ROWS_WORTH_PARTITIONING = 2 ** 22;

export function cutJoin(plan: Join, demand: Demand, cutter: Cutter): Stream {
  const swaps = plan.strategy === 'broadcast-left' && plan.type === 'inner';
  return new JoinCutter(swaps ? { ...plan, left: plan.right, right: plan.left } : plan, demand, cutter).cut();
}

class JoinCutter {
  private readonly keys: readonly JoinKey[];
  private readonly residual: readonly Expr[];
  private readonly columns: Set<ColumnId>;
  private readonly strategy: JoinStrategy;

  constructor(
    private readonly plan: Join,
    private readonly demand: Demand,
    private readonly cutter: Cutter,
  ) {
    ({ keys: this.keys, residual: this.residual } = splitJoinConditions(plan.conditions, outputIdsOf(plan.right)));
    this.columns = needing(demand.columns, this.residual);
    const strategy = plan.strategy ?? this.cheapestStrategy();
    this.strategy = strategy === 'hash' && this.keys.length === 0 ? 'shared' : strategy;
  }

  cut(): Stream {
    const { plan, keys, cutter } = this;
    const [leftRows, rightRows] = [rowsOf(plan.left, cutter.statement), rowsOf(plan.right, cutter.statement)];
    const isFree = (cutter.spilling ? this.strategy !== 'hash' : !plan.strategy) && plan.subquery !== 'shared';
    if (isFree && keys.length > 0 && startsFromLeft(plan.type, leftRows, rightRows)) {
      if (plan.type !== 'left' && !cutter.spilling) return this.markLeftRows();
      if (keys.some((key) => filters(key, 'right'))) return this.filterRightRows();
    }
    const { slice } = this.build('right', 'probe');
    const dropsMisses = plan.type === 'inner' || plan.type === 'semi';
    const stream = this.probe('left', slice, plan.type, dropsMisses ? keyFiltersFrom(slice, keys, 'left') : []);
    return plan.type === 'inner' ? withEqualKeys(stream, keys) : stream;
  }

  private get name(): string {
    return this.keys.map(({ left, right }) => `${identityOf(left)} = ${identityOf(right)}`).join();
  }

  /** Sharing one table moves and copies nothing, so on one node only its cache misses can make another way cheaper. */
  private cheapestStrategy(): JoinStrategy {
    const { statement, spilling } = this.cutter;
    if (spilling) return spilling.partitioned.has(this.name) ? 'hash' : 'shared';
    const rows = rowsOf(this.plan.right, statement);
    const range = this.keys.length === 1 ? statisticsOfExpression(this.keys[0]!.right, statement).range : undefined;
    const isDense = range !== undefined && range.max - range.min < 16 * rows;
    return rows > ROWS_WORTH_PARTITIONING && !isDense ? 'hash' : 'shared';
  }

  /** Builds from the left rows, lets the right ones mark those that they match, and then reads the table. */
  private markLeftRows(): Stream {
    const { plan, cutter } = this;
    const { slice, output } = this.build('left', 'mark');
    const marking = this.probe('right', slice, 'mark-table', keyFiltersFrom(slice, this.keys, 'right'));
    const mark = plan.mark ?? cutter.statement.newColumn(INT, false);
    const marked = cutter.receive(slice, output, {
      by: cutter.close(marking, [], { kind: 'gather' }),
      column: mark.id,
    });
    return plan.mark ? marked : withConditions(marked, [plan.type === 'semi' ? toCondition(mark) : not(mark)]);
  }

  /** Holds the left rows first, so that only right rows with their keys are built. */
  private filterRightRows(): Stream {
    for (const { id } of columnsOf(...this.keys.map((key) => key.left))) this.columns.add(id);
    const left = this.build('left', 'filter');
    const right = this.build('right', 'probe', keyFiltersFrom(left.slice, this.keys, 'right'));
    const held = this.cutter.receive(left.slice, left.output);
    return this.withProbe(
      held,
      this.keys.map((key) => key.left),
      right.slice,
      this.plan.type,
    );
  }

  /** One side's rows, with its keys as columns. */
  private named(side: Side, more: readonly KeyFilter[]) {
    const { plan, columns: keys } = this.cutter.statement.name(
      this.plan[side],
      this.keys.map((key) => key[side]),
    );
    const output = columnsOf(...keys, ...demanded(this.plan[side], this.columns));
    const stream = this.cutter.busyStreamOf(plan, {
      columns: needing([], output),
      keyFilters: [...this.filtersFor(side), ...more],
    });
    return {
      keys,
      output,
      stream: this.strategy === 'gather' && stream.parallel ? gathered(stream, output, this.cutter) : stream,
    };
  }

  private build(side: Side, use: JoinTableExchange['use'], more: readonly KeyFilter[] = []) {
    const { keys, output, stream } = this.named(side, more);
    const layout = use === 'probe' ? LAYOUTS[this.strategy] : 'shared';
    const seemsUnique = keys.length === 1 && seemsUniqueIn(keys[0]!, this.plan[side], this.cutter.statement);
    const slice = this.cutter.close(stream, output, { kind: 'join-table', keys, use, layout, seemsUnique });
    this.cutter.spilling?.joins.set(slice, this.name);
    return { slice, output };
  }

  private probe(side: Side, slice: SliceId, type: Probe['type'], more: readonly KeyFilter[]): Stream {
    if (this.strategy === 'gather' || (this.strategy === 'hash' && type !== 'mark-table')) {
      const { keys, output, stream } = this.named(side, more);
      const moved = this.strategy === 'hash' ? repartitioned(stream, output, keys, this.cutter) : stream;
      // Unless a later step relies on it, a spilled partition with too many probing rows can be cut.
      return this.withProbe(this.cutter.spilling ? { ...moved, together: undefined } : moved, keys, slice, type);
    }
    const exprs = this.keys.map((key) => key[side]);
    const demand = { columns: needing(this.columns, exprs), keyFilters: [...this.filtersFor(side), ...more] };
    return this.withProbe(this.cutter.busyStreamOf(this.plan[side], demand), exprs, slice, type);
  }

  private withProbe(stream: Stream, exprs: readonly Expr[], slice: SliceId, type: Probe['type']): Stream {
    const { residual, plan } = this;
    const keys = exprs.map((expr, i) => ({ expr, nullSafe: this.keys[i]!.nullSafe }));
    return withStep(stream, {
      kind: 'probe',
      type,
      slice,
      keys,
      residual,
      mark: plan.mark?.id,
      subquery: plan.subquery,
    });
  }

  /** A filter on a join key holds for the other side too, unless that would leave unmatched a row that is kept. */
  private filtersFor(side: Side): KeyFilter[] {
    const { plan } = this;
    if (side === 'right' && plan.subquery === 'shared') return [];
    return this.demand.keyFilters.flatMap((keyFilter) => {
      const owner = outputIdsOf(plan.left).has(keyFilter.column.id) ? 'left' : 'right';
      if (owner === 'right' && plan.type !== 'inner') return [];
      if (owner === side) return [keyFilter];
      const equal = this.keys.filter((key) => sameColumn(key[owner], keyFilter.column)).map((key) => key[side]);
      return equal.filter((expr) => expr.kind === 'column').map((column) => ({ ...keyFilter, column }));
    });
  }
}

const LAYOUTS: Record<JoinStrategy, JoinTableExchange['layout']> = {
  shared: 'shared',
  gather: 'shared',
  broadcast: 'broadcast',
  'broadcast-left': 'broadcast',
  hash: 'partitioned',
};

const filters = (key: JoinKey, side: Side): boolean =>
  key[side].kind === 'column' && isExact(key[side]) && !key.nullSafe;

function keyFiltersFrom(slice: SliceId, keys: readonly JoinKey[], side: Side): KeyFilter[] {
  return keys.flatMap((key, i) => (filters(key, side) ? [{ column: key[side] as Column, slice, key: i }] : []));
}

/** After an inner join, rows that are together by a left key are together by the right key that equals it. */
function withEqualKeys(stream: Stream, keys: readonly JoinKey[]): Stream {
  if (!stream.together) return stream;
  const equalTo = (identities: readonly string[]): string[] =>
    keys.filter(({ left }) => identities.includes(identityOf(left))).map(({ right }) => identityOf(right));
  const extended = stream.together.keys.map((identities) => [...identities, ...equalTo(identities)]);
  return { ...stream, together: { ...stream.together, keys: extended } };
}
