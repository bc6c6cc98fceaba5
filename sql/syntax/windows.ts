import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expressions.js';
import { parseInterval } from './intervals.js';
import { parseName, seesName } from './names.js';
import { parseOrderBy } from './queries.js';
import type { Frame, FrameBound, NamedWindow, Window } from './window-tree.js';

/** What follows OVER. */
export function parseOver(cursor: Cursor): Window {
  if (cursor.sees('(')) return cursor.nested(() => parseWindow(cursor));
  return { base: parseName(cursor), partitionBy: [], orderBy: [], frame: null };
}

export function parseWindowClause(cursor: Cursor): NamedWindow[] {
  if (!cursor.accept('WINDOW')) return [];
  return cursor.list(() => {
    const name = parseName(cursor);
    cursor.expect('AS');
    return { name, window: parseWindow(cursor) };
  });
}

function parseWindow(cursor: Cursor): Window {
  return cursor.parenthesized(() => ({
    base: seesName(cursor) ? parseName(cursor) : null,
    partitionBy: cursor.accept('PARTITION', 'BY') ? parseExpressions(cursor) : [],
    orderBy: parseOrderBy(cursor),
    frame: parseFrame(cursor),
  }));
}

function parseFrame(cursor: Cursor): Frame | null {
  cursor.refuse('GROUPS');
  const unit = (['rows', 'range'] as const).find((word) => cursor.accept(word.toUpperCase()));
  if (!unit) return null;
  const between = cursor.accept('BETWEEN');
  const start = parseBound(cursor);
  if (between) cursor.expect('AND');
  const end: FrameBound = between ? parseBound(cursor) : { kind: 'current' };
  cursor.refuse('EXCLUDE');
  return { unit, start, end };
}

function parseBound(cursor: Cursor): FrameBound {
  if (cursor.accept('CURRENT', 'ROW')) return { kind: 'current' };
  const unbounded = cursor.accept('UNBOUNDED');
  const distance = unbounded
    ? null
    : cursor.sees('INTERVAL')
      ? parseInterval(cursor)
      : { amount: parseExpression(cursor) };
  if (cursor.accept('PRECEDING')) return { kind: 'preceding', distance };
  cursor.expect('FOLLOWING');
  return { kind: 'following', distance };
}
