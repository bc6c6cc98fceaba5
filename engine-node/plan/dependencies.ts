/** Functional dependencies: which columns are settled once others are. */
import { type Column, type ColumnId, type Expr, isCall } from '../../sql/expression.js';
import { equatedColumns, isExact } from './conditions.js';
import { outputsOf, type Plan } from './logical.js';
import type { Statement } from './statement.js';

interface Dependency {
  readonly from: readonly Column[];
  readonly to: readonly Column[];
}

function fromConditions(conditions: readonly Expr[]): Dependency[] {
  return conditions.flatMap((condition): Dependency[] => {
    const [a, b] = equatedColumns(condition) ?? [];
    if (!a || !b) return [];
    return [
      { from: [a], to: [b] },
      { from: [b], to: [a] },
    ];
  });
}

/** A key that cannot be NULL also settles the rows that an outer join pads, since those are NULL throughout. */
function dependenciesOf(plan: Plan, statement: Statement, padded: boolean): Dependency[] {
  switch (plan.kind) {
    case 'scan': {
      const { primaryKey, indexes } = statement.version.tables[plan.table]!.schema;
      return [primaryKey, ...indexes.filter(({ unique }) => unique).map(({ columns }) => columns)]
        .map((positions) => positions.map((position) => plan.columns[position]))
        .filter((key): key is Column[] => key.length > 0 && key.every((column) => column && !column.nullable))
        .map((from) => ({ from, to: outputsOf(plan) }));
    }
    case 'join': {
      const left = dependenciesOf(plan.left, statement, padded);
      if (plan.type === 'left') {
        // Equal left values find equal right values or none, provided that nothing else decides the match.
        const equalities = plan.conditions.map(equatedColumns);
        const right = outputsOf(plan.right);
        const isRight = ({ id }: Column): boolean => right.some((column) => column.id === id);
        const sides = equalities.flatMap((pair) => pair ?? []);
        const lookup = { from: sides.filter((side) => !isRight(side)), to: sides.filter(isRight) };
        const onlyLookup = equalities.every((pair) => pair && isRight(pair[0]) !== isRight(pair[1]));
        return [...left, ...dependenciesOf(plan.right, statement, true), ...(onlyLookup && !padded ? [lookup] : [])];
      }
      if (plan.type !== 'inner') return left;
      return [...left, ...dependenciesOf(plan.right, statement, padded), ...fromConditions(plan.conditions)];
    }
    case 'filter': {
      const pinned = padded ? [] : plan.conditions.flatMap(pinnedColumn);
      return [
        ...dependenciesOf(plan.input, statement, padded),
        ...fromConditions(plan.conditions),
        { from: [], to: pinned },
      ];
    }
    case 'aggregate':
      return padded && (plan.keys.length === 0 || plan.keys.some(({ nullable }) => nullable))
        ? []
        : [{ from: plan.keys, to: outputsOf(plan) }];
    case 'compute':
    case 'window':
    case 'sort':
    case 'limit':
      return dependenciesOf(plan.input, statement, padded);
    case 'one-row':
    case 'reuse':
    case 'union':
    case 'iteration':
      return [];
  }
}

function pinnedColumn(condition: Expr): Column[] {
  if (!isCall(condition, '=') || !condition.args.some(({ kind }) => kind === 'constant')) return [];
  return condition.args.filter((arg): arg is Column => arg.kind === 'column' && isExact(arg));
}

/** A string key stands for its rows only under its own collation, so the collation is part of what is known. */
const labelOf = ({ id, type }: Column): string => (type.kind === 'string' ? `${id} ${type.collation}` : `${id}`);

/** Returns a function from some columns to the ids of all that have one value wherever those have. */
export function closureIn(plan: Plan, statement: Statement): (columns: readonly Column[]) => Set<ColumnId> {
  const dependencies = dependenciesOf(plan, statement, false);
  return (columns) => {
    const labels = new Set(columns.map(labelOf));
    const settled = new Set(columns.filter(({ type }) => type.kind !== 'string').map(({ id }) => id));
    for (let pending = dependencies; ;) {
      const waiting = pending.filter(({ from, to }) => {
        if (!from.every((column) => labels.has(labelOf(column)))) return true;
        for (const column of to) {
          labels.add(labelOf(column));
          settled.add(column.id);
        }
        return false;
      });
      if (waiting.length === pending.length) return settled;
      pending = waiting;
    }
  };
}
