import { decline } from '../errors.js';
import { parseArithmetic } from './arithmetic.js';
import { call } from './calls.js';
import type { Cursor } from './cursor.js';
import { parseExpression, seesTest } from './expressions.js';
import { nextPredicate } from './predicates.js';
import { type DateArithmetic, type Expression, TIME_UNITS, type TimeUnit } from './tree.js';

const SIMPLE_UNITS = TIME_UNITS.filter((unit) => !unit.includes('_'));

function parseUnitOf(cursor: Cursor, units: readonly TimeUnit[]): TimeUnit {
  const name = cursor.peek().key.toLowerCase();
  const unit = units.find((known) => known === name) ?? SIMPLE_UNITS.find((known) => `sql_tsi_${known}` === name);
  if (!unit || name === 'sql_tsi_microsecond') cursor.fail();
  cursor.next();
  return unit;
}

export function parseTimeUnit(cursor: Cursor): TimeUnit {
  return parseUnitOf(cursor, TIME_UNITS);
}

/** A unit such as DAY, but not DAY_HOUR. */
export function parseSimpleTimeUnit(cursor: Cursor): TimeUnit {
  return parseUnitOf(cursor, SIMPLE_UNITS);
}

/** `INTERVAL amount unit` */
export function parseInterval(cursor: Cursor): Pick<DateArithmetic, 'amount' | 'unit'> {
  cursor.expect('INTERVAL');
  return { amount: parseExpression(cursor), unit: parseTimeUnit(cursor) };
}

/** Only a comma tells the function `INTERVAL(n, 1, 2)` from an amount in parentheses. */
export function seesIntervalFunction(cursor: Cursor): boolean {
  if (!cursor.sees('INTERVAL', '(')) return false;
  for (let ahead = 2, depth = 1; depth > 0 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = cursor.peek(ahead);
    if (key === ',' && depth === 1) return true;
    depth += Number(key === '(') - Number(key === ')');
  }
  return false;
}

/** `INTERVAL amount unit + date`, where the date reaches over all the arithmetic that follows, or the function. */
export function parseLeadingInterval(cursor: Cursor): Expression {
  const isFunction = seesIntervalFunction(cursor);
  cursor.expect('INTERVAL');
  if (isFunction)
    return call(
      'interval',
      cursor.parenthesized(() => cursor.list(() => parseExpression(cursor))),
    );
  const amount = parseExpression(cursor);
  const unit = parseTimeUnit(cursor);
  cursor.expect('+');
  if (cursor.sees('NOT')) decline('NOT after a leading INTERVAL is not supported');
  const date = parseArithmetic(cursor);
  // Whether the date takes in a comparison too depends on the server and its version.
  if (seesTest(cursor) || nextPredicate(cursor)) decline('a comparison after a leading INTERVAL needs parentheses');
  return { kind: 'dateArithmetic', operator: '+', date, amount, unit };
}
