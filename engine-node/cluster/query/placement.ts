/** Decides where each slice of a plan runs. It uses only the plan and the version, so that all nodes agree. */
import { createHash } from 'node:crypto';
import type { Version } from '../../../store/version.js';
import { type PhysicalPlan, prerequisitesOf, type Slice, type SliceId } from '../../plan/physical.js';
import { inputsOf, type Placement, PlacementCost } from './placement-cost.js';

export interface PlacedPlan extends PhysicalPlan {
  /** Of the slices that the result needs. */
  readonly placements: ReadonlyMap<SliceId, Placement>;
  /** The time of one worker that a second node is estimated to save. */
  readonly savedMs: number;
  /** Equal for equal plans. */
  readonly fingerprint: string;
}

/** A larger result is streamed from the leader's own scan, so that a slow client holds no memory. */
const MOST_GATHERED_RESULT_ROWS = 2 ** 20;
const MOST_PASSES = 3;

/** When `eager`, a slice that can be shared never stays on the leader for being small. */
export function placeSlices(planned: PhysicalPlan, version: Version, eager: boolean): PlacedPlan {
  const last = planned.slices[planned.root]!;
  const gathers = last.rows <= MOST_GATHERED_RESULT_ROWS && choicesFor(gathering(last), planned, true)[0] === 'shared';
  const plan = gathers ? withGatheredResult(planned) : planned;
  // Each round of a recursion would be a round trip between the nodes.
  const recurs = plan.slices.some(({ source }) => source.kind === 'iteration');
  const choices = new Map<SliceId, readonly Placement[]>();
  const reach = (id: SliceId): void => {
    if (choices.has(id)) return;
    choices.set(id, recurs ? ['leader'] : choicesFor(plan.slices[id]!, plan, eager));
    prerequisitesOf(plan.slices[id]!).forEach(reach);
  };
  reach(plan.root);

  const cost = new PlacementCost(plan, version);
  const placements = new Map([...choices].map(([id, [first]]) => [id, first!]));
  // One slice at a time moves to where the whole plan is cheapest.
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    for (const [id, open] of choices) {
      const costs = open.map((placement) => cost.of(placements.set(id, placement)));
      placements.set(id, open[costs.indexOf(Math.min(...costs))] ?? open[0]!);
    }
  }
  const alone = cost.of(new Map([...choices.keys()].map((id) => [id, 'leader'])));
  const json = JSON.stringify([plan, [...placements]], (_, value: unknown) =>
    typeof value === 'bigint' ? `${value}n` : value,
  );
  return {
    ...(gathers && placements.get(planned.root) === 'leader'
      ? ungathered(planned, placements)
      : { ...plan, placements }),
    savedMs: (alone - cost.of(placements)) / 1e6,
    fingerprint: createHash('sha256').update(json).digest('hex'),
  };
}

function choicesFor(slice: Slice, { slices }: PhysicalPlan, eager: boolean): Placement[] {
  const { source, steps, exchange, parallel } = slice;
  const readsJoinTable = inputsOf(slice).some((input) => slices[input]!.exchange.kind === 'join-table');
  if (exchange.kind === 'result' || readsJoinTable || source.kind === 'one-row') return ['leader'];
  // Groups and sorts are left out: sums of doubles, and rows among equals, could differ from node to node.
  const isRepeatable =
    source.kind === 'table-scan' && steps.every(({ kind }) => ['filter', 'compute', 'probe'].includes(kind));
  const mayBeCopied = exchange.kind === 'join-table' && exchange.use === 'probe' && exchange.layout === 'shared';
  const unshared = isRepeatable && mayBeCopied ? 'everywhere' : 'leader';
  if (!parallel) return [unshared];
  return eager && unshared === 'leader' ? ['shared'] : ['shared', unshared];
}

function ungathered(planned: PhysicalPlan, placements: ReadonlyMap<SliceId, Placement>) {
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
