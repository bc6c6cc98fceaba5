/** Estimates a plan's time under a placement, in nanoseconds of one worker on the busiest node. */
import type { Version } from '../../../store/version.js';
import { type PhysicalPlan, prerequisitesOf, type SliceId } from '../../plan/physical.js';
import { sumOf } from '../sum.js';
import type { Division } from './division.js';
import { inputsOf } from './row-flow.js';
import { type SliceCost, sliceCosts } from './slice-cost.js';

export type Placement =
  | 'leader'
  /** Its splits are handed out to the nodes. */
  | 'shared'
  /** Each node that needs this join table makes it from the store. */
  | 'everywhere';

export type Placements = ReadonlyMap<SliceId, Placement>;

/** The round trips of handing out a slice. */
const SHARE_NS = 4e6;

export class PlacementCost {
  private readonly slices: readonly (SliceCost & { before: readonly SliceId[]; inputs: readonly SliceId[] })[];

  constructor(
    private readonly plan: PhysicalPlan,
    version: Version,
    private readonly possible: ReadonlyMap<SliceId, Division>,
    private readonly nodes: number,
  ) {
    this.slices = sliceCosts(plan, version).map((cost, id) => ({
      ...cost,
      before: prerequisitesOf(plan.slices[id]!),
      inputs: inputsOf(plan.slices[id]!),
    }));
  }

  divisionsUnder(placements: Placements): Map<SliceId, Division> {
    const isShared = (id: SliceId): boolean => placements.get(id) === 'shared';
    return new Map([...this.possible].filter(([id, { probedBy }]) => isShared(id) && isShared(probedBy)));
  }

  of(placements: Placements): number {
    const { nodes } = this;
    const divisions = this.divisionsUnder(placements);
    const elsewhere = (nodes - 1) / nodes;
    // For each slice, the share of the cost of sending its rows that falls on the busiest node.
    const moved = new Map<SliceId, number>();
    const move = (id: SliceId, share: number): void => void moved.set(id, Math.max(share, moved.get(id) ?? 0));
    const bringToAll = (id: SliceId): void => {
      const placement = placements.get(id);
      if (placement === 'everywhere') this.slices[id]!.before.forEach(bringToAll);
      else if (divisions.has(id)) move(id, divisions.get(id)!.by === 'range' ? 0 : elsewhere / nodes);
      else move(id, placement === 'shared' ? elsewhere : nodes / 2);
    };
    let total = 0;
    for (const [id, placement] of placements) {
      const { work, build, before, inputs } = this.slices[id]!;
      total += (placement === 'shared' ? work / nodes + SHARE_NS : work) + (divisions.has(id) ? build / nodes : build);
      for (const from of before) {
        const isScattered = placements.get(from) === 'shared';
        if (placement !== 'shared') move(from, isScattered ? elsewhere / 2 : 0);
        else if (!inputs.includes(from)) bringToAll(from);
        else if (!isScattered) move(from, elsewhere);
        else if (this.plan.slices[from]!.exchange.kind === 'repartition') move(from, elsewhere / nodes);
      }
    }
    return total + sumOf([...moved], ([id, share]) => share * this.slices[id]!.send);
  }
}
