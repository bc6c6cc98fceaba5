/** A tree of joins taken apart into what is joined and what relates it. Sets of relations are bit masks. */
import { decline } from '../../../sql/errors.js';
import { type Column, type ColumnId, columnsOf, type Expr } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { equatedColumns } from '../conditions.js';
import { addedBy, filter, type Join, outputIdsOf, outputsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';

const MOST_RELATIONS = 30;

export interface Relation {
  readonly plan: Plan;
  readonly subquery?: Join['subquery'];
  /** Set for the right side of a join that is not inner, or is straight. It joins alone, to any set that has all it `requires`. */
  readonly attachment?: { readonly join: Join; readonly requires: number };
}

export interface Edge {
  readonly relations: number;
  readonly condition: Expr;
}

/** Columns that are all equal: one for each relation, those of larger tables first. */
export interface EqualColumns {
  readonly relations: number;
  readonly members: readonly { readonly relation: number; readonly column: Column }[];
}

export interface JoinGraph {
  readonly relations: readonly Relation[];
  readonly edges: readonly Edge[];
  readonly equalities: readonly EqualColumns[];
}

export const isJoinTree = (plan: Plan): boolean =>
  plan.kind === 'join' || (plan.kind === 'filter' && isJoinTree(plan.input));

export function joinGraphOf(tree: Plan, planRelation: (plan: Plan) => Plan, statement: Statement): JoinGraph {
  const relations: Relation[] = [];
  const conditions: Expr[] = [];
  const owners = new Map<ColumnId, number>();
  const maskOf = (columns: readonly Column[]): number =>
    columns.reduce((mask, { id }) => mask | (1 << owners.get(id)!), 0);
  const add = (relation: Relation, columns: readonly Column[]): void => {
    if (relations.length === MOST_RELATIONS) decline(`a join of more than ${MOST_RELATIONS} tables`);
    for (const { id } of columns) owners.set(id, relations.length);
    relations.push(relation);
  };
  const collect = (plan: Plan): void => {
    if (plan.kind === 'filter' && isJoinTree(plan)) {
      collect(plan.input);
      conditions.push(...plan.conditions);
    } else if (plan.kind !== 'join') {
      add({ plan: planRelation(plan) }, outputsOf(plan));
    } else if (plan.type === 'inner' && !plan.straight) {
      collect(plan.left);
      if (plan.subquery) add({ plan: planRelation(plan.right), subquery: plan.subquery }, outputsOf(plan.right));
      else collect(plan.right);
      conditions.push(...plan.conditions);
    } else {
      collect(plan.left);
      const requires = maskOf(
        plan.straight
          ? outputsOf(plan.left)
          : columnsOf(...plan.conditions).filter(({ id }) => !outputIdsOf(plan.right).has(id)),
      );
      add({ plan: planRelation(plan.right), attachment: { join: plan, requires } }, addedBy(plan));
    }
  };
  collect(tree);

  const edges: Edge[] = [];
  let classes: Column[][] = [];
  for (const condition of conditions) {
    const pair = equatedColumns(condition);
    if (!pair || pair[0].id === pair[1].id || pair.some(({ id }) => relations[owners.get(id)!]!.attachment)) {
      edges.push({ relations: maskOf(columnsOf(condition)), condition });
      continue;
    }
    const touched = classes.filter((members) => members.some(({ id }) => id === pair[0].id || id === pair[1].id));
    classes = [...classes.filter((members) => !touched.includes(members)), columnsOf(...touched.flat(), ...pair)];
  }

  const tableRows = ({ id }: Column): number => statement.statisticsOf(id).origin?.rows ?? 0;
  const equalities = classes.map((columns): EqualColumns => {
    const members: { relation: number; column: Column }[] = [];
    for (const column of columns.toSorted((a, b) => tableRows(b) - tableRows(a))) {
      const relation = owners.get(column.id)!;
      const twin = members.find((member) => member.relation === relation);
      if (twin)
        relations[relation] = { plan: filter(relations[relation]!.plan, [predicate('=', [twin.column, column])]) };
      else members.push({ relation, column });
    }
    return { relations: maskOf(columns), members };
  });
  return { relations, edges, equalities };
}
