/**
 * The source takes a value that the grouping does not settle from whichever row it likes. Where all of a group's rows
 * agree on it, as they do on a month's name in a group of one month, the answer is certain all the same.
 */
import type { Expr } from '../../../sql/expression.js';
import { provided } from '../../../sql/functions/agreement.js';
import { and, isTrue, or, predicate } from '../../../sql/functions/logic.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { BIGINT, type SqlType } from '../../../sql/types.js';
import type { Accumulation } from '../logical.js';
import type { Statement } from '../statement.js';
import { bytewise } from './decorrelate.js';

export const UNSETTLED = 'a column is neither aggregated nor settled by the grouping, so the source picks its value';

export function uniform(expr: Expr, statement: Statement): { value: Expr; accumulations: Accumulation[] } {
  const accumulations: Accumulation[] = [];
  const add = (accumulator: Accumulation['accumulator'], type: SqlType, ...args: Expr[]): Expr => {
    const column = statement.newColumn(type, accumulator !== 'count');
    accumulations.push({ column, accumulator, args });
    return column;
  };
  const bytes = bytewise(expr);
  const [least, most] = [add('min', bytes.type, bytes), add('max', bytes.type, bytes)];
  const [present, rows] = [add('count', BIGINT, expr), add('count', BIGINT)];
  // The one group of no rows shows NULL or a constant table's value, by the source's plan.
  const isSame = or([
    and([predicate('=', [present, integer(0)]), predicate('>', [rows, integer(0)])]),
    and([predicate('=', [present, rows]), predicate('=', [least, most])]),
  ]);
  return { value: provided(isTrue(isSame), { ...least, type: expr.type }, UNSETTLED), accumulations };
}
