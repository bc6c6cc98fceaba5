import { decline } from '../../../sql/errors.js';
import { columnsOf, type Expr, identityOf, substitute } from '../../../sql/expression.js';
import { predicate } from '../../../sql/functions/logic.js';
import { type Accumulation, type Aggregate, join, merging, outerColumnsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { AggregateCall } from './aggregate-calls.js';

type Groups = Pick<Aggregate, 'keys' | 'strategy'>;

const plain = ({ column, accumulator, args }: Accumulation): Accumulation => ({ column, accumulator, args });

/** DISTINCT aggregates over different arguments are computed apart, from the same rows, and joined by their groups. */
export function aggregateWithDistinct(
  input: Plan,
  grouping: Groups,
  carried: readonly Accumulation[],
  calls: readonly AggregateCall[],
  statement: Statement,
): Plan {
  const { keys } = grouping;
  const others = [...carried, ...calls.filter(({ distinct }) => !distinct).map(plain)];
  const sets = new Map<string, Accumulation[]>();
  for (const call of calls.filter(({ distinct }) => distinct)) {
    const identity = call.args.map(identityOf).join();
    sets.set(identity, [...(sets.get(identity) ?? []), call]);
  }
  const [first, ...rest] = [...sets.values()];
  if (!first) return { kind: 'aggregate', input, ...grouping, accumulations: others };
  if (rest.length === 0) return inTwoLevels(input, grouping, first, others, statement);

  const read = [...keys, ...[...carried, ...calls].flatMap(({ args }) => args)];
  if (outerColumnsOf(statement.name(input, read).plan).length > 0)
    decline('several DISTINCT aggregates in a correlated subquery');
  const columns = columnsOf(...read);
  const share = statement.share({ plan: input, columns });
  return rest.reduce(
    (left: Plan, set) => {
      const rows = share();
      const renamed = <E extends Expr>(expr: E): E =>
        substitute(expr, (part) =>
          part.kind === 'column' ? rows.columns[columns.findIndex(({ id }) => id === part.id)] : undefined,
        ) as E;
      const right = inTwoLevels(
        rows,
        { ...grouping, keys: keys.map(renamed) },
        set.map((call) => ({ ...call, args: call.args.map(renamed) })),
        [],
        statement,
      );
      return join(
        'inner',
        left,
        right,
        keys.map((key) => predicate('<=>', [key, renamed(key)], false)),
      );
    },
    inTwoLevels(share(), grouping, first, others, statement),
  );
}

/** The first level groups by the arguments as well, so that the second sees each of their values once. */
function inTwoLevels(
  rows: Plan,
  { keys, strategy }: Groups,
  distinct: readonly Accumulation[],
  others: readonly Accumulation[],
  statement: Statement,
): Plan {
  const taken = new Set([...keys, ...others.map(({ column }) => column)].map(({ id }) => id));
  const { plan: input, columns: values } = statement.name(
    rows,
    distinct[0]!.args,
    ({ id }) => !taken.has(id) && Boolean(taken.add(id)),
  );
  const partials = others.map((each) =>
    each.accumulator === 'any' ? each : { ...each, column: statement.newColumn(each.column.type, true) },
  );
  const totals = others.map((each, i) => merging(each, partials[i]!.column));
  const inner: Plan = { kind: 'aggregate', input, keys: [...keys, ...values], accumulations: partials, strategy };
  return {
    kind: 'aggregate',
    input: inner,
    strategy,
    keys,
    accumulations: [...totals, ...distinct.map((call) => plain({ ...call, args: values }))],
  };
}
