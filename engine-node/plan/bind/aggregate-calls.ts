import { decline, MyriadError } from '../../../sql/errors.js';
import { type ColumnId, columnsOf, type Expr, identityOf } from '../../../sql/expression.js';
import { type Accumulator, aggregateFunctions } from '../../../sql/functions/aggregates.js';
import type { FunctionCall } from '../../../sql/syntax/tree.js';
import type { SqlType } from '../../../sql/types.js';
import type { Accumulation } from '../logical.js';
import type { Clause } from './clause.js';
import { bindExpression } from './expression.js';

export interface AggregateCall extends Accumulation {
  readonly distinct: boolean;
}

/** The aggregates of one block. Calls that accumulate the same thing share it, as SUM(x) and AVG(x) do. */
export class AggregateCalls {
  readonly all: AggregateCall[] = [];
  private readonly byIdentity = new Map<string, AggregateCall>();

  constructor(
    private readonly ownColumns: ReadonlySet<ColumnId>,
    private readonly grouped: boolean,
  ) {}

  bind(call: FunctionCall, clause: Clause): Expr {
    if (call.over) decline('OVER is not supported');
    if (call.args.length !== 1 && !(call.name === 'count' && (call.star || call.distinct))) {
      throw new MyriadError(
        'syntax',
        `You have an error in your SQL syntax: ${call.name.toUpperCase()} takes one argument`,
      );
    }
    const { statement } = clause.scope;
    const args = call.args.map((arg) => bindExpression(arg, clause));
    const read = columnsOf(...args);
    if (read.some(({ id }) => this.all.some(({ column }) => column.id === id))) {
      throw new MyriadError('misplacedAggregate', 'Invalid use of group function');
    }
    const isOwn = (id: ColumnId): boolean =>
      this.ownColumns.has(id) ||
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
    return aggregateFunctions.get(call.name)!(args, {
      ...statement.context,
      grouped: this.grouped,
      distinct: call.distinct,
      accumulate,
    });
  }
}
