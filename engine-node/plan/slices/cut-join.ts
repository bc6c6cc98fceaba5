import { type Column, columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import { not, toCondition } from '../../../sql/functions/logic.js';
import { INT } from '../../../sql/types.js';
import { isExact, type JoinKey, splitJoinConditions } from '../conditions.js';
import { startsFromLeft } from '../estimate/join-cost.js';
import { rowsOf } from '../estimate/rows.js';
import { type Join, outputIdsOf, outputsOf, type Plan } from '../logical.js';
import type { JoinTableExchange, KeyFilter, Probe, SliceId } from '../physical.js';
import { type Cutter, type Demand, needing, type Stream, withConditions, withStep } from './stream.js';

type Side = 'left' | 'right';

const sameColumn = (expr: Expr, { id }: Column): boolean => expr.kind === 'column' && expr.id === id;

export function cutJoin(plan: Join, demand: Demand, cutter: Cutter): Stream {
  const { statement } = cutter;
  const { keys, residual } = splitJoinConditions(plan.conditions, outputIdsOf(plan.right));
  const columns = needing(demand.columns, residual);

  /** A filter on a join key holds for the other side too, unless that would leave unmatched a row that is kept. */
  const filtersFor = (side: Side): KeyFilter[] =>
    demand.keyFilters.flatMap((keyFilter) => {
      const owner = outputIdsOf(plan.left).has(keyFilter.column.id) ? 'left' : 'right';
      if (owner === 'right' && plan.type !== 'inner') return [];
      if (owner === side) return [keyFilter];
      const equal = keys.filter((key) => sameColumn(key[owner], keyFilter.column)).map((key) => key[side]);
      return equal.filter((expr) => expr.kind === 'column').map((column) => ({ ...keyFilter, column }));
    });

  const build = (side: Side, use: JoinTableExchange['use'], more: KeyFilter[] = []) => {
    const named = statement.name(
      plan[side],
      keys.map((key) => key[side]),
    );
    const output = columnsOf(...named.columns, ...wanted(plan[side], columns));
    const stream = cutter.streamOf(named.plan, {
      columns: needing([], output),
      keyFilters: [...filtersFor(side), ...more],
    });
    return { slice: cutter.close(stream, output, { kind: 'join-table', keys: named.columns, use }), output };
  };

  const lookUp = (side: Side, slice: SliceId, type: Probe['type'], stream: Stream): Stream => {
    const probeKeys = keys.map((key) => ({ expr: key[side], nullSafe: key.nullSafe }));
    return withStep(stream, { kind: 'probe', type, slice, keys: probeKeys, residual, mark: plan.mark?.id });
  };

  const streamOf = (side: Side, more: KeyFilter[]): Stream =>
    cutter.streamOf(plan[side], {
      columns: needing(
        columns,
        keys.map((key) => key[side]),
      ),
      keyFilters: [...filtersFor(side), ...more],
    });

  const [leftRows, rightRows] = [rowsOf(plan.left, statement), rowsOf(plan.right, statement)];
  if (keys.length > 0 && startsFromLeft(plan.type, leftRows, rightRows)) {
    if (plan.type !== 'left') {
      const { slice, output } = build('left', 'mark');
      const marking = lookUp('right', slice, 'mark-table', streamOf('right', keyFiltersFrom(slice, keys, 'right')));
      const mark = plan.mark ?? statement.newColumn(INT, false);
      const marked = cutter.receive(slice, output, {
        by: cutter.close(marking, [], { kind: 'gather' }),
        column: mark.id,
      });
      return plan.mark ? marked : withConditions(marked, [plan.type === 'semi' ? toCondition(mark) : not(mark)]);
    }
    if (keys.some((key) => filters(key, 'right'))) {
      for (const { id } of columnsOf(...keys.map((key) => key.left))) columns.add(id);
      const left = build('left', 'filter');
      const right = build('right', 'probe', keyFiltersFrom(left.slice, keys, 'right'));
      return lookUp('left', right.slice, 'left', cutter.receive(left.slice, left.output));
    }
  }

  const { slice } = build('right', 'probe');
  const dropsMisses = plan.type === 'inner' || plan.type === 'semi';
  const stream = lookUp(
    'left',
    slice,
    plan.type,
    streamOf('left', dropsMisses ? keyFiltersFrom(slice, keys, 'left') : []),
  );
  return plan.type === 'inner' ? withEqualKeys(stream, keys) : stream;
}

const wanted = (plan: Plan, columns: Demand['columns']): Column[] =>
  outputsOf(plan).filter(({ id }) => columns.has(id));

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
