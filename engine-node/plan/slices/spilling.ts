/**
 * A plan for spilling is one whose slices can be run on a few rows at a time. All that holds rows is parallel and comes
 * after a repartition, whatever the hints ask for, and no join table is marked, so none must outlast a slice.
 */
import type { Plan } from '../logical.js';
import type { SliceId } from '../physical.js';

export interface Spilling {
  /** The names of the joins whose tables are too large to be held whole. */
  readonly partitioned: ReadonlySet<string>;
  /** Filled in as the plan is cut: the name of each table's join, which is the same whenever it is cut again. */
  readonly joins: Map<SliceId, string>;
}

export function withoutHints(plan: Plan): Plan {
  if (plan.kind === 'scan') return { ...plan, serial: false, gathered: false };
  if (plan.kind === 'sort' || plan.kind === 'window') return { ...plan, serial: false };
  if (plan.kind === 'filter') return { ...plan, input: withoutHints(plan.input) };
  if (plan.kind === 'limit') return { ...plan, input: withoutHints(plan.input) };
  return plan.kind === 'join' || plan.kind === 'aggregate' ? { ...plan, strategy: undefined } : plan;
}
