import type { Ask, Claim } from './protocol.js';

/** Hands out the splits of one slice, each exactly once. */
export class SplitBoard<Node> {
  private readonly unclaimed: Set<number>;
  /** One split each for the nodes that must take part. */
  private readonly reserved = new Map<Node, number>();
  /** How many splits each node had at its last claim, while some of them may still be taken from it. */
  private readonly holding = new Map<Node, number>();
  private unfinished: number;

  constructor(
    private readonly splits: number,
    private readonly expectedNodes: number,
    owed: readonly Node[],
    /** See `HelperCalls.giveBack`. */
    private readonly takeBack: (from: Node, thief: Ask) => Promise<number[] | undefined>,
  ) {
    this.unfinished = splits;
    this.unclaimed = new Set(Array.from({ length: splits }, (_, split) => split));
    for (const [i, node] of owed.slice(0, splits).entries()) {
      this.reserved.set(node, splits - 1 - i);
      this.unclaimed.delete(splits - 1 - i);
    }
  }

  /** Cached splits first, a node's fair share at a time; then a few that it must fetch; then another node's leftovers. */
  async claim(node: Node, ask: Ask): Promise<Claim> {
    this.holding.delete(node);
    const own = this.reserved.get(node);
    this.reserved.delete(node);
    let splits = this.pick(ask);
    if (own !== undefined) splits.unshift(own);
    if (splits.length === 0) splits = await this.steal(ask);
    if (splits.length > 0) this.holding.set(node, splits.length);
    return { splits, isPinned: own !== undefined };
  }

  /** Returns whether these were the last. */
  finish(splits: number): boolean {
    return (this.unfinished -= splits) === 0;
  }

  private pick({ warm, home, mostCold }: Ask): number[] {
    const start = Math.floor(home * this.splits);
    const fromHome = (split: number): number => (split - start + this.splits) % this.splits;
    const left = [...this.unclaimed].sort((a, b) => fromHome(a) - fromHome(b));
    const cached = left.filter((split) => warm[split]);
    const picked =
      cached.length > 0
        ? cached.slice(0, Math.ceil(this.splits / this.expectedNodes))
        : left.slice(0, Math.min(mostCold, Math.ceil(left.length / Math.max(2, this.expectedNodes))));
    for (const split of picked) this.unclaimed.delete(split);
    return picked;
  }

  private async steal(thief: Ask): Promise<number[]> {
    for (const [node, count] of [...this.holding].sort((a, b) => b[1] - a[1])) {
      if (this.unfinished === 0) break;
      if (!this.holding.has(node)) continue;
      const splits = await this.takeBack(node, thief);
      if (splits?.length) return splits;
      if (!splits && this.holding.get(node) === count) this.holding.delete(node);
    }
    return [];
  }
}
