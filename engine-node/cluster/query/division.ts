/** Finds the join tables of which a node needs only the rows that its own splits can match. */
import type { ColumnId } from '../../../sql/expression.js';
import type { Version } from '../../../store/version.js';
import {
  type JoinTableExchange,
  type PhysicalPlan,
  type Probe,
  type Slice,
  type SliceId,
} from '../../plan/physical.js';

export type Division = { readonly probedBy: SliceId } & (
  | { readonly by: 'partition' }
  /** Both sides are scanned in the order of this key, so each node's rows mostly match rows that it made itself. */
  | { readonly by: 'range'; readonly built: ColumnId }
);

/** By join table. A division holds only while both its slices are shared. */
export function possibleDivisions(plan: PhysicalPlan, version: Version): Map<SliceId, Division> {
  const divisions = new Map<SliceId, Division>();
  for (const [probedBy, { steps }] of plan.slices.entries()) {
    for (const probe of steps.filter((step) => step.kind === 'probe')) {
      const { use, layout } = plan.slices[probe.slice]!.exchange as JoinTableExchange;
      if (use === 'filter' || layout === 'broadcast') continue;
      const division = (layout === 'partitioned' ? byPartition : byRange)(probedBy, probe, plan, version);
      if (division) divisions.set(probe.slice, division);
    }
  }
  return divisions;
}

/** A scan of another slice could filter by a divided table's keys only if some node had all of them. */
export function withoutFiltersOf(divisions: ReadonlyMap<SliceId, Division>, plan: PhysicalPlan): PhysicalPlan {
  const slices = plan.slices.map((slice, id): Slice => {
    const { source } = slice;
    if (source.kind === 'one-row') return slice;
    const keyFilters = source.keyFilters.filter((filter) => (divisions.get(filter.slice)?.probedBy ?? id) === id);
    return { ...slice, source: { ...source, keyFilters } };
  });
  return { ...plan, slices };
}

function byPartition(probedBy: SliceId, { keys }: Probe, { slices }: PhysicalPlan): Division | undefined {
  const { source } = slices[probedBy]!;
  const exchange = source.kind === 'receive' ? slices[source.slice]!.exchange : undefined;
  const meetsByKey =
    exchange?.kind === 'repartition' &&
    exchange.keys.length === keys.length &&
    keys.every(({ expr }, i) => expr.kind === 'column' && expr.id === exchange.keys[i]!.id);
  return meetsByKey ? { probedBy, by: 'partition' } : undefined;
}

function byRange(probedBy: SliceId, probe: Probe, { slices }: PhysicalPlan, version: Version): Division | undefined {
  // Losing a key filter costs more than building the whole table.
  const filtersByIt = ({ source }: Slice): boolean =>
    source.kind !== 'one-row' && source.keyFilters.some(({ slice }) => slice === probe.slice);
  if (slices.some((slice, id) => id !== probedBy && filtersByIt(slice))) return undefined;
  const table = slices[probe.slice]!;
  const [built, probing] = [orderOf(table, version), orderOf(slices[probedBy]!, version)];
  if (built === undefined || probing === undefined) return undefined;
  const key = probe.keys[(table.exchange as JoinTableExchange).keys.findIndex(({ id }) => id === built)];
  const isInStep = key?.expr.kind === 'column' && key.expr.id === probing && !key.nullSafe;
  return isInStep ? { probedBy, by: 'range', built } : undefined;
}

/** The column that a slice's table is stored in the order of. */
function orderOf({ source }: Slice, { tables }: Version): ColumnId | undefined {
  if (source.kind !== 'table-scan') return undefined;
  return source.columns.find(({ position }) => position === tables[source.table]!.schema.primaryKey[0])?.column;
}
