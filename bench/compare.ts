import { type Answer, type Cell, comparable } from '../test/support/answers.js';
import type { Rows } from './contender.js';

/** What a double loses over a sum of millions of values, relative to the sum. */
const DOUBLE_TOLERANCE = 1e-11;

/**
 * The first place where `actual` differs from `expected`, if any. Unless `exact`, column names do not count, and a
 * number may differ beyond the digits that `expected` shows.
 */
export function firstDifference(sql: string, expected: Rows, actual: Rows, exact: boolean): string | undefined {
  if (exact ? expected.columns.join() !== actual.columns.join() : expected.columns.length !== actual.columns.length) {
    return `columns ${actual.columns.join()} instead of ${expected.columns.join()}`;
  }
  if (expected.rows.length !== actual.rows.length) {
    return `${actual.rows.length} rows instead of ${expected.rows.length}`;
  }
  const actualRows = comparable(spelled(actual), sql).rows;
  for (const [index, expectedRow] of comparable(spelled(expected), sql).rows.entries()) {
    const row = actualRows[index]!;
    const agrees = expectedRow.every((cell, at) => cell === row[at] || (!exact && roundsTo(row[at]!, cell)));
    if (!agrees) return `row ${index + 1} is ${JSON.stringify(row)} instead of ${JSON.stringify(expectedRow)}`;
  }
  return undefined;
}

function spelled({ columns, rows }: Rows): Answer {
  return { columns, rows: rows.map((row) => row.map((value) => value?.toString() ?? null)) };
}

function roundsTo(number: Cell, rounded: Cell): boolean {
  const fraction = rounded?.match(/^-?\d+\.(\d+)$/)?.[1];
  if (number === null || fraction === undefined) return false;
  const tolerance = 0.5 * 10 ** -fraction.length + Math.abs(Number(rounded)) * DOUBLE_TOLERANCE;
  return Math.abs(Number(number) - Number(rounded)) <= tolerance;
}
