/** WITH ROLLUP joins each row to every level, blanks the keys that the level leaves out, and groups once. */
import { decline } from '../../../sql/errors.js';
import { type Column, constant, type Expr, identityOf } from '../../../sql/expression.js';
import { choose } from '../../../sql/functions/conditionals.js';
import { predicate } from '../../../sql/functions/logic.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { INT } from '../../../sql/types.js';
import { join, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import type { OrderKey } from '../windowed.js';

export class Rollup {
  /** How many keys a row keeps. */
  readonly level: Column;

  constructor(
    private readonly statement: Statement,
    private readonly keyCount: number,
  ) {
    this.level = statement.newColumn(INT, false, { distinct: keyCount + 1 });
  }

  expand(rows: Plan): Plan {
    const inputs = Array.from({ length: this.keyCount + 1 }, (_, level) =>
      this.statement.name({ kind: 'one-row' }, [integer(level)]),
    );
    return join('inner', rows, { kind: 'union', inputs, columns: [this.level] }, []);
  }

  /** True in the rows that sum over a key. */
  leavesOut(position: number): Expr {
    return predicate('<=', [this.level, integer(position)]);
  }

  blanked(key: Expr, position: number): Expr {
    if (key.kind === 'constant') decline('a key of ROLLUP is a constant');
    return choose([this.leavesOut(position)], [constant(null, key.type), key]);
  }

  grouping(expr: Expr, keys: readonly Expr[]): Expr {
    const position = keys.findIndex((key) => identityOf(key) === identityOf(expr));
    return position < 0 ? decline('GROUPING names something that is not a key') : this.leavesOut(position);
  }

  /** Each total comes after what it adds up. */
  order(keys: readonly Expr[]): OrderKey[] {
    return keys.flatMap((key, i) => [this.leavesOut(i), key].map((expr) => ({ expr, descending: false })));
  }
}
