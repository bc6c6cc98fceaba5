import { decline, MyriadError } from '../../../sql/errors.js';
import { type ColumnId, columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import type { Accumulator, AggregateContext } from '../../../sql/functions/aggregates.js';
import type { FunctionCall } from '../../../sql/syntax/tree.js';
import type { SqlType } from '../../../sql/types.js';
import { type Accumulation, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { WHOLE_PARTITION } from '../window-calls.js';
import { type Clause, joinsTexts } from './clause.js';
import { bindExpression } from './expression.js';
import { groupConcat, jsonAggregate } from './group-concat.js';
import { WindowList } from './window-list.js';

export interface AggregateCall extends Accumulation {
  readonly distinct: boolean;
}

/** The aggregates of one block. Calls that accumulate the same thing share it, as SUM(x) and AVG(x) do. */
export class AggregateCalls {
  readonly all: AggregateCall[] = [];
  private readonly byIdentity = new Map<string, AggregateCall>();

  /** What must be known of a whole group before its rows are aggregated. */
  readonly windows: WindowList;
  /** Whether the source can compute some call only one group at a time. */
  needsOrderedRows = false;

  constructor(
    private readonly rows: Plan,
    private readonly grouped: boolean,
    statement: Statement,
  ) {
    this.windows = new WindowList(statement);
  }

  /** All that the calls read. */
  get expressions(): Expr[] {
    return [...this.all.flatMap(({ args }) => args), ...this.windows.expressions];
  }

  bind(call: FunctionCall, clause: Clause): Expr {
    const concatenates = joinsTexts(call.name);
    if (call.args.length !== 1 && !concatenates && !(call.name === 'count' && (call.star || call.distinct))) {
      throw new MyriadError(
        'syntax',
        `You have an error in your SQL syntax: ${call.name.toUpperCase()} takes one argument`,
      );
    }
    this.needsOrderedRows ||= concatenates || call.distinct;
    const { statement } = clause.scope;
    const args = call.args.map((arg) => bindExpression(arg, clause));
    const read = columnsOf(...args);
    if (read.some(({ id }) => this.all.some(({ column }) => column.id === id))) {
      throw new MyriadError('misplacedAggregate', 'Invalid use of group function');
    }
    const isOwn = (id: ColumnId): boolean =>
      outputIdsOf(this.rows).has(id) ||
      clause.subqueries.some(
        ({ reads, adds }) => adds.some((added) => added.id === id) && reads.some((each) => isOwn(each.id)),
      );
    if (clause.scope.outer && read.length > 0 && !read.some(({ id }) => isOwn(id)))
      decline('an aggregate belongs to an enclosing query');

    const accumulate = (accumulator: Accumulator, given: readonly Expr[], type: SqlType): Expr => {
      const distinct = call.distinct && (accumulator === 'count' || accumulator === 'sum');
      const counted = accumulator === 'count' && !distinct ? given.filter(({ nullable }) => nullable) : given;
      const identity = [accumulator, distinct, ...counted.map(identityOf)].join();
      let found = this.byIdentity.get(identity);
      if (!found) {
        const nullable = accumulator !== 'count' && (!this.grouped || given[0]!.nullable);
        found = { column: statement.newColumn(type, nullable), accumulator, args: counted, distinct };
        this.byIdentity.set(identity, found);
        this.all.push(found);
      }
      return found.column;
    };
    if (concatenates) {
      const order = (call.orderBy ?? []).map(({ expression, descending }) => {
        const key =
          expression.kind === 'number'
            ? (args[Number(expression.text) - 1] ?? decline('GROUP_CONCAT is ordered by a number'))
            : bindExpression(expression, clause);
        if (expression.kind === 'unary' && key.kind === 'constant') decline('GROUP_CONCAT is ordered by a number');
        return { expr: args.find((arg) => identityOf(arg) === identityOf(key)) ?? key, descending };
      });
      const group = {
        rows: this.rows,
        readsAllRows: !this.grouped && !clause.scope.select?.where,
        windows: this.windows,
        statement,
        keep: (text: Expr) => accumulate('any', [text], text.type),
      };
      return (call.name === 'group_concat' ? groupConcat : jsonAggregate)(call, args, order, group);
    }
    const overGroup: AggregateContext['overGroup'] = (accumulator, value, type) =>
      this.windows.add(
        { partition: [], order: [] },
        { kind: 'accumulate', frame: WHOLE_PARTITION, accumulator },
        type,
        [value],
      );
    const context = { ...statement.context, distinct: call.distinct, accumulate, overGroup };
    return clause.planChoices!.aggregate(call.name, args, context, this.grouped ? 'group' : 'all');
  }
}
