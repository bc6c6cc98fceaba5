import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { heldScale } from '../../types.js';
import { type Exact, multiplyExact, powerOfTen, remainderExact } from '../../values/exact.js';
import { defineOperation } from '../operation.js';
import { integer } from '../scaled-integers.js';

const belowHalf = defineOperation('belowHalf', {
  create: () => (value: Exact, unit: Exact) => {
    const twice = multiplyExact(remainderExact(value, unit), 2);
    return twice < unit && -twice < unit ? value : decline('MySQL may cut or round a UNIX_TIMESTAMP to an integer');
  },
  range: ([value]) => value!,
});

/** Declines a DECIMAL unless cutting it and rounding it give the same integer. */
export const roundingDown = (value: Expr): Expr =>
  belowHalf(value.type, value, integer(powerOfTen(heldScale(value.type))));
