import { decline } from '../errors.js';
import { parseArithmetic } from './arithmetic.js';
import { call } from './calls.js';
import type { Cursor } from './cursor.js';
import { parseExpressions } from './expressions.js';
import { parseOperand } from './operands.js';
import { parseSubquery, seesSubquery } from './queries.js';
import type { Expression } from './tree.js';

const PREDICATES = new Set(['IN', 'BETWEEN', 'LIKE', 'REGEXP', 'RLIKE']);

/** The keyword of the predicate that comes next, past any NOT. */
export function nextPredicate(cursor: Cursor): string | undefined {
  cursor.refuse('SOUNDS LIKE');
  if (!cursor.mariadb && cursor.sees('MEMBER', 'OF')) return 'MEMBER';
  const { key } = cursor.peek(cursor.sees('NOT') ? 1 : 0);
  return PREDICATES.has(key) ? key : undefined;
}

/** IN, BETWEEN, LIKE, REGEXP and MEMBER OF. MariaDB chains them, as in `a LIKE b IN (c)`; MySQL takes one. */
export function parsePredicate(cursor: Cursor): Expression {
  let operand = parseArithmetic(cursor);
  for (let keyword; (keyword = nextPredicate(cursor));) {
    const hasPattern = !['IN', 'BETWEEN'].includes(keyword);
    cursor.deepen();
    operand = parsePredicateOn(cursor, operand);
    if (!cursor.mariadb) break;
    // By an accident of its grammar, MariaDB reads `a LIKE b NOT IN (c)` as `a LIKE (b NOT IN (c))`.
    if (hasPattern && cursor.sees('NOT') && nextPredicate(cursor)) decline('NOT after a pattern needs parentheses');
  }
  // Here NOT can only begin a predicate, so the server finds fault with what follows it.
  if (cursor.accept('NOT')) cursor.fail();
  return operand;
}

function parsePredicateOn(cursor: Cursor, operand: Expression): Expression {
  const negated = cursor.accept('NOT');
  switch (cursor.next().key) {
    case 'IN':
      if (seesSubquery(cursor)) return { kind: 'inSubquery', operand, query: parseSubquery(cursor), negated };
      return { kind: 'inList', operand, list: cursor.parenthesized(parseExpressions), negated };
    case 'BETWEEN': {
      const low = cursor.mariadb ? cursor.nested(() => parsePredicate(cursor)) : parseArithmetic(cursor);
      cursor.expect('AND');
      return { kind: 'between', operand, low, high: cursor.nested(() => parsePredicate(cursor)), negated };
    }
    case 'MEMBER':
      cursor.expect('OF');
      return call('member of', [operand, cursor.parenthesized(parseOperand)]);
    case 'LIKE': {
      const parsePart = cursor.mariadb ? parseArithmetic : parseOperand;
      const pattern = parsePart(cursor);
      return { kind: 'like', operand, pattern, escape: cursor.accept('ESCAPE') ? parsePart(cursor) : null, negated };
    }
    default: {
      const match: Expression = { kind: 'binary', operator: 'regexp', left: operand, right: parseArithmetic(cursor) };
      return negated ? { kind: 'unary', operator: 'not', operand: match } : match;
    }
  }
}
