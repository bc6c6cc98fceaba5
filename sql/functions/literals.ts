import { decline } from '../errors.js';
import { type Constant, constant } from '../expression.js';
import { BIGINT, DOUBLE, INT, UNSIGNED_BIGINT } from '../types.js';
import { exact } from '../values/exact.js';
import { decimalType, MAX_PRECISION } from './decimals.js';

/** The narrowest class that holds the digits: BIGINT, BIGINT UNSIGNED, DECIMAL, or DOUBLE when there is an exponent. */
export function numberLiteral(text: string): Constant {
  if (/e/i.test(text)) {
    return Number.isFinite(Number(text)) ? constant(Number(text), DOUBLE) : decline('a number is too large for DOUBLE');
  }
  const [whole = '', fraction] = text.split('.');
  if (text.length > MAX_PRECISION) decline(`a number has more than ${MAX_PRECISION} digits`);
  const value = BigInt(whole + (fraction ?? ''));
  if (fraction !== undefined || value >= 2n ** 64n) {
    return constant(exact(value), decimalType(Math.max(whole.length, 1), fraction?.length ?? 0));
  }
  return constant(exact(value), value >= 2n ** 63n ? UNSIGNED_BIGINT : text.length < 10 ? INT : BIGINT);
}
