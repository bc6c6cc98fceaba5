import { type Column, type ColumnId, columnsOf, identityOf, visit } from '../../../sql/expression.js';
import { isTemporal } from '../../../sql/types.js';
import { factsOf } from '../../table-facts.js';
import { rowsOf } from '../estimate/rows.js';
import { type Compute, expressionsOf, idsOf, type Plan, type Reuse, type Scan, type Subplan } from '../logical.js';
import type { Exchange, KeyFilter, PhysicalPlan, Receive, Slice, SliceId } from '../physical.js';
import type { Statement } from '../statement.js';
import { cutAggregate } from './cut-aggregate.js';
import { cutJoin } from './cut-join.js';
import { cutLimit, cutSort } from './cut-sort.js';
import { cutIteration, cutUnion } from './cut-union.js';
import { cutWindow } from './cut-window.js';
import { type Spilling, withoutHints } from './spilling.js';
import {
  type Cutter,
  type Demand,
  demanded,
  gathered,
  needing,
  type Stream,
  withConditions,
  withStep,
} from './stream.js';

const NOTHING: Slice = {
  source: { kind: 'one-row' },
  steps: [],
  output: [],
  exchange: { kind: 'gather' },
  parallel: false,
  rows: 0,
};

/** Fewer rows are not worth an exchange. */
const ROWS_WORTH_SPREADING = 2 ** 14;

/** Decides what runs in parallel and where rows are exchanged. Only the columns that are needed are read. */
export function cutIntoSlices(
  root: Subplan,
  statement: Statement,
  parallel: boolean,
  spilling?: Spilling,
): PhysicalPlan {
  const cutter = new SliceCutter(statement, parallel || spilling !== undefined, spilling);
  const rootSlice = cutter.resultOf(root);
  // Readers come before what they read, so by a subplan's turn all the columns wanted of it are known.
  for (const [i, { plan, columns }] of [...statement.subplans.entries()].toReversed()) {
    const wanted = cutter.wantedOfSubplans.get(i);
    if (wanted)
      cutter.slices[i] = cutter.sliceOf(
        { plan, columns: columns.filter(({ id }) => wanted.has(id)) },
        { kind: 'gather' },
      );
  }
  return { slices: cutter.slices, root: cutter.slices.push(rootSlice) - 1 };
}

class SliceCutter implements Cutter {
  readonly slices: Slice[];
  readonly wantedOfSubplans = new Map<number, Set<ColumnId>>();

  constructor(
    readonly statement: Statement,
    private readonly parallel: boolean,
    readonly spilling: Spilling | undefined,
  ) {
    this.slices = statement.subplans.map(() => NOTHING);
  }

  sliceOf({ plan, columns }: Subplan, exchange: Exchange): Slice {
    const { source, steps, parallel, rows } = this.streamOf(plan, { columns: idsOf(columns), keyFilters: [] });
    return { source, steps, output: columns, exchange, parallel, rows };
  }

  /** Rows that have been sent cannot be taken back, so when spilling, all that may fail is done before. */
  resultOf(root: Subplan): Slice {
    const slice = this.sliceOf(root, { kind: 'result' });
    const isFiltered = 'conditions' in slice.source && slice.source.conditions.length > 0;
    const mayFail = isFiltered || slice.steps.some(({ kind }) => kind !== 'sort' && kind !== 'limit');
    if (!this.spilling || !mayFail) return slice;
    const output = columnsOf(...root.columns);
    const { source, steps } = this.receive(this.close(slice, output, { kind: 'gather' }), output);
    return { ...slice, source, steps };
  }

  close({ source, steps, parallel, rows }: Stream, output: readonly Column[], exchange: Exchange): SliceId {
    return this.slices.push({ source, steps, output, exchange, parallel, rows }) - 1;
  }

  receive(slice: SliceId, output: readonly Column[], marks?: Receive['marks']): Stream {
    const columns = output.map(({ id }) => ({ column: id, from: id }));
    return {
      ...this.start({ kind: 'receive', slice, columns, marks, conditions: [], keyFilters: [] }),
      rows: this.slices[slice]!.rows,
    };
  }

  shareKeptBy(keyFilters: readonly KeyFilter[]): number {
    const shares = keyFilters.map(({ column, slice }) => {
      const { distinct } = this.statement.statisticsOf(column.id);
      return Number.isFinite(distinct) ? this.slices[slice]!.rows / distinct : 1;
    });
    return Math.min(1, ...shares);
  }

  start(source: Stream['source']): Stream {
    return { source, steps: [], parallel: this.parallel, rows: 1 };
  }

  busyStreamOf(plan: Plan, demand: Demand): Stream {
    const stream = this.streamOf(plan, demand);
    const isWorthwhile = stream.maySpread && this.parallel && stream.rows >= ROWS_WORTH_SPREADING;
    if (stream.parallel || !(isWorthwhile || this.spilling)) return stream;
    const output = demanded(plan, demand.columns);
    return this.receive(this.close(stream, output, { kind: 'round-robin' }), output);
  }

