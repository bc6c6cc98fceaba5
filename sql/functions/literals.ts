import { decline } from '../errors.js';
import { type Constant, constant } from '../expression.js';
import { BIGINT, DATE, DOUBLE, INT, UNSIGNED_BIGINT } from '../types.js';
import { isRealDate, packDate, SECONDS_PER_DAY } from '../values/calendar.js';
import { addExact, exact, multiplyExact, powerOfTen } from '../values/exact.js';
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

const TEMPORAL = /^(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?)?$/;

/** A DATE, or a DATETIME when there is a time. The servers guess at other spellings, each in its own way. */
export function temporalLiteral(text: string): Constant {
  const match = TEMPORAL.exec(text) ?? decline('a date is not spelled YYYY-MM-DD [hh:mm:ss]');
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1)
    .map((part) => Number(part ?? 0));
  const date = packDate(year, month, day);
  if (month > 12 || day > 31 || !isRealDate(date) || hour > 23 || minute > 59 || second > 59) {
    decline('a date literal names no real date');
  }
  if (match[4] === undefined) return constant(date, DATE);
  const fraction = match[7] ?? '';
  const seconds = date * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second;
  const value = addExact(multiplyExact(seconds, powerOfTen(fraction.length)), Number(fraction));
  return constant(value, { kind: 'datetime', scale: fraction.length });
}
