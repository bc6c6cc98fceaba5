/** Decides where each slice of a plan runs. It uses only the plan and the version, so that all nodes agree. */
import { createHash } from 'node:crypto';
import type { Version } from '../../../store/version.js';
import { type PhysicalPlan, prerequisitesOf, type Slice, type SliceId } from '../../plan/physical.js';
import { type Division, possibleDivisions, withoutFiltersOf } from './division.js';
import { type Placement, PlacementCost, type Placements } from './placement-cost.js';
import { inputsOf } from './row-flow.js';

export interface PlacedPlan extends PhysicalPlan {
  /** Of the slices that the result needs. */
  readonly placements: Placements;
  /** The join tables that no node builds whole. */
  readonly divisions: ReadonlyMap<SliceId, Division>;
  /** See `PlacementCost`. */
  readonly cost: number;
  /** Equal for equal plans. */
  readonly fingerprint: string;
}

/** A larger result is streamed from the leader's own scan, so that a slow client holds no memory. */
const MOST_GATHERED_RESULT_ROWS = 2 ** 20;
const MOST_PASSES = 3;

/** When `eager`, no slice stays on the leader, and no join table stays whole, for being small. */
export function placeSlices(planned: PhysicalPlan, version: Version, eager: boolean, nodes: number): PlacedPlan {
  const last = planned.slices[planned.root]!;
  const gathers =
    last.rows <= MOST_GATHERED_RESULT_ROWS && choicesFor(gathering(last), planned, true, false)[0] === 'shared';
  const plan = gathers ? withGatheredResult(planned) : planned;
  // Each round of a recursion would be a round trip between the nodes.
  const recurs = plan.slices.some(({ source }) => source.kind === 'iteration');
  const possible = possibleDivisions(plan, version);
  const choices = new Map<SliceId, readonly Placement[]>();
  const reach = (id: SliceId): void => {
    if (choices.has(id)) return;
    choices.set(id, recurs ? ['leader'] : choicesFor(plan.slices[id]!, plan, eager, possible.has(id)));
    prerequisitesOf(plan.slices[id]!).forEach(reach);
  };
  reach(plan.root);

  const cost = new PlacementCost(plan, version, possible, nodes);
  const placements = new Map([...choices].map(([id, [first]]) => [id, first!]));
  // One slice at a time moves to where the whole plan is cheapest.
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    for (const [id, open] of choices) {
      const costs = open.map((placement) => cost.of(placements.set(id, placement)));
      placements.set(id, open[costs.indexOf(Math.min(...costs))] ?? open[0]!);
    }
  }
  const json = JSON.stringify([plan, [...placements]], (_, value: unknown) =>
    typeof value === 'bigint' ? `${value}n` : value,
  );
  const divisions = cost.divisionsUnder(placements);
  const placed =
    gathers && placements.get(planned.root) === 'leader' ? ungathered(planned, placements) : { ...plan, placements };
  return {
    ...placed,
    ...withoutFiltersOf(divisions, placed),
    divisions,
    cost: cost.of(placements),
    fingerprint: createHash('sha256').update(json).digest('hex'),
  };
}

function choicesFor(slice: Slice, { slices }: PhysicalPlan, eager: boolean, isDivisible: boolean): Placement[] {
  const { source, steps, exchange, parallel } = slice;
  const readsJoinTable = inputsOf(slice).some((input) => slices[input]!.exchange.kind === 'join-table');
  if (exchange.kind === 'result' || readsJoinTable || source.kind === 'one-row') return ['leader'];
  // Groups and sorts are left out: sums of doubles, and rows among equals, could differ from node to node.
  const isRepeatable =
    source.kind === 'table-scan' && steps.every(({ kind }) => ['filter', 'compute', 'probe'].includes(kind));
  const mayBeCopied = exchange.kind === 'join-table' && exchange.use === 'probe' && exchange.layout === 'shared';
  const unshared = isRepeatable && mayBeCopied ? 'everywhere' : 'leader';
  if (!parallel) return [unshared];
  return eager && (unshared === 'leader' || isDivisible) ? ['shared'] : ['shared', unshared];
}

function ungathered(planned: PhysicalPlan, placements: Placements) {
  return { ...planned, placements: new Map([...placements].filter(([id]) => id < planned.slices.length)) };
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