  streamOf(hinted: Plan, demand: Demand): Stream {
    const plan = this.spilling ? withoutHints(hinted) : hinted;
    const stream = { ...this.cut(plan, demand), rows: rowsOf(plan, this.statement) };
    const table = plan.kind === 'filter' ? plan.input : plan;
    const gathers = table.kind === 'scan' && table.gathered && stream.parallel;
    return gathers ? gathered(stream, demanded(plan, demand.columns), this) : stream;
  }

  private cut(plan: Plan, demand: Demand): Stream {
    for (const expr of expressionsOf(plan)) {
      visit(
        expr,
        (part) => part.kind === 'shared' && this.want(part.subquery, this.statement.subplans[part.subquery]!.columns),
      );
    }
    switch (plan.kind) {
      case 'scan':
        return this.scan(plan, demand);
      case 'one-row':
        return { ...this.start(plan), parallel: false };
      case 'reuse':
        return this.reuse(plan, demand);
      case 'filter': {
        const wanted = { ...demand, columns: needing(demand.columns, plan.conditions) };
        const input =
          plan.input.kind === 'scan'
            ? this.scan(plan.input, wanted, demand.columns)
            : this.streamOf(plan.input, wanted);
        return withConditions(input, plan.conditions);
      }
      case 'compute':
        return this.compute(plan, demand);
      case 'join':
        return cutJoin(plan, demand, this);
      case 'aggregate':
        return cutAggregate(plan, demand, this);
      case 'window':
        return cutWindow(plan, demand, this);
      case 'union':
        return cutUnion(plan, demand, this);
      case 'iteration':
        return cutIteration(plan, this);
      case 'sort':
        return cutSort(plan, demand, this);
      case 'limit':
        return cutLimit(plan, demand, this);
    }
  }

  private want(subplan: number, columns: readonly Column[]): void {
    this.wantedOfSubplans.set(subplan, needing(this.wantedOfSubplans.get(subplan) ?? [], columns));
  }

  /** `passedOn` leaves out the columns that only the scan's own conditions read. */
  private scan(plan: Scan, { columns: wanted, keyFilters }: Demand, passedOn = wanted): Stream {
    const { table, alias, serial, columns: all } = plan;
    const numbers = (plan.numbers ?? []).flatMap((each) =>
      wanted.has(each.column.id) ? [{ ...each, column: each.column.id }] : [],
    );
    const rule = this.statement.oddDateRule;
    const atRisk = rule?.filtersFirst ? passedOn : wanted;
    // A date that only its number stands for may be odd too.
    const isAtRisk = (column: Column, position: number): boolean =>
      atRisk.has(column.id) || numbers.some((each) => each.position === position);
    const dates = all.flatMap((column, i) =>
      rule && column && isTemporal(column.type) && isAtRisk(column, i) ? [column] : [],
    );
    const columns = all.flatMap((column, position) =>
      column && (wanted.has(column.id) || dates.includes(column)) ? [{ column: column.id, position }] : [],
    );
    const source = {
      kind: 'table-scan',
      table,
      alias,
      columns,
      numbers,
      oddDates: rule && dates.length > 0 ? { ...rule, columns: dates } : undefined,
      conditions: [],
      keyFilters,
    } as const;
    const stream = { ...this.start(source), parallel: this.parallel && !serial };
    const { clustering } = factsOf(this.statement.version.tables[table]!);
    // A spilling plan cuts a table by rows.
    const key = clustering && !(this.spilling && clustering.span === 'range') && all[clustering.position];
    return key ? { ...stream, together: { keys: [[identityOf(key)]], span: clustering.span } } : stream;
  }

  private reuse({ subplan, columns: all }: Reuse, { columns: wanted, keyFilters }: Demand): Stream {
    const theirs = this.statement.subplans[subplan]!.columns;
    const positions = all.flatMap(({ id }, i) => (wanted.has(id) ? [i] : []));
    this.want(
      subplan,
      positions.map((i) => theirs[i]!),
    );
    const columns = positions.map((i) => ({ column: all[i]!.id, from: theirs[i]!.id }));
    return this.start({ kind: 'receive', slice: subplan, columns, conditions: [], keyFilters });
  }

  private compute(plan: Compute, demand: Demand): Stream {
    const definitions = plan.definitions.filter(({ column }) => demand.columns.has(column.id));
    const defined = idsOf(plan.definitions.map(({ column }) => column));
    const input = this.streamOf(plan.input, {
      ...demand,
      columns: needing(
        demand.columns,
        definitions.map(({ expr }) => expr),
      ),
      keyFilters: demand.keyFilters.filter(({ column }) => !defined.has(column.id)),
    });
    return definitions.length > 0 ? withStep(input, { kind: 'compute', definitions }) : input;
  }
}
