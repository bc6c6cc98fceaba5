/** Decides where each slice of a plan runs. It uses only the plan and the version, so that all nodes agree. */
import { createHash } from 'node:crypto';
import type { Version } from '../../../store/version.js';
import { type PhysicalPlan, prerequisitesOf, type Slice, type SliceId } from '../../plan/physical.js';
import { factsOf } from '../../table-facts.js';
import { sumOf } from '../sum.js';

export type Placement =
  | 'leader'
  /** Its splits are handed out to the nodes. */
  | 'shared'
  /** Each node that needs this join table makes it from the store. */
  | 'everywhere';

export interface PlacedPlan extends PhysicalPlan {
  /** Of the slices that the result needs. */
  readonly placements: ReadonlyMap<SliceId, Placement>;
  /** The rows that the shared slices read, by estimate. */
  readonly sharedRows: number;
}

/** A slice that only passes on more than this share of its rows reads them faster than they could be sent. */
const DENSE = 0.25;
/** A larger result is streamed from the leader's own scan, so that a slow client holds no memory. */
const MOST_GATHERED_RESULT_ROWS = 2 ** 20;

/** The slices whose rows are this one's source. */
export function inputsOf({ source }: Slice): readonly SliceId[] {
  if (source.kind === 'receive') return [source.slice];
  return source.kind === 'append' ? source.slices : [];
}

export function placeSlices(planned: PhysicalPlan, version: Version, leastRows: number): PlacedPlan {
  const rowsRead = (slice: Slice): number =>
    slice.source.kind === 'table-scan'
      ? factsOf(version.tables[slice.source.table]!).rows
      : sumOf(inputsOf(slice), (input) => planned.slices[input]!.rows);

  const placementOf = (slice: Slice): Placement => {
    const { source, steps, exchange, parallel, rows } = slice;
    const readsJoinTable = inputsOf(slice).some((input) => planned.slices[input]!.exchange.kind === 'join-table');
    if (exchange.kind === 'result' || readsJoinTable || source.kind === 'one-row') return 'leader';
    // Groups and sorts are left out: sums of doubles, and rows among equals, could differ from node to node.
    const isRepeatable = steps.every(({ kind }) => kind === 'filter' || kind === 'compute' || kind === 'probe');
    const isSmall = rowsRead(slice) < leastRows;
    const isDense = rows > DENSE * rowsRead(slice) && steps.every(({ kind }) => kind === 'filter');
    const isProbed = exchange.kind === 'join-table' && exchange.use === 'probe' && exchange.layout === 'shared';
    if (isProbed && isRepeatable && source.kind === 'table-scan' && (isSmall || isDense)) return 'everywhere';
    const goesToOneNode = exchange.kind === 'gather' && slice.output.length > 0;
    return !parallel || isSmall || (isDense && goesToOneNode && leastRows > 0) ? 'leader' : 'shared';
  };

  const last = planned.slices[planned.root]!;
  const gathers = last.rows <= MOST_GATHERED_RESULT_ROWS && placementOf(gathering(last)) === 'shared';
  const plan = gathers ? withGatheredResult(planned) : planned;
  // Each round of a recursion would be a round trip between the nodes.
  const recurs = plan.slices.some(({ source }) => source.kind === 'iteration');
  const placements = new Map<SliceId, Placement>();
  const place = (id: SliceId): void => {
    if (placements.has(id)) return;
    placements.set(id, recurs ? 'leader' : placementOf(plan.slices[id]!));
    prerequisitesOf(plan.slices[id]!).forEach(place);
  };
  place(plan.root);
  const sharedRows = sumOf([...placements], ([id, where]) => (where === 'shared' ? rowsRead(plan.slices[id]!) : 0));
  return { ...plan, placements, sharedRows };
}

function gathering(slice: Slice): Slice {
  const output = [...new Map(slice.output.map((column) => [column.id, column])).values()];
  return { ...slice, output, exchange: { kind: 'gather' } };
}

/** Only the leader writes the result, so a last slice that is to be shared needs one more after it. */
function withGatheredResult({ slices, root }: PhysicalPlan): PhysicalPlan {
  const last = slices[root]!;
  const gathered = gathering(last);
  const columns = gathered.output.map(({ id }) => ({ column: id, from: id }));
  const source = { kind: 'receive', slice: root, columns, conditions: [], keyFilters: [] } as const;
  const reader = { ...last, source, steps: [], parallel: false };
  return { slices: [...slices.with(root, gathered), reader], root: slices.length };
}

const fingerprints = new WeakMap<PhysicalPlan, string>();

/** Equal for equal plans. */
export function fingerprintOf(plan: PhysicalPlan): string {
  if (!fingerprints.has(plan)) {
    const json = JSON.stringify(plan, (_, value: unknown) => (typeof value === 'bigint' ? `${value}n` : value));
    fingerprints.set(plan, createHash('sha256').update(json).digest('hex'));
  }
  return fingerprints.get(plan)!;
}
