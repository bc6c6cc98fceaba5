import type { Member, NodeReport } from './members.js';

type Node = Member<NodeReport>;

/** Chooses the node that leads a query. It counts what this proxy has sent since a node's last report. */
export class LeaderChoice {
  private readonly sentSince = new WeakMap<Node, number>();
  /** By report, so that a node is trusted again once it is heard from. */
  private readonly failed = new WeakSet<Node>();

  /** Of equally idle nodes the one with the fullest cache wins, which lets the others fall idle and be removed. */
  best(nodes: readonly Node[]): Node | undefined {
    return nodes.toSorted(
      (a, b) =>
        Number(this.failed.has(a)) - Number(this.failed.has(b)) ||
        this.pressureOn(a) - this.pressureOn(b) ||
        b.load.cacheBytes - a.load.cacheBytes,
    )[0];
  }

  /** Returns what to call when the query has ended. */
  send(node: Node): () => void {
    const add = (queries: number): void => void this.sentSince.set(node, (this.sentSince.get(node) ?? 0) + queries);
    add(1);
    return () => add(-1);
  }

  blame(node: Node): void {
    this.failed.add(node);
  }

  private pressureOn(node: Node): number {
    return (node.load.queries + (this.sentSince.get(node) ?? 0)) / node.load.workers;
  }
}
