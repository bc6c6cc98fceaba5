import type { Ask, Claim } from './protocol.js';

const FIRST_PAUSE_MS = 16;
const LONGEST_PAUSE_MS = 250;

export interface Claimants<Node> {
  readonly expected: number;
  /** Each of these gets a split, however late it asks. */
  readonly owed: readonly Node[];
  /** See `HelperCalls.giveBack`. */
  takeBack(from: Node, thief: Ask): Promise<number[] | undefined>;
  /** It may end early. */
  pause(milliseconds: number): Promise<void>;
}

/** Hands out the splits of one slice, each exactly once. */
export class SplitBoard<Node> {
  private readonly unclaimed: Set<number>;
  private readonly reserved = new Map<Node, number>();
  /** Each node's last claim, while some of it may still be taken back. */
  private readonly holding = new Map<Node, readonly number[]>();
  private unfinished: number;

  constructor(
    private readonly splits: number,
    private readonly nodes: Claimants<Node>,
  ) {
    this.unfinished = splits;
    this.unclaimed = new Set(Array.from({ length: splits }, (_, split) => split));
    for (const [i, node] of nodes.owed.slice(0, splits).entries()) {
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
    if (splits.length > 0) this.holding.set(node, splits);
    return { splits, isPinned: own !== undefined };
  }

  /** Returns whether these were the last. */
  finish(splits: number): boolean {
    return (this.unfinished -= splits) === 0;
  }

  private pick({ warm, home, mostCold }: Ask): number[] {
    const start = Math.floor(home * this.splits);
    const inOrder = [...this.unclaimed];
    const left = [...inOrder.filter((split) => split >= start), ...inOrder.filter((split) => split < start)];
    const cached = left.filter((split) => warm[split]);
    const picked =
      cached.length > 0
        ? cached.slice(0, Math.ceil(this.splits / this.nodes.expected))
        : left.slice(0, Math.min(mostCold, Math.ceil(left.length / Math.max(2, this.nodes.expected))));
    for (const split of picked) this.unclaimed.delete(split);
    return picked;
  }

  /** A node that has only just begun cannot tell yet whether it needs help, so it is asked again. */
  private async steal(thief: Ask): Promise<number[]> {
    for (let pauseMs = FIRST_PAUSE_MS; this.unfinished > 0 && this.holding.size > 0; pauseMs *= 2) {
      for (const [node, claim] of [...this.holding].sort((a, b) => b[1].length - a[1].length)) {
        if (this.unfinished === 0 || !this.holding.has(node)) continue;
        const splits = await this.nodes.takeBack(node, thief);
        if (splits?.length) return splits;
        if (!splits && this.holding.get(node) === claim) this.holding.delete(node);
      }
      if (this.holding.size > 0) await this.nodes.pause(Math.min(pauseMs, LONGEST_PAUSE_MS));
    }
    return [];
  }
}
