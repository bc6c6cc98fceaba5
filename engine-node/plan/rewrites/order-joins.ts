import type { Expr } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { splitJoinConditions } from '../conditions.js';
import { joinCost } from '../estimate/join-cost.js';
import { joinRows, rowsOf, selectivity } from '../estimate/rows.js';
import { filter, join, mapInputs, nodesOf, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { isJoinTree, type JoinGraph, joinGraphOf } from './join-graph.js';

/** Trying every order takes 3^n steps. */
const MOST_FOR_EXHAUSTIVE_SEARCH = 9;

const BUILDING_A_DRIVER = 1e13;

/** One way to join a set of relations. The right part is the one that a hash table is built from. */
interface Candidate {
  readonly relations: number;
  readonly rows: number;
  readonly cost: number;
  readonly parts?: readonly [left: Candidate, right: Candidate];
}

/** Picks the cheapest order and build sides for each tree of joins. */
export function orderJoins(plan: Plan, statement: Statement): Plan {
  const order = (input: Plan): Plan => orderJoins(input, statement);
  if (!isJoinTree(plan)) return mapInputs(plan, order);
  const search = new JoinSearch(joinGraphOf(plan, order, statement), statement);
  return search.planOf(search.exhaustively() ?? search.greedily());
}

const indexOf = (singleton: number): number => 31 - Math.clz32(singleton);

class JoinSearch {
  private readonly leaves: Candidate[];
  /** The one relation that a hint names for parallel scanning, if there is just one. */
  private readonly drivers: number;
  /** One estimate for each set, so that orders are compared by their work and not by their errors. */
  private readonly rows = new Map<number, number>();

  constructor(
    private readonly graph: JoinGraph,
    private readonly statement: Statement,
  ) {
    this.leaves = graph.relations.map(({ plan }, i) => ({ relations: 1 << i, rows: rowsOf(plan, statement), cost: 0 }));
    const [driver, second] = this.leaves.filter((_, i) =>
      nodesOf(graph.relations[i]!.plan).some((node) => node.kind === 'scan' && node.drives),
    );
    this.drivers = driver && !second ? driver.relations : 0;
  }

  /** Finds nothing when there are too many relations, or when a cross product is needed. */
  exhaustively(): Candidate | undefined {
    if (this.leaves.length > MOST_FOR_EXHAUSTIVE_SEARCH) return undefined;
    const all = (1 << this.leaves.length) - 1;
    const best = Array.from<Candidate | undefined>({ length: all + 1 });
    for (const leaf of this.leaves) best[leaf.relations] = leaf;
    for (let set = 3; set <= all; set++) {
      // The smallest right sides come first: adding one relation gives the soundest estimate for the set.
      for (let right = set & -set; right !== set; right = (right - set) & set) {
        const [a, b] = [best[set ^ right], best[right]];
        const candidate = a && b && this.combine(a, b, false);
        if (candidate && candidate.cost < (best[set]?.cost ?? Infinity)) best[set] = candidate;
      }
    }
    return best[all];
  }

  greedily(): Candidate {
    let parts = this.leaves;
    while (parts.length > 1) {
      const pairs = (cross: boolean): Candidate[] =>
        parts.flatMap((a) => parts.flatMap((b) => (a === b ? undefined : this.combine(a, b, cross)) ?? []));
      const related = pairs(false);
      const next = (related.length > 0 ? related : pairs(true)).reduce((a, b) => (b.cost < a.cost ? b : a));
      parts = [next, ...parts.filter((part) => !next.parts!.includes(part))];
    }
    return parts[0]!;
  }

  planOf({ relations, parts }: Candidate): Plan {
    if (!parts) return this.graph.relations[indexOf(relations)]!.plan;
    const [left, right] = [this.planOf(parts[0]), this.planOf(parts[1])];
    const conditions = this.conditionsBetween(parts[0], parts[1]);
    const attachment = this.attachmentOf(parts[1]);
    return attachment
      ? filter({ ...attachment.join, left, right }, conditions)
      : { ...join('inner', left, right, conditions), subquery: this.relationOf(parts[1])?.subquery };
  }

  private attachmentOf(candidate: Candidate) {
    return this.relationOf(candidate)?.attachment;
  }

  private relationOf({ relations, parts }: Candidate) {
    return parts ? undefined : this.graph.relations[indexOf(relations)];
  }

  private combine(left: Candidate, right: Candidate, allowCross: boolean): Candidate | undefined {
    const attachment = this.attachmentOf(right);
    if (this.attachmentOf(left) || (attachment && attachment.requires & ~left.relations)) return undefined;
    const relations = left.relations | right.relations;
    const spans = (set: number): boolean => (set & left.relations) !== 0 && (set & right.relations) !== 0;
    const keyed = attachment !== undefined || this.graph.equalities.some((equal) => spans(equal.relations));
    const related = keyed || this.graph.edges.some((edge) => spans(edge.relations) && !(edge.relations & ~relations));
    if (!related && !allowCross) return undefined;

    let rows = this.rows.get(relations);
    if (rows === undefined) this.rows.set(relations, (rows = this.estimate(left, right)));
    const hasKeys = keyed || this.split(this.conditionsBetween(left, right), right).keys.length > 0;
    const cost =
      left.cost +
      right.cost +
      (right.relations & this.drivers ? BUILDING_A_DRIVER : 0) +
      joinCost(attachment?.join.type ?? 'inner', hasKeys, left.rows, right.rows, rows);
    return { relations, rows, cost, parts: [left, right] };
  }

  private estimate(left: Candidate, right: Candidate): number {
    const between = this.conditionsBetween(left, right);
    const attached = this.attachmentOf(right)?.join;
    const shape = { type: attached?.type ?? 'inner', ...this.split(attached?.conditions ?? between, right) };
    const rows = joinRows(shape, left.rows, right.rows, this.statement);
    return attached ? Math.max(1, rows * selectivity(between, this.statement)) : rows;
  }

  private split(conditions: readonly Expr[], right: Candidate) {
    const plans = this.graph.relations.filter((_, i) => right.relations & (1 << i));
    return splitJoinConditions(conditions, new Set(plans.flatMap(({ plan }) => [...outputIdsOf(plan)])));
  }

  /** The conditions that can be applied to both parts together, and were not applied within either. */
  private conditionsBetween(left: Candidate, right: Candidate): Expr[] {
    const equalities = this.graph.equalities.flatMap(({ members }) => {
      const [a, b] = [left, right].map((part) => members.find(({ relation }) => part.relations & (1 << relation)));
      return a && b ? [predicate('=', [a.column, b.column])] : [];
    });
    const within = (set: number, part: Candidate): boolean => part.parts !== undefined && !(set & ~part.relations);
    const edges = this.graph.edges.filter(
      ({ relations }) =>
        !(relations & ~(left.relations | right.relations)) && !within(relations, left) && !within(relations, right),
    );
    return [...equalities, ...edges.map(({ condition }) => condition)];
  }
}
