import type { Cursor } from './cursor.js';
import { parseInterval, seesIntervalFunction } from './intervals.js';
import { parseOperand } from './operands.js';
import type { ArithmeticOperator, BitOperator, Expression } from './tree.js';

const OPERATORS = new Map<string, readonly [operator: ArithmeticOperator | BitOperator, strength: number]>([
  ['|', ['|', 1]],
  ['&', ['&', 2]],
  ['<<', ['<<', 3]],
  ['>>', ['>>', 3]],
  ['+', ['+', 4]],
  ['-', ['-', 4]],
  ['*', ['*', 5]],
  ['/', ['/', 5]],
  ['%', ['%', 5]],
  ['MOD', ['%', 5]],
  ['DIV', ['div', 5]],
  ['^', ['^', 6]],
]);

/** Operands joined by operators that bind more strongly than `weakest`. All of them group from the left. */
export function parseArithmetic(cursor: Cursor, weakest = 0): Expression {
  return cursor.nested(() => {
    let left = parseOperand(cursor);
    for (;;) {
      const entry = OPERATORS.get(cursor.peek().key);
      if (!entry || entry[1] <= weakest) return left;
      const [operator, strength] = entry;
      cursor.next();
      cursor.deepen();
      left =
        (operator === '+' || operator === '-') && cursor.sees('INTERVAL') && !seesIntervalFunction(cursor)
          ? { kind: 'dateArithmetic', operator, date: left, ...parseInterval(cursor) }
          : { kind: 'binary', operator, left, right: parseArithmetic(cursor, strength) };
    }
  });
}
