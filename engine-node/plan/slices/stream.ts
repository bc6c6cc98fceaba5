import { type Column, type ColumnId, columnsOf, type Expr } from '../../../sql/expression.js';
import type { Plan } from '../logical.js';
import type { Exchange, GroupSpan, KeyFilter, Receive, SliceId, Source, Step } from '../physical.js';
import type { Statement } from '../statement.js';

/** A slice that has no exchange yet. */
export interface Stream {
  readonly source: Source;
  readonly steps: readonly Step[];
  readonly parallel: boolean;
  /** Rows that agree on some keys are within one span. Each key is given as the identities of its equal columns. */
  readonly together?: { readonly keys: readonly (readonly string[])[]; readonly span: GroupSpan };
}

/** What a plan's consumer wants of it. */
export interface Demand {
  readonly columns: ReadonlySet<ColumnId>;
  readonly keyFilters: readonly KeyFilter[];
  /** Keys that the consumer groups by. If rows are repartitioned anyway, it saves an exchange to use these. */
  readonly groupedBy?: readonly Column[];
}

/** What the cutting of one kind of node needs from the whole. */
export interface Cutter {
  readonly statement: Statement;
  streamOf(plan: Plan, demand: Demand): Stream;
  /** Ends a stream with an exchange. */
  close(stream: Stream, output: readonly Column[], exchange: Exchange): SliceId;
  /** Starts a stream from the columns of an ended one. */
  receive(slice: SliceId, output: readonly Column[], marks?: Receive['marks']): Stream;
}

export function withStep(stream: Stream, step: Step): Stream {
  return { ...stream, steps: [...stream.steps, step] };
}

/** Conditions that come straight after the source are its own, where they run a column at a time. */
export function withConditions(stream: Stream, conditions: readonly Expr[]): Stream {
  const { source, steps } = stream;
  if (steps.length > 0 || source.kind === 'one-row') return withStep(stream, { kind: 'filter', conditions });
  return { ...stream, source: { ...source, conditions: [...source.conditions, ...conditions] } };
}

export function needing(columns: Iterable<ColumnId>, exprs: readonly Expr[]): Set<ColumnId> {
  return new Set([...columns, ...columnsOf(...exprs).map(({ id }) => id)]);
}

/** Brings all rows to one task. */
export function gathered(stream: Stream, output: readonly Column[], cutter: Cutter): Stream {
  return { ...cutter.receive(cutter.close(stream, output, { kind: 'gather' }), output), parallel: false };
}
