import type { JoinType } from '../logical.js';

/** In units of the work to pass one row on. Most probing rows that miss are dropped at their scan, by a bitmap. */
const COST = { build: 4, probe: 0.5, output: 1 };

const hashJoinCost = (probe: number, build: number): number => probe * COST.probe + build * COST.build;

/** Whether a join that keeps its left rows should gather those first, and let them thin out a larger right side. */
export function startsFromLeft(type: JoinType, left: number, right: number): boolean {
  return type !== 'inner' && hashJoinCost(right, left) + left * COST.output < hashJoinCost(left, right);
}

export function joinCost(type: JoinType, hasKeys: boolean, left: number, right: number, output: number): number {
  const work = startsFromLeft(type, left, right)
    ? hashJoinCost(right, left) + left * COST.output
    : hashJoinCost(left, right);
  return work + (hasKeys ? 0 : left * right * COST.probe) + output * COST.output;
}
